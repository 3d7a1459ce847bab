import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { useEditor } from '../support/editor/index.js';
import { call, resultsIn } from '../support/fake-api/index.js';
import { FASTMCP_OFFLINE, fastmcpPython } from '../support/fastmcp.js';

const SERVER = fileURLToPath(new URL('server.py', import.meta.url));

describe('a Python FastMCP server in the installed extension', () => {
  const editor = useEditor({
    settings: () => ({
      'patchbay.mcpServers': { notes: { command: fastmcpPython(), args: [SERVER], env: FASTMCP_OFFLINE } },
      'patchbay.permissions': { allow: ['notes/*'] },
    }),
  });

  it('asks the user, Claude and the roots in one call', async () => {
    await editor.see('5 tools');
    editor.api.script(call('notes__interview'), 'Less is more.', 'Interviewed.');
    await editor.send('Begin #notes__interview now');
    await editor.panel.getByRole('textbox', { name: /name/i }).fill('Al');
    await editor.button('Submit').click();
    await editor.button('Allow once').click();
    await editor.see('Interviewed.');
    assert.equal(resultsIn(editor.api.last)[0].text, `Al: Less is more. (${basename(editor.workspace)})`);
  });
});
