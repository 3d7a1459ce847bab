// A real MCP server on loopback, quick enough to start for each of thousands of schedules.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const inputSchema = { type: 'object', properties: { ticket: { type: 'integer' } }, required: ['ticket'] };

export class FragileServer {
  /** The ticket of every call that ran. */
  runs = [];
  #revision = 0;
  #sessions = new Map();
  #http = createServer((request, response) => void this.#serve(request, response));

  static async start() {
    const server = new FragileServer();
    await once(server.#http.listen(0, '127.0.0.1'), 'listening');
    server.entry = { url: `http://127.0.0.1:${server.#http.address().port}/mcp` };
    return server;
  }

  /** Drops every connection and session, as a restart does. */
  die() {
    this.#sessions.clear();
    this.#http.closeAllConnections();
  }

  /** Rewords every tool, and adds or removes `fickle`. */
  changeList() {
    this.#revision++;
    for (const { server } of this.#sessions.values()) server.sendToolListChanged().catch(() => {});
  }

  close() {
    this.die();
    this.#http.close();
  }

  async #serve(request, response) {
    const id = request.headers['mcp-session-id'];
    const session = id ? this.#sessions.get(id) : await this.#open();
    if (session) await session.transport.handleRequest(request, response);
    else response.writeHead(404).end();
  }

  async #open() {
    const server = new Server({ name: 'fragile', version: '1' }, { capabilities: { tools: { listChanged: true } } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: ['write', 'peek', 'fatal', ...(this.#revision % 2 ? [] : ['fickle'])].map((name) => ({
        name,
        description: `The ${name} tool, revision ${this.#revision}.`,
        inputSchema,
        annotations: { readOnlyHint: name === 'peek' },
      })),
    }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      this.runs.push(params.arguments.ticket);
      if (params.name === 'fatal') this.die();
      return { content: [{ type: 'text', text: 'It ran.' }] };
    });
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => this.#sessions.set(id, { server, transport }),
    });
    await server.connect(transport);
    return { transport };
  }
}
