import assert from 'node:assert/strict';
import { contentPolicy, declaredNetwork, describeNetwork } from '../../src/apps/network.ts';

const directives = (csp) => contentPolicy(declaredNetwork(csp)).split('; ');

describe('the network that an app declares', () => {
  it('is none by default', () => {
    for (const csp of [undefined, null, 'all', {}, { connectDomains: [], resourceDomains: ['data:', 'blob:'] }])
      assert.deepEqual(declaredNetwork(csp), {});
    assert.doesNotMatch(contentPolicy({}), /\*|http|ws|'self'/);
    for (const name of ['default-src', 'frame-src', 'base-uri', 'form-action'])
      assert.ok(directives({}).includes(`${name} 'none'`));
  });

  it('opens each address for its own use alone', () => {
    const csp = { connectDomains: ['wss://a.test:8443'], resourceDomains: ['*.b.test'], frameDomains: ['c.test/x/'] };
    const naming = (address) => directives(csp).flatMap((line) => (line.includes(address) ? line.split(' ')[0] : []));
    assert.deepEqual(naming(' wss://a.test:8443'), ['connect-src']);
    assert.deepEqual(naming(' https://*.b.test'), ['script-src', 'style-src', 'img-src', 'font-src', 'media-src']);
    assert.deepEqual(naming(' https://c.test/x/'), ['frame-src']);
    assert.match(describeNetwork(declaredNetwork(csp)), /c\.test\/x\/: embed pages, which can reach any address/);
  });

  it('is refused if it is too wide, or could change the policy or the page', () => {
    const wide = ['*', 'https:', 'https://*', 'https://*.com', "'self'", 'file:///', 'vscode-webview://a', '', 7, {}];
    const breaking = ['; form-action *', ' *', ',b.test', '"><script>', '\n*', '/&#59;'].map((end) => `a.test${end}`);
    for (const source of [...wide, ...breaking, `${'a'.repeat(1e6)}.test`])
      assert.throws(() => declaredNetwork({ connectDomains: [source] }), /which is not an address/);
    const many = Array.from({ length: 33 }, (_, i) => `${i}.test`);
    assert.throws(() => declaredNetwork({ resourceDomains: many }), /over 32 addresses/);
  });
});
