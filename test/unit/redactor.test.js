import assert from 'node:assert/strict';
import { looksSecret } from '../../src/config/secrets.ts';
import { Redactor } from '../../src/text/redactor.ts';
import { rewriteFor } from '../../src/tools/builtin/files/text-commands.ts';

describe('masking', () => {
  const redactor = new Redactor();
  for (const secret of ['postgres', 'Password', 'made-up"key', 'averylongpassphrase']) redactor.remember(secret);

  it('covers a secret as it is and as JSON spells it', () => {
    assert.equal(redactor.mask('made-up"key made-up\\"key averylongpassphrase'), '[secret] [secret] [secret]');
  });

  it('leaves a development password in code, but not in an address', () => {
    assert.equal(redactor.mask('image: postgres:16, user.Password'), 'image: postgres:16, user.Password');
    assert.equal(redactor.mask('postgres://postgres:postgres@db'), 'postgres://postgres:[secret]@db');
  });

  it('takes no name of a file for a secret', () => {
    assert.equal(looksSecret('GOOGLE_APPLICATION_CREDENTIALS', 'credentials.json'), false);
  });

  it('never ends up in a file in place of the value', () => {
    const rewrite = rewriteFor({ command: 'create', file_text: 'KEY=[secret]\nMODE=new\n' });
    assert.throws(() => rewrite('KEY=made-up-key\n'), /hidden from you/);
  });
});
