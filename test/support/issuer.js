// An OAuth authorization server that guards a `Remote`, on the same port. A refresh token is good for one use.
import { createHash, randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { forBrowser } from './remote.js';

export class Issuer {
  /** The scope of each access token that is still good. */
  tokens = new Map();
  /** The same for refresh tokens. */
  refreshTokens = new Map();
  /** The type of each grant that was asked for. */
  grants = [];
  registrations = 0;
  /** While true, the token endpoint answers 503. */
  isDown = false;
  #codes = new Map();
  #redirects = new Map();

  /** `scopes` maps a tool to the scope that it needs. With `asks`, a person has to agree on a page. */
  constructor(remote, { registers = true, scopes = {}, asks = false } = {}) {
    Object.assign(this, { registers, scopes, asks, resource: remote.url, origin: new URL(remote.url).origin });
    remote.intercept = async (request, response, message) => {
      const answer = await this.#answer(request, message);
      if (!answer) return false;
      const [status, body, headers] = answer;
      const isPage = typeof body === 'string';
      response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json', ...headers });
      return response.end(isPage ? body : JSON.stringify(body));
    };
  }

  async #answer(request, message) {
    const { origin, resource } = this;
    const { pathname, searchParams } = new URL(request.url, origin);
    switch (pathname) {
      case '/mcp':
        return this.#guard(request.headers.authorization, message);
      case '/.well-known/oauth-protected-resource/mcp':
        return [200, { resource, authorization_servers: [origin], scopes_supported: ['read'] }];
      case '/.well-known/oauth-authorization-server':
        return [200, this.#metadata()];
      case '/register':
        return this.#register(message);
      case '/authorize':
        return this.#authorize(Object.fromEntries(searchParams));
      case '/token':
        return this.#grant(Object.fromEntries(new URLSearchParams(await text(request))));
      default:
        return [404, {}];
    }
  }

  #metadata() {
    const { origin } = this;
    return {
      issuer: origin,
      authorization_endpoint: `${this.asks ? forBrowser(origin) : origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: this.registers ? `${origin}/register` : undefined,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    };
  }

  #guard(authorization = '', message) {
    const scope = this.tokens.get(authorization.replace('Bearer ', ''));
    const needed = this.scopes[message?.params?.name];
    if (scope === undefined) return [401, {}, { 'www-authenticate': 'Bearer' }];
    if (!needed || scope.split(' ').includes(needed)) return undefined;
    return [403, {}, { 'www-authenticate': `Bearer error="insufficient_scope", scope="${needed}"` }];
  }

  #register(client) {
    const id = `client-${++this.registrations}`;
    this.#redirects.set(id, client.redirect_uris);
    return [201, { ...client, client_id: id }];
  }

  #authorize(query) {
    if (this.registers && !this.#redirects.get(query.client_id)?.includes(query.redirect_uri)) return [400, {}];
    // With characters that a careless decoding would change.
    const code = `${randomUUID()}/+=`;
    this.#codes.set(code, query);
    const back = new URL(query.redirect_uri);
    back.search += `${back.search && '&'}${new URLSearchParams({ code, state: query.state })}`;
    if (this.asks) return [200, `<a href="${back.href.replaceAll('&', '&amp;')}">Agree</a>`];
    return [302, {}, { location: back.href }];
  }

  #grant({ grant_type: type, code, code_verifier: verifier = '', refresh_token: spent }) {
    this.grants.push(type);
    if (this.isDown) return [503, {}];
    const asked = this.#codes.get(code);
    const isProved = asked?.code_challenge === createHash('sha256').update(verifier).digest('base64url');
    const scope = isProved ? asked.scope : this.refreshTokens.get(spent);
    this.#codes.delete(code);
    this.refreshTokens.delete(spent);
    if (scope === undefined) return [400, { error: 'invalid_grant' }];
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID(), token_type: 'Bearer', scope };
    this.tokens.set(tokens.access_token, scope);
    this.refreshTokens.set(tokens.refresh_token, scope);
    return [200, tokens];
  }
}
