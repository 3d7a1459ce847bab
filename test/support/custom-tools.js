import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { ownerOf } from '../../src/custom-tools/configured.ts';
import { CustomTools } from '../../src/custom-tools/library.ts';
import { resultsIn } from './fake-api/index.js';

/** An entry whose arguments are strings. A name that ends in `?` is optional. */
export function entry(name, parameters, rest) {
  const properties = Object.fromEntries(parameters.map((key) => [key.replace('?', ''), { type: 'string' }]));
  const required = parameters.filter((key) => !key.endsWith('?'));
  return { name, description: `Does ${name}.`, input_schema: { type: 'object', properties, required }, ...rest };
}

/** Gives a test host custom tools, wired as the extension wires its own. */
export function addCustomTools(host, settings) {
  const secrets = new Map();
  const library = new CustomTools({
    consent: host.consent,
    settings: () => Object.entries(settings).map(([scope, value]) => ({ scope, folder: host.workspace, value })),
    isTrusted: () => host.trusted,
    variables: (configured) => ({
      env: host.env,
      folder: host.workspace,
      workspaceFolder: host.workspace,
      input: async (id) => secrets.get(`${ownerOf(configured).id} ${id}`),
      remember: (secret) => host.redactor.remember(secret),
    }),
  });
  host.catalogue.add(library);
  library.update();
  return Object.assign(host, {
    library,
    configure(changed) {
      Object.assign(settings, changed);
      library.update();
    },
    /** Enters a secret for each tool that there is now. */
    enter(id, value) {
      host.redactor.remember(value);
      for (const configured of library.active) secrets.set(`${ownerOf(configured).id} ${id}`, value);
    },
    async run(...replies) {
      host.api.script(...replies, 'Done.');
      await host.ask();
      return resultsIn(host.api.last);
    },
  });
}

/** Call it inside `describe`. It returns `serve(answer)`, which starts a loopback server that records its requests. */
export function useWebServers() {
  const servers = [];
  afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));
  return async (answer = (_, response) => response.end('Fine.')) => {
    const requests = [];
    const server = createServer(async (request, response) => {
      const { method, url, headers } = request;
      requests.push({ method, url, headers, body: await text(request) });
      answer(requests.at(-1), response);
    });
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return { requests, origin: `http://127.0.0.1:${server.address().port}` };
  };
}
