import { statSync } from 'node:fs';
import { PACKAGE } from '../../support/editor/profile.js';
import { inEditor } from '../editor.js';
import { median, ms, repeat } from '../measures.js';
import { devServers, largeServers } from '../servers.js';

const MESSAGE = 'Which of my pull requests are waiting for a review?';

async function sends(editor, catalogue) {
  await editor.restart();
  const first = await editor.timeSend(MESSAGE);
  const later = await repeat(5, () => editor.timeSend(MESSAGE, 300));
  return {
    figure: `Send to first request, ${catalogue}: a window's first chat / later chats, ms`,
    value: `${first} / ${median(later)}`,
    target: '≤ 50',
  };
}

export default function start({ data }) {
  const settings = ({ timedApi }) => ({ 'patchbay.baseUrl': timedApi.url, 'patchbay.mcpServers': devServers(data) });
  return inEditor(settings, async (editor) => {
    const activations = await repeat(5, () => editor.restart().then(() => editor.activate()));
    const small = await sends(editor, '232 tools');
    await editor.setServers(largeServers(data));
    return [
      { figure: '`.vsix`, MB', value: (statSync(PACKAGE).size / 1e6).toFixed(2), target: '≤ 2' },
      {
        figure: 'loading and activating, nine servers, ms',
        value: ms(median(activations.map(({ active }) => active))),
        target: '≤ 50',
      },
      {
        figure: 'the same, as another extension waits for it, ms',
        value: ms(median(activations.map(({ asked }) => asked))),
      },
      // `activate` throws otherwise.
      { figure: 'loaded in a window that never opens it', value: 'no', target: 'no' },
      small,
      await sends(editor, '2,988 tools'),
    ];
  });
}
