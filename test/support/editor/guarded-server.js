// A remote MCP server on loopback that is its own OAuth issuer, with a page on which a person agrees.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';

export async function startGuardedServer() {
  const http = createServer().listen(0, '127.0.0.1');
  await once(http, 'listening');
  const origin = `http://127.0.0.1:${http.address().port}`;
  const [redirects, codes, tokens] = [new Set(), new Map(), new Set()];

  const routes = {
    '/.well-known/oauth-protected-resource/mcp': () => ({ resource: `${origin}/mcp`, authorization_servers: [origin] }),
    '/.well-known/oauth-authorization-server': () => ({
      issuer: origin,
      // code-server takes 127.0.0.1 for a port to forward, and opens its proxy instead.
      authorization_endpoint: `${origin.replace('127.0.0.1', 'issuer.localhost')}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    }),
    async '/register'(request) {
      const client = await json(request);
      for (const address of client.redirect_uris) redirects.add(address);
      return { ...client, client_id: randomUUID() };
    },
    '/authorize'(request) {
      const asked = new URL(request.url, origin).searchParams;
      if (!redirects.has(asked.get('redirect_uri'))) return undefined;
      // With characters that a careless decoding would change.
      const code = `${randomUUID()}/+=`;
      codes.set(code, asked.get('code_challenge'));
      const back = new URL(asked.get('redirect_uri'));
      back.search += `${back.search && '&'}${new URLSearchParams({ code, state: asked.get('state') })}`;
      return `<a href="${back.href.replaceAll('&', '&amp;')}">Agree</a>`;
    },
    async '/token'(request) {
      const form = new URLSearchParams(await text(request));
      const challenge = createHash('sha256').update(form.get('code_verifier')).digest('base64url');
      if (codes.get(form.get('code')) !== challenge) return undefined;
      const token = randomUUID();
      tokens.add(token);
      return { access_token: token, token_type: 'Bearer' };
    },
  };

  async function serveMcp(request, response) {
    if (!tokens.has(request.headers.authorization?.replace('Bearer ', ''))) return void response.writeHead(401).end();
    const server = new McpServer({ name: 'guarded', version: '1.0.0' });
    server.registerTool('whoami', { description: 'Names the account.' }, () => ({
      content: [{ type: 'text', text: 'You are signed in.' }],
    }));
    const transport = new StreamableHTTPServerTransport({});
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }

  async function serve(request, response) {
    const { pathname } = new URL(request.url, origin);
    if (pathname === '/mcp') return serveMcp(request, response);
    const body = await routes[pathname]?.(request);
    const isPage = typeof body === 'string';
    response.writeHead(body ? 200 : 404, { 'content-type': isPage ? 'text/html' : 'application/json' });
    response.end(isPage ? body : JSON.stringify(body ?? {}));
  }

  http.on('request', (request, response) => void serve(request, response));
  return { url: `${origin}/mcp`, tokens, close: () => http.close().closeAllConnections() };
}
