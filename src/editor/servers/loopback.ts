import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/**
 * Listens on this machine for a browser's return, until `signal` aborts, and gives the port. `accept` says whether a
 * query is the one that is waited for.
 */
export async function listenOnLoopback(
  port: number | undefined,
  accept: (query: URLSearchParams) => boolean,
  signal: AbortSignal,
): Promise<number> {
  const server = createServer((request, response) => {
    const isAccepted = accept(new URLSearchParams(/\?.*/s.exec(request.url ?? '')?.[0]));
    response.writeHead(isAccepted ? 200 : 404, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    response.end(isAccepted ? 'You can close this page and go back to the editor.' : 'No sign-in is waiting for this.');
  });
  server.listen({ host: '127.0.0.1', port: port ?? 0, signal });
  await once(server, 'listening', { signal }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new Error(`Port ${port} is in use. Close what uses it, or change "callbackPort" in the server's entry.`);
  });
  return (server.address() as AddressInfo).port;
}
