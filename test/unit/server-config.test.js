import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchKey, optionsOf, parseConfig } from '../../src/mcp/config.ts';
import { parseServersFile, PROJECT_FILES, SETTINGS } from '../../src/mcp/config/files.ts';
import { findingsIn } from '../../src/mcp/config/findings.ts';
import { positionAt } from '../../src/config/jsonc.ts';
import { listServers } from '../../src/mcp/config/listing.ts';
import { ownerOf } from '../../src/mcp/config/owner.ts';
import { readText } from '../../src/config/read-text.ts';
import { scratchFolder } from '../support/scratch.js';

const URL = 'https://example.test/mcp';

function serversIn(bytes, unit) {
  const file = join(scratchFolder(), '.mcp.json');
  writeFileSync(file, bytes);
  const listed = listServers(parseServersFile(readText(file)), unit);
  return Object.fromEntries(listed.map(({ name, value }) => [name, parseConfig(value)]));
}

describe('a config file', () => {
  const servers = { notes: { command: 'node', args: ['café.js'] }, web: { url: URL } };
  const clean = JSON.stringify({ mcpServers: servers }, null, 2);
  const commented = clean.replace('"notes"', '// mine\n/* "old": {}, */ "notes"');
  const withCommas = (text) => text.replace(/(["}\]])\n/g, '$1,\n');

  for (const [how, text] of Object.entries({
    'a BOM': `\uFEFF${clean}`,
    CRLF: clean.replaceAll('\n', '\r\n'),
    'UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
    'big-endian UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le').swap16(),
    comments: commented,
    'trailing commas': withCommas(clean),
    'all of those': `\uFEFF${withCommas(commented).replaceAll('\n', '\r\n')}`,
    '"servers" at the top': JSON.stringify({ inputs: [], servers }),
    'no key at the top': JSON.stringify(servers),
    "VS Code's old setting": JSON.stringify({ mcp: { servers } }),
  })) {
    it(`gives the same servers with ${how}`, () => assert.deepEqual(serversIn(text), servers));
  }

  it('has no servers when it is empty', () => {
    for (const text of ['', ' \r\n', '\uFEFF', '// later\n', '{}']) assert.deepEqual(serversIn(text), {});
  });

  it('is refused with the line and column of a real error', () => {
    assert.throws(() => serversIn('{\r\n  "a": {}\r\n  "b": {}\r\n}'), /Line 3, column 3: Comma expected\./);
    assert.throws(() => serversIn(String.raw`{ "a": { "command": "C:\Demo" } }`), /each backslash of a path twice/);
    assert.throws(() => serversIn('[]'), /must hold an object/);
  });

  it('is refused, not misread, in another encoding or past the limit', () => {
    assert.throws(() => serversIn(Buffer.from(clean, 'latin1')), /not in UTF-8/);

    assert.throws(() => serversIn(' '.repeat(2 ** 20 + 1)), /larger than 1 MB/);
    assert.throws(() => serversIn(`{ "a": ${'['.repeat(500_000)}`), /nested more than 100 levels/);
    const many = Object.fromEntries(Array.from({ length: 1001 }, (_, i) => [`s${i}`, { url: URL }]));
    assert.throws(() => serversIn(JSON.stringify({ mcpServers: many })), /more than 1,000 servers/);
    assert.throws(() => parseConfig({ command: 'x'.repeat(20_000) }), /longer than 20,000 characters/);
  });

  it('may have a server with the name of a top key', () => {
    const odd = { mcp: { url: URL }, servers: { url: URL }, sandbox: { url: URL } };
    assert.deepEqual(serversIn(JSON.stringify({ mcpServers: odd })), odd);
  });

  it('has its timeouts read in the unit of its host', () => {
    const timeout = (written, unit) => serversIn(JSON.stringify({ a: { url: URL, timeout: written } }), unit).a.timeout;
    assert.deepEqual([timeout(90_000, 'milliseconds'), timeout(90, 'milliseconds'), timeout(3600)], [90, 90, 3600]);
    assert.deepEqual([timeout('90000', 'milliseconds'), timeout('45')], [90, 45]);
  });
});

describe("other hosts' spellings", () => {
  const cases = {
    serverUrl: [{ serverUrl: URL }, { url: URL }],
    'httpUrl, which wins': [
      { url: 'https://example.test/sse', httpUrl: URL },
      { url: URL, type: 'http' },
    ],
    streamableHttp: [
      { type: 'streamableHttp', url: URL },
      { url: URL, type: 'http' },
    ],
    'streamable-http': [
      { type: 'streamable-http', url: URL },
      { url: URL, type: 'http' },
    ],
    transportType: [
      { transportType: 'sse', url: URL },
      { url: URL, type: 'sse' },
    ],
    'a nested transport': [
      { transport: { type: 'sse', url: URL }, timeout: 5 },
      { url: URL, type: 'sse', timeout: 5 },
    ],
    'numbers, booleans and null': [
      { type: 'stdio', command: 'x', args: [8123, true], env: { PORT: 8123, DEBUG: false, UNSET: null } },
      { command: 'x', args: ['8123', 'true'], env: { PORT: '8123', DEBUG: 'false' } },
    ],
    'a command as a list': [
      { type: 'local', command: ['x', '-q'], args: ['y'] },
      { command: 'x', args: ['-q', 'y'] },
    ],
    "Cursor's auth": [
      { url: URL, auth: { CLIENT_ID: 'id', CLIENT_SECRET: 's', scopes: ['a'] } },
      { url: URL, oauth: { clientId: 'id', clientSecret: 's', scopes: ['a'] } },
    ],
    "Roo's watchPaths": [
      { command: 'x', watchPaths: ['a.js'] },
      { command: 'x', watch: ['a.js'] },
    ],
    "VS Code's dev.watch": [
      { command: 'x', dev: { watch: 'src/**' } },
      { command: 'x', watch: ['src/**'] },
    ],
    'scopes as text': [
      { url: URL, oauth: { scopes: 'a b' } },
      { url: URL, oauth: { scopes: ['a', 'b'] } },
    ],
    "Gemini's tool lists": [
      { command: 'x', includeTools: ['a'], excludeTools: ['b'], trust: true },
      { command: 'x', enabledTools: ['a'], disabledTools: ['b'] },
    ],
    "Codex's program": [
      { command: 'x', env_vars: ['A'], enabled: false, tool_timeout_sec: 9, disabled_tools: ['b'] },
      { command: 'x', env: { A: '${env:A:-}' }, disabled: true, timeout: 9, disabledTools: ['b'] },
    ],
    "Copilot's tools": [
      { command: 'x', tools: ['a'] },
      { command: 'x', enabledTools: ['a'] },
    ],
    "Copilot's star": [{ command: 'x', tools: ['*'] }, { command: 'x' }],
    "Codex's address": [
      { url: URL, bearer_token_env_var: 'T', http_headers: { A: 'a' }, env_http_headers: { B: 'B' }, scopes: ['s'] },
      { url: URL, headers: { Authorization: 'Bearer ${env:T}', A: 'a', B: '${env:B}' }, oauth: { scopes: ['s'] } },
    ],
  };
  for (const [name, [written, meant]] of Object.entries(cases)) {
    it(`reads ${name}`, () => assert.deepEqual(parseConfig(written), meant));
  }
});

describe('findings', () => {
  const found = (text, layout = { ...PROJECT_FILES['.mcp.json'], unit: 'seconds' }) =>
    findingsIn(text, layout).map(
      ({ span, severity, message }) => `${positionAt(text, span.offset).line + 1} ${severity} ${message}`,
    );

  it('marks each bad entry at its line, and leaves the good one alone', () => {
    const text = `{ "mcpServers": {
      "good": { "command": "x", "description": "Fine" },
      "empty": {},
      "socket": {
        "serverUrl": "ws://example.test" },
      "typo": { "command": "x",
        "arg": ["y"],
        "autoApprove": ["z"],
        "timeout": 60000 },
      "list": { "command": "x",
        "args": "-y z" },
      "both": { "command": "x", "url": "${URL}" } } }`;
    assert.deepEqual(found(text), [
      '3 error empty: The entry needs a "command" or a "url".',
      '5 error socket: "url" must be an address that starts with http:// or https://.',
      '7 warning typo: "arg" is not a key that Patchbay knows. Did you mean "args"?',
      '8 warning typo: "autoApprove" is ignored. Only your own clicks and user settings allow a tool.',
      '9 warning typo: "timeout" is in seconds here. Did you mean 60?',
      '11 error list: "args" must be a list of strings.',
      '12 error both: The entry needs a "command" or a "url", not both.',
    ]);
  });

  it("looks only at Patchbay's own setting in a settings or workspace file", () => {
    const settings = '"editor.tabSize": 2, "mcp": { "servers": { "theirs": {} } },\n"patchbay.mcpServers": { "a": {} }';
    const expected = ['2 error a: The entry needs a "command" or a "url".'];
    assert.deepEqual(found(`{ ${settings} }`, SETTINGS), expected);
    assert.deepEqual(found(`{ "folders": [], "settings": { ${settings} } }`, SETTINGS), expected);
  });

  it('marks a syntax error', () => assert.deepEqual(found('{\n"a": {\n'), ['3 error Close brace expected.']));
});

describe("an entry's identity", () => {
  const entry = (value, more) => ({
    name: 'a',
    scope: 'workspace',
    folder: '/w',
    file: '/w/.mcp.json',
    value,
    ...more,
  });
  const base = { command: 'npx', args: ['good'] };

  it('stays through changes that launch nothing new', () => {
    const tuned = { type: 'stdio', ...base, timeout: 5, disabledTools: ['x'], autoApprove: [] };
    assert.equal(launchKey(entry(tuned, { switches: { disabledTools: ['y'] } })), launchKey(entry(base)));
  });

  it('changes with anything that is launched', () => {
    const changes = [
      {},
      { args: ['other'] },
      { env: { A: '1' } },
      { envFile: '.env' },
      { cwd: 'b' },
      { env_vars: ['A'] },
    ];
    assert.equal(new Set(changes.map((change) => launchKey(entry({ ...base, ...change })))).size, changes.length);
  });

  it('has no time limit while it is debugged', () => {
    assert.equal(optionsOf({ value: { command: 'x', timeout: 5 }, isDebugged: true }).timeout, Infinity);
  });

  it('lets switches only restrict', () => {
    const switches = { disabled: false, disabledTools: ['y'] };
    const options = optionsOf(entry({ ...base, disabled: true, disabledTools: ['x'] }, { switches }));
    assert.deepEqual(options, { disabled: true, disabledTools: ['x', 'y'] });
  });

  it('shares no secret with a namesake or another destination', () => {
    const user = { scope: 'user', file: undefined };
    const owners = [
      entry(base),
      entry(base, user),
      entry(base, { name: 'b' }),
      entry(base, { file: '/other/.mcp.json' }),
      entry({ ...base, args: ['other'] }),
      entry({ url: URL }, user),
      entry({ url: 'https://other.test/mcp' }, user),
    ].map((each) => ownerOf(each).id);
    assert.equal(new Set(owners).size, owners.length);
    assert.equal(ownerOf(entry({ ...base, args: ['good@2'] }, { ...user, folder: '/x' })).id, owners[1]);
  });
});
