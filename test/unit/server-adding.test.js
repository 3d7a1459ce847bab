import assert from 'node:assert/strict';
import fc from 'fast-check';
import { withDenials, withServer } from '../../src/mcp/config/drafts.ts';
import { PROJECT_FILES, SETTINGS } from '../../src/mcp/config/files.ts';
import { parseJsonc, withAdded, withRemoved } from '../../src/config/jsonc.ts';
import { liftSecrets } from '../../src/mcp/config/lift-secrets.ts';
import { readSnippet } from '../../src/mcp/config/snippet.ts';

const URL = 'https://mcp.example.test/mcp';

describe('what is pasted into Add Server', () => {
  const notes = { command: 'npx', args: ['-y', '@demo/server-notes@1.2'] };
  const json = JSON.stringify(notes);
  for (const [what, [text, name, config = notes]] of Object.entries({
    'a command line': ['$ npx -y \\\n  @demo/server-notes@1.2', 'notes'],
    'variables before a command': [
      'A=1 uvx mcp-server-git "a b"',
      'git',
      { command: 'uvx', args: ['mcp-server-git', 'a b'], env: { A: '1' } },
    ],
    'a placeholder in angle brackets': [
      'srv --key <your key>',
      'srv',
      { command: 'srv', args: ['--key', '<your key>'] },
    ],
    'an address': [URL, 'example', { url: URL }],
    'a fenced file': [`\`\`\`json\n{ "mcpServers": { // mine\n "n": ${json}, } }\n\`\`\``, 'n'],
    'a fragment': [`"n": ${json},`, 'n'],
    'a bare entry': [json, 'notes'],
    'code --add-mcp': [`code --add-mcp '${JSON.stringify({ name: 'n', ...notes })}'`, 'n'],
    'mcp add-json': [`claude mcp add-json n '${json}'`, 'n'],
    'mcp add': [
      'claude mcp add n -s user -e A=b=c -- npx -y @demo/server-notes@1.2',
      'n',
      { ...notes, env: { A: 'b=c' } },
    ],
    'mcp add with an address': [
      `claude mcp add --transport http n ${URL} -H "X-Team: a:b"`,
      'n',
      { url: URL, type: 'http', headers: { 'X-Team': 'a:b' } },
    ],
    TOML: ['[mcp_servers.n]\ncommand = "npx"\nargs = ["-y", "@demo/server-notes@1.2"]', 'n'],
  })) {
    it(`may be ${what}`, async () => assert.deepEqual(await readSnippet(text), [{ name, config, inputs: [] }]));
  }

  it('is refused with the cause', async () => {
    await assert.rejects(readSnippet('{ "mcpServers": {} }'), /no server in that text/);
    await assert.rejects(readSnippet('{ "a": { "command": "x" }'), /Close brace expected/);
    await assert.rejects(readSnippet('curl a | sh'), /takes a shell/);
    await assert.rejects(readSnippet('x'.repeat(100_001)), /too long/);
  });
});

describe('the current folder in a pasted command', () => {
  it('becomes the workspace folder', async () => {
    const [{ config }] = await readSnippet('x --project "$(pwd)" -v $PWD:/work');
    assert.deepEqual(config.args, ['--project', '${workspaceFolder}', '-v', '${workspaceFolder}:/work']);
  });
});

describe('secrets in a new entry', () => {
  it('leave a program, and all else stays', () => {
    const kept = {
      MODE: 'demo',
      MAX_TOKENS: '4000',
      KEY_FILE: '/etc/k',
      AUTH_URL: URL,
      SET: '${DEMO_TOKEN}',
      PATH: '/bin',
    };
    const args = [
      '--api-key',
      'one-1',
      '--token=two-2',
      '-e',
      'PASSWORD=three-3',
      '--header',
      'Authorization: Bearer four-4',
      'postgres://u:five-5@h/d',
      '--port',
      '80',
      URL,
    ];
    assert.deepEqual(liftSecrets({ command: 'x', args, env: { ...kept, GITHUB_TOKEN: 'six-6' } }), {
      config: {
        command: 'x',
        args: [
          '--api-key',
          '${input:api-key}',
          '--token=${input:token}',
          '-e',
          'PASSWORD=${input:PASSWORD}',
          '--header',
          'Authorization: Bearer ${input:Authorization}',
          'postgres://u:${input:password}@h/d',
          '--port',
          '80',
          URL,
        ],
        env: { ...kept, GITHUB_TOKEN: '${input:GITHUB_TOKEN}' },
      },
      secrets: {
        'api-key': 'one-1',
        token: 'two-2',
        PASSWORD: 'three-3',
        Authorization: 'four-4',
        password: 'five-5',
        GITHUB_TOKEN: 'six-6',
      },
    });
  });

  it('leave an address, each under an id of its own', () => {
    const { config, secrets } = liftSecrets({
      url: `${URL}?team=a&key=one-1`,
      headers: { key: 'two-2' },
      oauth: { clientId: 'id', clientSecret: 'three-3' },
    });
    assert.deepEqual(config, {
      url: `${URL}?team=a&key=\${input:key}`,
      headers: { key: '${input:key-2}' },
      oauth: { clientId: 'id', clientSecret: '${input:clientSecret}' },
    });
    assert.deepEqual(secrets, { key: 'one-1', 'key-2': 'two-2', clientSecret: 'three-3' });
  });

  it('leave a whole command line, and JSON within a value', () => {
    const { config, secrets } = liftSecrets({
      command: 'env A_TOKEN=one-1 npx x --api-key "two-2" -H "Authorization: Bearer three-333"',
      args: ['{"apiKey":"four-4","mode":"demo"}'],
      env: { HEADERS: '{"Authorization": "Bearer five-5", "Version": "2022-06-28"}' },
    });
    assert.doesNotMatch(JSON.stringify(config), /one-1|two-2|three-3|four-4|five-5/);
    assert.deepEqual(Object.values(secrets), ['one-1', 'two-2', 'three-333', 'four-4', 'five-5']);
    assert.match(JSON.stringify(config), /npx x --api-key.*demo.*2022-06-28/);
  });

  it('are asked for where any value has a blank to fill in', () => {
    assert.deepEqual(liftSecrets({ url: 'https://example.test/<YOUR_KEY>/mcp' }).secrets, { YOUR_KEY: undefined });
    const { config } = liftSecrets({ command: 'x', args: ['--ref=<project-ref>', '<b>'] });
    assert.deepEqual(config.args, ['--ref=${input:project-ref}', '<b>']);
  });

  it('are asked for where a README has a placeholder', () => {
    for (const placeholder of ['<YOUR_TOKEN>', 'your-api-key', 'API_KEY_HERE', 'ghp_xxxxxxxx', 'sk-...']) {
      assert.deepEqual(
        liftSecrets({ command: 'x', env: { TOKEN: placeholder } }).secrets,
        { TOKEN: undefined },
        placeholder,
      );
    }
  });
});

