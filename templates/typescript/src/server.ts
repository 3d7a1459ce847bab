// Save this file and Patchbay restarts the server. Log with console.error: stdout carries the protocol.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'my-server', version: '0.1.0' });

  // A tool is called by Claude, who finds and chooses it by its description.
  server.registerTool(
    'count_words',
    {
      description: 'Counts the words in a text. Use it when a length must be exact, such as for an abstract.',
      inputSchema: z.object({ text: z.string().describe('The text to measure.') }),
      annotations: { readOnlyHint: true },
    },
    ({ text }) => ({ content: [{ type: 'text', text: `${text.match(/\S+/g)?.length ?? 0} words` }] }),
  );

  // A resource is data to attach to a message, with @ in the chat.
  server.registerResource(
    'style-guide',
    'docs://style-guide',
    { description: 'How we write.', mimeType: 'text/plain' },
    (uri) => ({ contents: [{ uri: uri.href, text: 'Use short sentences and plain words.' }] }),
  );

  // A prompt is a message to start from, with / in the chat.
  server.registerPrompt(
    'shorten',
    { description: 'Halve the length of a text.', argsSchema: z.object({ text: z.string() }) },
    ({ text }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Say this in half as many words:\n\n${text}` } }],
    }),
  );

  return server;
});
