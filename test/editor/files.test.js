import assert from 'node:assert/strict';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { writeFiles } from '../support/editor/profile.js';
import { call, resultsIn, search } from '../support/fake-api/index.js';
import { create, insert, replace, view } from '../support/files.js';
import { scratchFolder, until } from '../support/scratch.js';
import { api, command, configure, workspace } from './window.js';

const path = (name) => join(workspace, name);
const bytesOf = (name) => readFileSync(path(name));
const write = (files) => writeFiles(workspace, files);
const latin1 = (text) => Buffer.from(text, 'latin1');

/** One turn that makes these calls together. Resolves with the text of their results. */
async function run(...calls) {
  api.script(calls, 'Done.');
  await command('ask', 'go');
  return resultsIn(api.last).map(({ text }) => text);
}

async function type(name, text) {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(path(name)));
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), text));
  return editor.document;
}

/** Call it inside `describe`. Gives the editor these settings until that ends. */
function useSettings(settings) {
  const save = async (value) => {
    for (const key of Object.keys(settings)) await vscode.workspace.getConfiguration().update(key, value(key), true);
  };
  before(() => save((key) => settings[key]));
  after(() => save(() => undefined));
}

describe('file tools', () => {
  useSettings({ 'files.autoSave': 'off', 'files.trimTrailingWhitespace': true, 'files.insertFinalNewline': true });
  beforeEach(() => configure('permissions', { allow: ['edit(**)'] }));
  afterEach(async () => {
    await vscode.workspace.saveAll();
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  });

  describe('encodings and line endings', () => {
    const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
    const SAVED_AS = {
      crlf: { bytes: (word) => Buffer.from(`é\r\n${word}\r\n`) },
      'mixed endings': { bytes: (word) => Buffer.from(`a \r\n\t${word}\nb\r\nc\rd`) },
      'utf-8 with a BOM': { bytes: (word) => Buffer.from(`\uFEFFé ${word}\n`) },
      'utf-16le': { bytes: (word) => utf16(`é ${word}\r\n`) },
      'utf-16be': { bytes: (word) => utf16(`é ${word}\r\n`).swap16() },
      'windows-1252': { bytes: (word) => latin1(`caf\xE9 ${word}\n`), encoding: 'windows1252' },
      'shift-jis': { bytes: (word) => latin1(`\x93\xFA\x96\x7B ${word}\n`), encoding: 'shiftjis' },
    };
    for (const [form, { bytes, encoding }] of Object.entries(SAVED_AS)) {
      it(`changes one word and no other byte, and undoes it (${form})`, async () => {
        const name = `${form}.txt`;
        write({ [name]: bytes('old') });
        if (encoding)
          await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(path(name), { encoding }));
        const [result, shown] = await run(replace(name, 'old', "$$ $& $'"), view(name));
        assert.match(result, /Saved/);
        assert.doesNotMatch(shown, /[\uFEFF\uFFFD]/);
        assert.deepEqual(bytesOf(name), bytes("$$ $& $'"));
        await command('undoEdits');
        assert.deepEqual(bytesOf(name), bytes('old'));
      });
    }

    it('keeps the BOM and line endings of a file that is written anew', async () => {
      write({ 'anew.txt': '\uFEFFa\r\n' });
      await run(create('anew.txt', 'b\nc\n'));
      assert.equal(bytesOf('anew.txt').toString(), '\uFEFFb\r\nc\r\n');
    });

    it('refuses a file that does not survive decoding, and text that its encoding cannot hold', async () => {
      const original = latin1('caf\xE9 old\n');
      write({ 'unknown.txt': original, 'narrow.txt': original });
      await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument(path('narrow.txt'), { encoding: 'windows1252' }),
      );
      const [unknown, narrow] = await run(replace('unknown.txt', 'old', 'new'), replace('narrow.txt', 'old', '日本'));
      assert.match(unknown, /Reopen with Encoding/);
      assert.match(narrow, /cannot hold/);
      assert.deepEqual([bytesOf('unknown.txt'), bytesOf('narrow.txt')], [original, original]);
    });

    it('reads an instruction file saved as UTF-16', async () => {
      write({ 'AGENTS.md': utf16('Écris en français.\r\n') });
      await command('ask', 'Hello');
      rmSync(path('AGENTS.md'));
      assert.match(JSON.stringify(api.last.messages), /from AGENTS.md:\\nÉcris en français\./);
    });
  });

  describe('open documents', () => {
    it('reads and edits unsaved text, leaves it unsaved and says so', async () => {
      write({ 'typed.txt': 'one\r\ntwo\r\n' });
      symlinkSync('typed.txt', path('typed-link.txt'));
      const document = await type('typed.txt', 'mine\n');
      const [shown, result] = await run(view('typed.txt'), replace('typed-link.txt', 'one\ntwo', '1\n2\n3'));
      assert.match(shown, /^1\tmine\n.*unsaved/s);
      assert.match(result, /NOT saved/);
      assert.equal(document.getText(), 'mine\r\n1\r\n2\r\n3\r\n');
      assert.equal(bytesOf('typed.txt').toString(), 'one\r\ntwo\r\n');

      await type('typed.txt', 'later\n');
      await command('undoEdits');
      assert.equal(document.getText(), 'later\r\nmine\r\none\r\ntwo\r\n');
    });

    it('brings an open editor up to date with two edits from one reply', async () => {
      write({ 'open.txt': 'one\n' });
      const { document } = await vscode.window.showTextDocument(vscode.Uri.file(path('open.txt')));
      await run(replace('open.txt', 'one', '1'), insert('open.txt', 1, '2'));
      await until(() => document.getText() === '1\n2\n');
      assert.equal(document.isDirty, false);
    });

    it("leaves the user's editor in front", async () => {
      write({ 'front.txt': '', 'behind.json': '[1]' });
      await vscode.window.showTextDocument(vscode.Uri.file(path('front.txt')));
      await run(replace('behind.json', '1', '2'), create('made.json', '[]'));
      assert.equal(vscode.window.tabGroups.activeTabGroup.activeTab.label, 'front.txt');
    });

    it('tells Claude of an undo', async () => {
      await run(create('undone.txt', 'x'));
      await command('undoEdits');
      await command('ask', 'And now?');
      assert.match(JSON.stringify(api.last.messages.at(-1)), /undid one turn's edits to: undone.txt/);
    });
  });

  describe('search', () => {
    const find = (input) => call('search_files', { path: 'hay', ...input });
    const outside = scratchFolder();
    before(() => {
      write({
        'hay/.gitignore': 'built.js\n',
        'hay/built.js': 'needle',
        'hay/.git/config': 'needle',
        'hay/.env': 'needle',
        'hay/private.db': 'needle',
        'hay/.ci/run': 'x\r\nneedle\r\n',
        'hay/src/a b.js': 'needle\n--files\n',
        'hay/wide.txt': Buffer.from('\uFEFFneedle', 'utf16le'),
        'many.txt': 'straw\n'.repeat(1000),
      });
      writeFiles(outside, { 'notes.txt': 'needle', id_rsa: 'needle' });
      symlinkSync(outside, path('hay/out'));
    });
    beforeEach(() => configure('permissions', { ask: ['read(**/*.db)'] }));

    it('finds lines, but none in ignored, secret, guarded or outside files', async () => {
      const [found] = await run(find({ pattern: '^needle$' }));
      assert.equal(found, 'hay/.ci/run\n2:needle\n\nhay/src/a b.js\n1:needle\n\nhay/wide.txt\n1:needle');
    });

    it('finds files by glob, which does not override ignore files', async () => {
      const globs = ['*.js', 'src/**', 'hay/**/*.js', '!{*.txt,.*,run}'];
      assert.deepEqual(
        await run(...globs.map((glob) => find({ glob }))),
        globs.map(() => 'hay/src/a b.js'),
      );
    });

    it('answers alike whether or not a secret matches', async () => {
      const [hit, miss] = await run(find({ pattern: 'needle', glob: '.env' }), find({ pattern: 'pin', glob: '.env' }));
      assert.match(hit, /^Nothing matches/);
      assert.equal(hit, miss);
    });

    it('searches an outside folder that is allowed, apart from its secrets', async () => {
      await configure('permissions', { allow: ['search_files'] });
      assert.deepEqual(await run(find({ pattern: 'needle', path: outside })), [
        `${join(outside, 'notes.txt')}\n1:needle`,
      ]);
    });

    it('takes a pattern as data, and explains a bad one, a bad path and a long result', async () => {
      const results = await run(
        find({ pattern: '--files' }),
        find({ pattern: '(' }),
        find({ path: 'nowhere' }),
        find({ pattern: 'straw', path: 'many.txt' }),
      );
      const expected = [
        /^hay\/src\/a b.js\n2:--files$/,
        /unclosed group/,
        /does not exist/,
        /299:straw\n\[There are more/,
      ];
      expected.forEach((text, i) => assert.match(results[i], text));
    });
  });

  describe('language features', () => {
    before(() =>
      write({
        'ts/tsconfig.json': { compilerOptions: { strict: true, types: [], lib: ['es5'] } },
        'ts/price.ts':
          'export class Basket {\n  total(): number {\n    return 1;\n  }\n}\nexport const old: string = 1;\n',
        'ts/shop.ts': "import { Basket } from './price';\nconst subtotal = new Basket().total();\n",
        'ts/hidden.ts': "import { Basket } from './price';\nnew Basket().total();\n",
      }),
    );
    beforeEach(async () => {
      await configure('permissions', { allow: ['edit(**)'], deny: ['read(ts/hidden.ts)'] });
      await run(search('get_diagnostics', 'find_symbols', 'find_references'));
      const diagnose = () => run(call('get_diagnostics', { path: 'ts/price.ts' }));
      await until(async () => /^ts\/price.ts:6: Error \(ts\): Type 'number'/.test(await diagnose()), 100_000);
    });

    it('gives symbols, references and definitions, from no file that is denied', async () => {
      const place = { path: 'ts/shop.ts', line: 2, symbol: 'total' };
      const results = await run(
        call('find_symbols', { path: 'ts/price.ts', query: 'basket' }),
        call('find_symbols', { query: 'subtotal' }),
        call('find_references', place),
        call('find_references', { ...place, relation: 'definition' }),
        call('find_references', { ...place, line: 1 }),
      );
      assert.deepEqual(results.slice(0, 4), [
        'ts/price.ts:1: Class Basket\nts/price.ts:2: Method Basket.total',
        'ts/shop.ts:2: Variable subtotal',
        'ts/price.ts:2: total(): number {\nts/shop.ts:2: const subtotal = new Basket().total();',
        'ts/price.ts:2: total(): number {',
      ]);
      assert.match(results[4], /not on line 1/);
    });
  });

  it('answers an edit with the problems that it caused, and not the old ones', async () => {
    write({ 'linted.txt': 'BAD old\nfine\n' });
    const uri = vscode.Uri.file(path('linted.txt'));
    const linter = vscode.languages.createDiagnosticCollection();
    const lint = () => {
      const lines = bytesOf('linted.txt').toString().split('\n');
      const problem = (text, line) => new vscode.Diagnostic(new vscode.Range(line, 0, line, 1), text || '-');
      linter.set(
        uri,
        lines.map(problem).filter(({ message }) => message.startsWith('BAD')),
      );
    };
    lint();
    const watching = setInterval(lint, 20);
    try {
      const [result] = await run(insert('linted.txt', 0, 'BAD new'));
      assert.match(result, /by the editor:\nlinted.txt:1: Error: BAD new$/);
    } finally {
      clearInterval(watching);
      linter.dispose();
    }
  });
});
