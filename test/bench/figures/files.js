import assert from 'node:assert/strict';
import { call, resultsIn } from '../../support/fake-api/index.js';
import { replace, view } from '../../support/files.js';
import { bash } from '../../support/panel/index.js';
import { inEditor } from '../editor.js';
import { median, ms, repeat, timed } from '../measures.js';

const pathOf = (n) => `packages/p${n % 100}/src/d${Math.floor(n / 1000)}/file${n}.txt`;

/** The host's time for a step with this one call, which must give `expected`. */
async function step(editor, makeCall, expected) {
  const times = await repeat(5, async (run) => {
    editor.timedApi.script([makeCall(run)]);
    await editor.command('ask', 'go');
    assert.match(resultsIn(editor.timedApi.last)[0].text, expected);
    return editor.timedApi.gaps[0];
  });
  return median(times);
}

async function mention(editor, name) {
  await editor.composer.fill('');
  return timed(async () => {
    await editor.composer.fill(`@${name}`);
    await editor.panel.getByRole('option', { name }).waitFor();
  });
}

async function measure(editor, from, files) {
  const added = Array.from({ length: files - from }, (_, i) => from + i);
  editor.writeFiles(Object.fromEntries(added.map((n) => [pathOf(n), `value ${n};\n`.repeat(20) + 'version 0\n'])));
  editor.writeFiles({ 'main.js': '// version 0\n' });
  await editor.restart();
  await editor.command('openChat');
  const last = files - 1;
  const edit = (path) => step(editor, (n) => replace(path, `version ${n}`, `version ${n + 1}`), /Saved/);
  return {
    'search_files by content': await step(editor, () => call('search_files', { pattern: `value ${last};` }), /value/),
    'search_files by name': await step(editor, () => call('search_files', { glob: `file${last}.*` }), /file\d+/),
    'viewing a file': await step(editor, () => view(pathOf(last)), /version/),
    'an edit to plain text': await edit(pathOf(last)),
    'an edit to code, with the wait for diagnostics': await edit('main.js'),
    'an allowed command': await step(editor, () => bash('echo done'), /done/),
    'the first `@` suggestion': await mention(editor, `file${last - 1}.txt`),
    'a later one': await mention(editor, `file${last - 2}.txt`),
  };
}

export default function files() {
  const settings = ({ timedApi }) => ({
    'patchbay.baseUrl': timedApi.url,
    'patchbay.permissions': { allow: ['edit(**)', 'bash(echo *)'] },
  });
  return inEditor(settings, async (editor) => {
    const [usual, tenfold] = [await measure(editor, 0, 10_000), await measure(editor, 10_000, 100_000)];
    return Object.keys(usual).map((what) => ({
      figure: `10,000 → 100,000 files: ${what}, ms`,
      value: `${ms(usual[what])} → ${ms(tenfold[what])} (× ${(tenfold[what] / usual[what]).toFixed(1)})`,
      target: '≤ × 10',
    }));
  });
}
