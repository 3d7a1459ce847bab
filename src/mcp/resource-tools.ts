import { describeError } from '../text/errors';
import { BUILTIN, textResult, ToolError, type Tool } from '../tools/tool';
import type { Server } from './server';

const serverName = { type: 'string', description: 'The name of an MCP server.' };

/** How Claude gets at the resources of `servers`. */
export function resourceTools(servers: () => Server[]): Tool[] {
  const named = (name: unknown): Server => {
    const server = servers().find(({ entry }) => entry.name === name);
    if (server) return server;
    const names = servers().map(({ entry }) => entry.name);
    throw new ToolError(`No server named ${JSON.stringify(name)} has resources. These do: ${names.join(', ')}.`);
  };
  return [
    {
      name: 'list_resources',
      description:
        'Lists the resources (documents, files, records) and URI templates that MCP servers offer, for one server or all. Read one with read_resource.',
      inputSchema: { type: 'object', properties: { server: serverName } },
      provider: BUILTIN,
      prepare: ({ server }) => {
        const chosen = server === undefined ? servers() : [named(server)];
        return { effects: [], run: async () => textResult(chosen.map(describeResources).join('\n\n')) };
      },
    },
    {
      name: 'read_resource',
      description:
        'Reads a resource of an MCP server by URI: one from list_resources, a filled-in URI template, or a resource link in a tool result.',
      inputSchema: {
        type: 'object',
        properties: { server: serverName, uri: { type: 'string' } },
        required: ['server', 'uri'],
      },
      provider: BUILTIN,
      readOnlyHint: true,
      prepare: ({ server: name, uri }, chat) => {
        const server = named(name);
        return {
          effects: [{ kind: 'call-out' }],
          run: async ({ signal, progress }) => ({
            content: await server.readResource(uri as string, { signal, progress, chat }).catch((error: unknown) => {
              throw new ToolError(`The resource could not be read. ${describeError(error)}`);
            }),
          }),
        };
      },
    },
  ];
}

function describeResources({ entry, resources, templates }: Server): string {
  const lines = [...resources, ...templates].map((item) => {
    const address = 'uri' in item ? item.uri : `${item.uriTemplate} (template)`;
    return `- ${[address, item.name, item.mimeType, item.description].filter(Boolean).join(' | ')}`;
  });
  return [`Server ${JSON.stringify(entry.name)}:`, ...(lines.length > 0 ? lines : ['It lists none.'])].join('\n');
}
