import assert from 'node:assert/strict';
import { join } from 'node:path';
import { findImportable, followingNames } from '../../src/mcp/config/import.ts';
import { writeFiles } from '../support/editor/profile.js';
import { scratchFolder } from '../support/scratch.js';

const URL = 'https://example.test/mcp';
const one = (name, entry) => ({ mcpServers: { [name]: entry } });

function importFrom(homeFiles, { folder, platform = 'linux', env = () => ({}) } = {}) {
  const home = scratchFolder();
  writeFiles(home, homeFiles);
  return findImportable({ platform, home, folder, env: env(home) });
}

describe('importing from other hosts', () => {
  it('finds the servers of each, in seconds and without approvals', async () => {
    const storage = '.config/Code/User/globalStorage';
    const { servers, problems } = await importFrom({
      '.config/Claude/claude_desktop_config.json': `\uFEFF${JSON.stringify(one('a', { command: 'x' }))}`,
      '.claude.json': {
        numStartups: 3,
        ...one('b', { type: 'http', url: URL, timeout: 5000, headersHelper: 'get-token' }),
      },
      '.cursor/mcp.json': one('c', { url: URL }),
      [`${storage}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json`]: one('d', {
        command: 'x',
        timeout: 1800,
        autoApprove: ['t'],
      }),
      [`${storage}/rooveterinaryinc.roo-cline/settings/mcp_settings.json`]: one('e', {
        command: 'x',
        alwaysAllow: ['t'],
        disabledTools: ['u'],
      }),
      '.codeium/windsurf/mcp_config.json': one('f', { serverUrl: URL }),
      '.gemini/settings.json': {
        ...one('g', { httpUrl: URL, trust: true, excludeTools: ['u'] }),
        mcp: { excluded: ['g'] },
      },
      '.codex/config.toml': '\uFEFFmodel = "m"\r\n[mcp_servers.h] # mine\r\ncommand = "x"\r\nenv = { A = "1" }\r\n',
      '.config/Code/User/mcp.json': '// mine\n{ "servers": { "i": { "command": "x", }, } }',
    });
    assert.deepEqual(problems, []);
    assert.deepEqual(
      servers.map(({ from, name, config, leftBehind }) => [from.host, name, config, ...leftBehind]),
      [
        ['Claude Desktop', 'a', { command: 'x' }],
        ['Claude Code', 'b', { url: URL, type: 'http', timeout: 5 }, 'headersHelper'],
        ['Cursor', 'c', { url: URL }],
        ['Cline', 'd', { command: 'x', timeout: 1800 }, 'autoApprove'],
        ['Roo Code', 'e', { command: 'x', disabledTools: ['u'] }, 'alwaysAllow'],
        ['Windsurf', 'f', { url: URL }],
        ['Gemini CLI', 'g', { url: URL, type: 'http', disabledTools: ['u'], disabled: true }, 'trust'],
        ['Codex', 'h', { command: 'x', env: { A: '1' } }],
        ['VS Code', 'i', { command: 'x' }],
      ],
    );
  });

  it('looks where macOS and Windows keep settings', async () => {
    const desktop = (folder) => ({ [`${folder}/Claude/claude_desktop_config.json`]: one('a', { command: 'x' }) });
    const mac = await importFrom(desktop('Library/Application Support'), { platform: 'darwin' });
    const windows = await importFrom(desktop('Roaming'), {
      platform: 'win32',
      env: (home) => ({ APPDATA: join(home, 'Roaming') }),
    });
    assert.deepEqual([mac.servers.length, windows.servers.length], [1, 1]);
  });

  it("takes this project's servers only, and keeps a workspace's apart from the user's", async () => {
    const folder = scratchFolder();
    writeFiles(folder, { '.cursor/mcp.json': one('shared', { command: 'x' }) });
    const projects = { [folder]: one('local', { command: 'x' }), '/elsewhere': one('other', { command: 'x' }) };
    const { servers } = await importFrom(
      { '.claude.json': { projects, ...one('local', { command: 'y' }) } },
      { folder },
    );
    assert.deepEqual(
      servers.map(({ name, from }) => `${name} ${from.scope}`),
      ['local user', 'local workspace', 'shared workspace'],
    );
  });

  it('keeps off a server that Gemini does not allow', async () => {
    const mcpServers = { a: { command: 'x' }, b: { command: 'x' } };
    const { servers } = await importFrom({ '.gemini/settings.json': { mcpServers, mcp: { allowed: ['a'] } } });
    assert.deepEqual(
      servers.map(({ config }) => config.disabled),
      [undefined, true],
    );
  });

  it('brings deny rules and no allow rule', async () => {
    const deny = [
      'mcp__github__delete_repo',
      'mcp__db',
      'Bash(rm:*)',
      'Bash',
      'Read(./.env)',
      'Read(*.pem)',
      'Read(//etc/**)',
      'Edit(/dist/)',
      'Write(~/.zshrc)',
      'Task(x)',
      'Bash(curl * | sh)',
    ];
    const { denials, problems } = await importFrom({
      '.claude/settings.json': { permissions: { allow: ['Bash(ls)'], deny } },
    });
    assert.deepEqual(
      denials.flatMap(({ rules }) => rules),
      [
        'github/delete_repo',
        'db/*',
        'bash(rm *)',
        'bash',
        'read(.env)',
        'read(**/*.pem)',
        'read(/etc/**)',
        'edit(dist/**)',
        'edit(~/.zshrc)',
      ],
    );
    assert.match(problems.join(), /no rule like the deny rule Task\(x\).*Bash\(curl \* \| sh\)/);
  });

  it('keeps a deny rule on a server whose name is spelled otherwise, or is taken here', () => {
    const servers = [
      { former: 'my docs', name: 'my docs' },
      { former: 'git', name: 'git-2' },
    ];
    const rules = ['my_docs/delete', 'git/*', 'gitlab/push'];
    assert.deepEqual(followingNames(rules, servers), [...rules, 'my docs/delete', 'git-2/*']);
  });

  it('names what it cannot read, and goes on', async () => {
    const { servers, problems } = await importFrom({
      '.claude.json': '{ "mcpServers": ',
      '.cursor/mcp.json': { mcpServers: { bad: {}, good: { command: 'x' } } },
      '.codex/config.toml': '[mcp_servers.a]\ntoken = hidden-value',
    });
    assert.deepEqual(
      servers.map(({ name }) => name),
      ['good'],
    );
    assert.match(problems.join('\n'), /\.claude\.json: Line 1.*\nbad in .*needs a "command".*\n.*config\.toml: Line 2/);
    assert.doesNotMatch(problems.join(), /hidden-value/);
  });
});
