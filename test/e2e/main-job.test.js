import { useEditor } from '../support/editor/index.js';

describe('the installed extension', () => {
  const editor = useEditor();

  it('answers a question', async () => {
    editor.api.script('Hello back.');
    await editor.send('Hello');
    await editor.see('Hello back.');
    await editor.screenshot('smoke');
    await editor.setSettings({ 'patchbay.model': 'claude-sonnet-5-6' });
    await editor.reload();
    await editor.see('Hello back.');
    await editor.newChat();
  });
});
