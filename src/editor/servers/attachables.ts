import type { Server } from '../../mcp/server';
import type { Content } from '../../tools/tool';
import type { Attachable } from '../feature';
import { askForArguments } from './arguments';

/** A server's resources, templates and prompts. Listing them starts nothing. */
export function attachablesOf(server: Server): Attachable[] {
  return [
    ...server.resources.map(({ uri, name, description }) => ({
      kind: 'resource' as const,
      name: `${server.entry.name}:${uri}`,
      description: description ?? name,
      load: () => readResource(server, uri),
    })),
    ...server.templates.map((template) => fromTemplate(server, template)),
    ...server.prompts.map((prompt) => fromPrompt(server, prompt)),
  ];
}

async function readResource(server: Server, uri: string) {
  return { label: `${server.entry.name}:${uri}`, content: await server.readResource(uri) };
}

function fromTemplate(
  server: Server,
  { uriTemplate: uri, name, description }: Server['templates'][number],
): Attachable {
  return {
    kind: 'resource',
    name: `${server.entry.name}:${uri}`,
    description: description ?? name,
    async load() {
      const { UriTemplate } = await import('@modelcontextprotocol/client');
      const template = new UriTemplate(uri);
      const inQuery = uri.match(/(?<=\{[?&])[^}]+/g)?.flatMap((names) => names.split(',')) ?? [];
      const parameters = template.variableNames.map((variable) => ({
        name: variable,
        required: !inQuery.includes(variable),
      }));
      const values = await askForArguments(name, parameters, (argument, earlier) =>
        server.complete({ type: 'ref/resource', uri }, argument, earlier),
      );
      return values && readResource(server, template.expand(values));
    },
  };
}

function fromPrompt(
  server: Server,
  { name, description, arguments: parameters = [] }: Server['prompts'][number],
): Attachable {
  const command = `${server.entry.name}:${name}`.replace(/\s+/g, '-');
  return {
    kind: 'prompt',
    name: command,
    description,
    async load() {
      const values = await askForArguments(name, parameters, (argument, earlier) =>
        server.complete({ type: 'ref/prompt', name }, argument, earlier),
      );
      if (!values) return undefined;
      const messages = await server.getPrompt(name, values);
      // A server's words never pass for Claude's own: a dialogue goes in as a quotation, with its speakers named.
      const isDialogue = messages.some(({ role }) => role !== 'user');
      const speaker = (role: string): Content[] => (isDialogue ? [{ type: 'text', text: `[${role}]` }] : []);
      return { label: `/${command}`, content: messages.flatMap(({ role, content }) => [...speaker(role), ...content]) };
    },
  };
}
