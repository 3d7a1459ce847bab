import assert from 'node:assert/strict';
import fc from 'fast-check';
import { CONFIG_KEYS, launchKey, optionsOf, parseConfig, tryParseConfig } from '../../src/mcp/config.ts';
import { ConfigError } from '../../src/config/error.ts';
import { describeEntry, filesNamedBy } from '../../src/mcp/config/describe.ts';
import { PROJECT_FILES, serversInFile, SETTINGS } from '../../src/mcp/config/files.ts';
import { findingsIn } from '../../src/mcp/config/findings.ts';
import { liftSecrets } from '../../src/mcp/config/lift-secrets.ts';
import { ownerOf } from '../../src/mcp/config/owner.ts';
import { resolveConfig } from '../../src/mcp/config/resolve.ts';
import { readSnippet } from '../../src/mcp/config/snippet.ts';
import { expand, VariableError } from '../../src/config/variables.ts';
import { scratchFolder } from '../support/scratch.js';

const RUNS = { seed: 20270102, numRuns: 1000 };
const MCP_JSON = PROJECT_FILES['.mcp.json'];
const folder = scratchFolder();
const scope = { folder, workspaceFolder: folder, env: { HOME: folder, A: 'a' }, input: async () => 'x', remember() {} };

const PIECES = String.raw`x A é 😀 $ { } ${'${'} env: input: file: :- % ~ / \ .. * " ' < > = @ : ? & | # - --token sk- Bearer`;
const piece = fc.constantFrom(...PIECES.split(' '), ' ', '\n', '\0', '${A}', '__proto__', 'https://example.test/');
const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
const texts = fc.dictionary(text, text, { maxKeys: 3 });
const list = fc.array(text, { maxLength: 4 });
const OTHER_KEYS = 'transport httpUrl auth dev inputs env_vars env_http_headers enabled scopes constructor __proto__';
const key = fc.constantFrom(...CONFIG_KEYS, ...OTHER_KEYS.split(' '));
const junk = fc.dictionary(key, fc.oneof(text, list, texts, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 2 });
const program = fc.record(
  { command: text, args: list, env: texts, cwd: text, watch: list },
  { requiredKeys: ['command'] },
);
const address = fc.record({ url: text.map((rest) => `https://${rest}example.test`), headers: texts });
const foundBefore = fc.constantFrom({ url: 'https://%@example.test' }, { command: 'x', env: { TOKEN: '$${A}' } });
const sound = fc.oneof({ arbitrary: program, weight: 20 }, { arbitrary: address, weight: 20 }, foundBefore);
const entry = fc.oneof(
  sound,
  fc.jsonValue({ maxDepth: 2 }),
  fc.tuple(sound, junk).map(([a, b]) => ({ ...a, ...b })),
);

const isExplained = (error) => error instanceof ConfigError || error instanceof VariableError;

describe('any entry', () => {
  it('can be shown, and resolves or is refused with a cause', () =>
    fc.assert(
      fc.asyncProperty(entry, async (value) => {
        const server = { name: 'a', scope: 'workspace', folder, value };
        for (const show of [launchKey, optionsOf, ownerOf, describeEntry, filesNamedBy]) assert.ok(show(server, scope));
        await resolveConfig(value, scope).catch((error) => assert.ok(isExplained(error), error));
      }),
      RUNS,
    ));

  it('reads the same once it is in our own spelling', () =>
    fc.assert(
      fc.property(entry.map(tryParseConfig).filter(Boolean), (config) =>
        assert.equal(launchKey({ value: parseConfig(config) }), launchKey({ value: config })),
      ),
      RUNS,
    ));

  it('gives a server the same values once its secrets are moved out', () =>
    fc.assert(
      fc.asyncProperty(sound.map(tryParseConfig).filter(Boolean), async (config) => {
        const lifted = liftSecrets(config);
        fc.pre(!Object.values(lifted.secrets).includes(undefined));
        const input = async (id) => lifted.secrets[id] ?? 'x';
        const [before, after] = await Promise.allSettled([
          expand(config, scope),
          expand(lifted.config, { ...scope, input }),
        ]);
        if (before.status === 'fulfilled') assert.deepEqual(after, before);
      }),
      RUNS,
    ));

  it('leaves its neighbour as it is', () =>
    fc.assert(
      fc.property(text, entry, (name, value) => {
        const file = JSON.stringify({ mcpServers: { [name]: value, good: { command: 'node' } } });
        assert.deepEqual(serversInFile(file, MCP_JSON).at(-1).value, { command: 'node' });
      }),
      RUNS,
    ));
});

describe('any text', () => {
  const damaged = fc.tuple(entry, fc.nat(), fc.nat(3), text).map(([value, position, cut, added]) => {
    const whole = JSON.stringify({ 'patchbay.mcpServers': { a: value } }, null, 1);
    const at = position % whole.length;
    return whole.slice(0, at) + added + whole.slice(at + cut);
  });

  it('has its findings within it', () =>
    fc.assert(
      fc.property(damaged, fc.constantFrom(MCP_JSON, SETTINGS), (file, layout) => {
        for (const { span, message } of findingsIn(file, layout)) assert.ok(message && span.offset <= file.length);
      }),
      RUNS,
    ));

  it('is taken by Add Server, or refused in words', () =>
    fc.assert(
      fc.asyncProperty(
        fc.oneof(
          damaged,
          text,
          text.map((rest) => `claude mcp add ${rest}`),
        ),
        (pasted) =>
          readSnippet(pasted).then(
            (drafts) => assert.ok(drafts.every(({ config }) => parseConfig(config))),
            (error) => assert.ok(!(error instanceof TypeError) && error.message.endsWith('.'), error),
          ),
      ),
      RUNS,
    ));
});
