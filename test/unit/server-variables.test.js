import assert from 'node:assert/strict';
import { basename, join } from 'node:path';
import { describeEntry, filesNamedBy } from '../../src/mcp/config/describe.ts';
import { resolveConfig } from '../../src/mcp/config/resolve.ts';
import { expand } from '../../src/config/variables.ts';
import { watchedBy } from '../../src/mcp/config/watched.ts';
import { writeFiles } from '../support/editor/profile.js';
import { scratchFolder } from '../support/scratch.js';

const OWN_KEY = 'sk-ant-made-up-key-0001';
const URL = 'https://example.test/mcp';
let folder, scope, remembered;

function freshScope() {
  folder = join(scratchFolder(), 'my project');
  writeFiles(folder, { 'token.txt': '\uFEFFfrom-a-file\r\n' });
  remembered = [];
  scope = {
    folder,
    workspaceFolder: folder,
    env: {
      HOME: '/home/demo',
      DEMO_TOKEN: 'demo-token-1',
      EMPTY: '',
      ODD: '$& ${HOME}',
      ANTHROPIC_API_KEY: OWN_KEY,
      ALIAS: OWN_KEY,
    },
    input: async (id) => ({ pin: 'entered' })[id],
    remember: (secret) => remembered.push(secret),
  };
}