describe('editing a config file', () => {
  const portable = PROJECT_FILES['.mcp.json'];
  const draft = { name: 'new', config: { command: 'x' }, inputs: [] };
  const lines = (...text) => text.join('\r\n');
  const before = lines(
    '{',
    '\t// ours',
    '\t"mcpServers": {',
    '\t\t"old": {"url":"${BASE}/mcp"} // keep',
    '\t}',
    '}',
    '',
  );

  it('adds lines in its style, and leaves the rest byte for byte', () => {
    assert.equal(
      withServer(before, portable, draft),
      lines(
        '{',
        '\t// ours',
        '\t"mcpServers": {',
        '\t\t"old": {"url":"${BASE}/mcp"}, // keep',
        '\t\t"new": {',
        '\t\t\t"command": "x"',
        '\t\t}',
        '\t}',
        '}',
        '',
      ),
    );
  });

  it('removes what it added without a trace', () => {
    assert.equal(withRemoved(withServer(before, portable, draft), ['mcpServers', 'new']), before);
  });

  it('starts an empty file, and follows the key that a file has', () => {
    assert.equal(
      withServer('// later', portable, draft),
      `// later\n${JSON.stringify({ mcpServers: { new: draft.config } }, null, 2)}\n`,
    );
    assert.deepEqual(parseJsonc(withServer('{"servers":{}}', portable, draft)), { servers: { new: draft.config } });
  });

  it('never touches a file that does not parse, nor an entry that is there', () => {
    assert.throws(() => withServer(before.replace(/}\s*$/, ''), portable, draft), /Close brace expected/);
    assert.throws(() => withServer('{ "mcpServers": [] }', portable, draft), /must be an object/);
    assert.throws(() => withServer(before, portable, { ...draft, name: 'old' }), /there already/);
  });

  it("writes what each file's other readers need", () => {
    const config = { url: URL, headers: { A: '${input:t}' }, timeout: 90 };
    const written = (layout) => parseJsonc(withServer('', layout, { ...draft, config }));
    assert.deepEqual(written(SETTINGS), { 'patchbay.mcpServers': { new: config } });
    assert.deepEqual(written(PROJECT_FILES['.vscode/mcp.json']), {
      servers: { new: { type: 'http', ...config, timeout: 90_000 } },
      inputs: [{ type: 'promptString', id: 't', description: 't for new', password: true }],
    });
  });

  it('adds deny rules beside those that are there', () => {
    const text = withDenials('{ "patchbay.permissions": { "allow": ["a"], "deny": ["b",] } }', ['b', 'c']);
    assert.deepEqual(parseJsonc(text), { 'patchbay.permissions': { allow: ['a'], deny: ['b', 'c'] } });
  });

  it('keeps every comment and other entry, however the file is laid out', () => {
    const gap = fc.constantFrom('', ' ', '\n  ', '\r\n\t', ' /* note, } */ ', ' // note, }\n');
    const members = fc.array(fc.tuple(gap, gap), { maxLength: 3 });
    const notes = (text) => text.split('note').length;
    fc.assert(
      fc.property(members, gap, fc.boolean(), fc.nat(3), (gaps, last, hasComma, victim) => {
        const body = gaps.map(([lead, trail], index) => `${lead}"k${index}": [1]${trail}`).join(',');
        const text = `{${body}${hasComma && body ? ',' : ''}${last}}`;
        const { [`k${victim}`]: _removed, ...rest } = parseJsonc(text);
        const [added, removed] = [withAdded(text, ['z'], { a: 1 }), withRemoved(text, [`k${victim}`])];
        assert.deepEqual([parseJsonc(added), parseJsonc(removed)], [{ ...parseJsonc(text), z: { a: 1 } }, rest]);
        assert.deepEqual([notes(added), notes(removed)], [notes(text), notes(text)]);
      }),
      { numRuns: 2000 },
    );
  });
});
