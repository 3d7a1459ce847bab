import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';

/** A message on its way to or from a server. Its secrets are not masked. */
export interface Overheard {
  server: string;
  direction: 'sent' | 'received';
  message: JSONRPCMessage;
}

/** Reports every message that passes through a transport. */
export function tap(transport: Transport, server: string, report: (overheard: Overheard) => void): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    report({ server, direction: 'sent', message });
    return send(message, options);
  };

  // The SDK swaps the handler while it negotiates, and later chains its own to the one that it finds.
  const reported = new WeakSet<JSONRPCMessage>();
  const reporting = (handler: Transport['onmessage']): Transport['onmessage'] => {
    return (message, extra) => {
      if (!reported.has(message)) report({ server, direction: 'received', message });
      reported.add(message);
      handler?.(message, extra);
    };
  };
  let current = reporting(transport.onmessage);
  Object.defineProperty(transport, 'onmessage', {
    get: () => current,
    set(handler: Transport['onmessage']) {
      current = reporting(handler);
    },
  });
}
