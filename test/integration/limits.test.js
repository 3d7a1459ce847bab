import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { cleanEnvironment } from '../support/scratch.js';
import { fixtureServer } from '../support/servers.js';

const REFUSALS = {
  'a config file': /larger than 1 MB/,
  'nesting in a config file': /more than 100 levels/,
  'servers in a file': /more than 1,000 servers/,
  'an entry': /longer than 20,000 characters/,
  'a pasted snippet': /too long/,
  'a rule': /over 2,000 characters/,
  'a command': /too long to check/,
  'a definition': /over 200,000 characters/,
  'nesting in a schema': /over 100 levels/,
  'a file to view': /over 20 MB/,
  'an image': /over 40 megapixels/,
  'a message': /over 1,000,000 characters/,
};

describe('input far past a limit, with 192 MB of heap and a minute', () => {
  let said;
  before(async function () {
    this.timeout(90_000);
    const args = ['--max-old-space-size=192', '--import=tsx', ...fixtureServer('oversized').args];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env: cleanEnvironment(), timeout: 60_000 });
    said = JSON.parse(stdout);
  });

  for (const [what, refusal] of Object.entries(REFUSALS))
    it(`is refused in words: ${what}`, () => assert.match(said[what], refusal));
});
