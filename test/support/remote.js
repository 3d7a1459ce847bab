// The demo server over Streamable HTTP on a loopback port, in the test's own process.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { json } from 'node:stream/consumers';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { demoServer } from './fixtures/demo-server.js';

/** A loopback address for the editor to open. code-server takes 127.0.0.1 for a port to forward, and opens its proxy instead. */
export const forBrowser = (url) => url.replace('127.0.0.1', 'site.localhost');

export class Remote {
  /** The name of each tool that ran, and the method of any other request. */
  events = [];
  sessions = new Map();
  /** The open streams that clients listen on. */
  streams = new Set();
  /** Sees each request first, as `(request, response, message)`, and returns something truthy if it has answered. */
  intercept = async () => false;

  async listen({ tls, address = '127.0.0.1', port = 0 } = {}) {
    this.server = (tls ? https : http).createServer({ ...tls }, (request, response) => this.#handle(request, response));
    await once(this.server.listen(port, address), 'listening');
    this.url = `${tls ? 'https' : 'http'}://${address}:${this.server.address().port}/mcp`;
    return this;
  }

  count(name) {
    return this.events.filter((event) => event === name).length;
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  async #handle(request, response) {
    const message = /json/.test(request.headers['content-type']) ? await json(request) : undefined;
    if (await this.intercept(request, response, message)) return;
    const id = request.headers['mcp-session-id'];
    const transport = id ? this.sessions.get(id) : await this.#openSession();
    if (!transport) return void response.writeHead(404).end();
    if (request.method === 'GET') this.streams.add(response.on('close', () => this.streams.delete(response)));
    await transport.handleRequest(request, response, message);
  }

  async #openSession() {
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => this.events.push('initialize') && this.sessions.set(id, transport),
      onsessionclosed: (id) => this.sessions.delete(id),
    });
    await demoServer((event) => this.events.push(event)).connect(transport);
    return transport;
  }
}

/** Call it inside `describe`, after `useHosts`. It returns `listen(options)`, and closes the servers after each test. */
export function useRemotes() {
  const remotes = [];
  afterEach(() => remotes.splice(0).forEach((remote) => remote.close()));
  return (options) => remotes[remotes.push(new Remote()) - 1].listen(options);
}