describe('variables', () => {
  beforeEach(freshScope);

  for (const [written, value] of Object.entries({
    'Bearer ${DEMO_TOKEN}': 'Bearer demo-token-1',
    '${env:DEMO_TOKEN}': 'demo-token-1',
    'Bearer $DEMO_TOKEN': 'Bearer demo-token-1',
    '--token=%DEMO_TOKEN%': '--token=demo-token-1',
    '$HOME/notes': '/home/demo/notes',
    '${UNSET:-http://a:1} ${env:EMPTY:-b} ${UNSET:-}${EMPTY}': 'http://a:1 b ',
    '${userHome}${/}a${pathSeparator}b': '/home/demo/a/b',
    '${input:pin}': 'entered',
    '${file:token.txt}': 'from-a-file',
    '${ODD}': '$& ${HOME}',
    '$${HOME}': '${HOME}',
    'pa$WORD echo $HOME a%20b%C3%A9 $5': 'pa$WORD echo $HOME a%20b%C3%A9 $5',
  })) {
    it(`expands ${written}`, async () => assert.equal(await expand(written, scope), value));
  }

  it('knows the folder', async () => {
    assert.deepEqual(await expand(['${workspaceFolder}', '${workspaceFolderBasename}'], scope), [
      folder,
      basename(folder),
    ]);
  });

  it('names what is missing', async () => {
    await assert.rejects(expand('Bearer ${UNSET}', scope), /The variable UNSET is not set/);
    await assert.rejects(expand('${constructor}', scope), /The variable constructor is not set/);
    await assert.rejects(expand('${input:other}', scope), /needs a value for "other"/);
    await assert.rejects(expand('${file:none}', scope), /no file at none/);
    await assert.rejects(expand('${command:x}', scope), /no variable \$\{command:x\}/);
    await assert.rejects(expand('${workspaceFolder}', { ...scope, workspaceFolder: undefined }), /an open folder/);
  });

  it("gives out Patchbay's own key by no route", async () => {
    writeFiles(folder, { key: `${OWN_KEY}\n`, '.env': `ANTHROPIC_API_KEY=${OWN_KEY}\nMODE=demo` });
    for (const text of ['${ANTHROPIC_API_KEY}', '$ANTHROPIC_API_KEY', '${env:ALIAS:-x}', '${file:key}']) {
      await assert.rejects(resolveConfig({ url: URL, headers: { A: text } }, scope), /Patchbay's own API key/);
    }
    await assert.rejects(resolveConfig({ command: 'x', env_vars: ['ANTHROPIC_API_KEY'] }, scope), /own API key/);
    assert.deepEqual((await resolveConfig({ command: 'x', envFile: '.env' }, scope)).env, { MODE: 'demo' });
  });
});

describe('resolving an entry', () => {
  beforeEach(freshScope);
  const launched = async (entry) => {
    const { command, args } = await resolveConfig(entry, scope);
    return [command, ...args];
  };

  it('expands every field', async () => {
    const entry = { command: '~/bin/${input:pin}', args: ['~/a', '${DEMO_TOKEN}'], env: { A: '${HOME}' }, cwd: 'sub' };
    assert.deepEqual(await resolveConfig(entry, scope), {
      command: '/home/demo/bin/entered',
      args: ['/home/demo/a', 'demo-token-1'],
      env: { A: '/home/demo' },
      cwd: join(folder, 'sub'),
    });
    const remote = { url: '${BASE:-https://example.test}/mcp', oauth: { clientSecret: '${input:pin}' } };
    assert.deepEqual(await resolveConfig(remote, scope), { url: URL, headers: {}, oauth: { clientSecret: 'entered' } });
  });

  it('reads an envFile as people save it, under the entry\'s own "env"', async () => {
    writeFiles(folder, { '.env': '\uFEFFA=1\r\n# note\r\nexport B="two words"\r\nC=file\r\n' });
    const entry = { command: 'x', envFile: '${workspaceFolder}/.env', env: { C: 'entry', D: '${A}' } };
    assert.deepEqual((await resolveConfig(entry, scope)).env, { A: '1', B: 'two words', C: 'entry', D: '1' });
    await assert.rejects(resolveConfig({ command: 'x', envFile: 'gone' }, scope), /no file at .*gone/);
  });

  it('reads each line of an envFile by itself', async () => {
    writeFiles(folder, { '.env': 'A=1\rB=2\n  \nC=3\n  # D=4\nE=5' });
    const { env } = await resolveConfig({ command: 'x', envFile: '.env' }, scope);
    assert.deepEqual(env, { A: '1', B: '2', C: '3', E: '5' });
  });

  it('lets arguments use the entry\'s own "env"', async () => {
    assert.deepEqual(await launched({ command: 'x', args: ['A:${AUTH}'], env: { AUTH: 'b c' } }), ['x', 'A:b c']);
  });

  it('splits a whole command line, and never the value of a variable', async () => {
    assert.deepEqual(await launched({ command: 'node demo.js --quiet', args: ['a b'] }), [
      'node',
      'demo.js',
      '--quiet',
      'a b',
    ]);
    assert.deepEqual(await launched({ command: 'node ${workspaceFolder}/s.js "a b" *.md' }), [
      'node',
      `${folder}/s.js`,
      'a b',
      '*.md',
    ]);
    assert.deepEqual(await launched({ command: String.raw`"C:\Demo Tools\run.cmd" C:\notes` }), [
      String.raw`C:\Demo Tools\run.cmd`,
      String.raw`C:\notes`,
    ]);
    await assert.rejects(launched({ command: 'cd a && node b' }), /"&&" in it, which takes a shell/);
  });

  it('keeps a path with spaces whole, whether or not it exists', async () => {
    writeFiles(folder, { 'Demo - App/srv': '' });
    for (const command of [join(folder, 'Demo - App/srv'), '/opt/Demo App/srv']) {
      assert.deepEqual(await launched({ command }), [command]);
    }
  });

  it('makes every secret known for masking, and nothing else', async () => {
    const env = {
      API_KEY: 'written-key-1',
      MODE: 'production',
      HOME: '${HOME}',
      X: '${DEMO_TOKEN}',
      DB: 'postgres://u:db-password@h/d',
    };
    await resolveConfig({ command: 'x', args: ['--token', 'flag-token-1', '${file:token.txt}'], env }, scope);
    await resolveConfig({ url: `${URL}?key=query-key-1`, headers: { Authorization: 'Bearer header-token' } }, scope);
    assert.deepEqual(
      new Set(remembered),
      new Set([
        'written-key-1',
        'demo-token-1',
        'db-password',
        'flag-token-1',
        'from-a-file',
        'query-key-1',
        'header-token',
      ]),
    );
  });

  it('refuses a header or an address that a variable breaks, without showing the value', async () => {
    scope.env.BROKEN = 'a\r\nInjected: yes';
    await assert.rejects(
      resolveConfig({ url: URL, headers: { A: '${BROKEN}' } }, scope),
      /header "A" has a line break/,
    );
    await assert.rejects(resolveConfig({ url: '${DEMO_TOKEN}' }, scope), /address: \$\{DEMO_TOKEN\}$/);
  });

  it('sends a password in the address as a header', async () => {
    const { url, headers } = await resolveConfig({ url: 'https://me:p%40ss@example.test/mcp' }, scope);
    assert.deepEqual([url, headers], [URL, { Authorization: `Basic ${btoa('me:p@ss')}` }]);
  });
});

describe('the text of a consent', () => {
  beforeEach(freshScope);

  it('names the command and every variable, secret and file, and shows no value of theirs', () => {
    writeFiles(folder, { '.env': 'DB_PASSWORD=hidden-value' });
    const value = {
      command: 'node s.js',
      args: ['a b', '${file:~/.demo}'],
      env: { T: '${input:pin}' },
      env_vars: ['DEMO_TOKEN'],
      envFile: '.env',
    };
    assert.deepEqual(describeEntry({ value }, scope).split('\n'), [
      'Runs: node s.js "a b" ${file:~/.demo}',
      `In: "${folder}"`,
      'Sets: DEMO_TOKEN=${env:DEMO_TOKEN:-}',
      'Sets: T=${input:pin}',
      'Gets from your environment: DEMO_TOKEN',
      'Gets the values that you enter for: pin',
      'Gets the contents of: /home/demo/.demo',
      `Gets the variables in "${folder}/.env": DB_PASSWORD`,
    ]);
  });

  it('names a variable within a command line', () => {
    assert.match(describeEntry({ value: { command: 'run --with $DEMO_TOKEN' } }, scope), /environment: DEMO_TOKEN/);
  });

  it('cannot be made to hide or fake a line', () => {
    const value = { url: URL, headers: { A: 'x\nConnects to: safe', B: 'a\u202Eb' } };
    assert.deepEqual(describeEntry({ value }, scope).split('\n'), [
      `Connects to: ${URL}`,
      String.raw`Sends: A: "x\nConnects to: safe"`,
      String.raw`Sends: B: "a\u{202e}b"`,
    ]);
  });
});

describe('the files that govern a server', () => {
  beforeEach(freshScope);

  it('are its config, scripts and variable files, but not the folders that it is given', () => {
    const value = {
      command: 'sh',
      args: ['-c', 'node tools/s.js --config=c.json', '${workspaceFolder}', '${workspaceFolder}/x.js'],
      envFile: '.env',
      env: { A: '${file:a}' },
    };
    const files = filesNamedBy({ value, file: join(folder, '.mcp.json') }, scope);
    for (const name of ['.mcp.json', '.env', 'a', 'tools/s.js', 'c.json', 'x.js'])
      assert.ok(files.includes(join(folder, name)), name);
    assert.ok(!files.includes(folder));
  });

  it('include what it watches, which its consent names', () => {
    writeFiles(folder, { 'tools/lib/a.js': '' });
    const value = { command: 'x', cwd: 'tools', watch: ['src/**/*.{ts,js}', 'lib', '${workspaceFolder}/token.txt'] };
    const [src, lib, token] = ['tools/src', 'tools/lib', 'token.txt'].map((name) => join(folder, name));
    assert.deepEqual(watchedBy(value, scope), [{ path: src, glob: '**/*.{ts,js}' }, { path: lib }, { path: token }]);
    assert.deepEqual(filesNamedBy({ value }, scope).slice(0, 3), [src, lib, token]);
    assert.match(describeEntry({ value }, scope), /^Restarts on a change to: src.*, lib, /m);
  });
});
