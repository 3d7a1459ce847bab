import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { addCustomTools, useWebServers } from '../support/custom-tools.js';
import { call, search } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';

const SETTINGS = new URL('../../examples/github-issues/.vscode/settings.json', import.meta.url);
const TOKEN = 'made-up-github-token';

function gitHub(issues) {
  return ({ method, url, headers, body }, response) => {
    const answer = (status, value) => response.writeHead(status).end(JSON.stringify(value));
    if (headers.authorization !== `Bearer ${TOKEN}` || !headers['user-agent']) return answer(401, {});
    if (url.split('?')[0] !== '/repos/acme/shop/issues') return answer(404, { message: 'Not Found' });
    if (method === 'GET') return answer(200, issues);
    issues.push({ number: issues.length + 1, ...JSON.parse(body) });
    return answer(201, issues.at(-1));
  };
}

describe('the GitHub issues example', () => {
  const [startHost, serve] = [useHosts(), useWebServers()];

  for (const dialect of DIALECTS) {
    it(`is found by search, files an issue and lists it (${dialect})`, async () => {
      const issues = [];
      const { origin, requests } = await serve(gitHub(issues));
      const text = readFileSync(SETTINGS, 'utf8').replaceAll('https://api.github.com', origin);
      assert.doesNotMatch(text, /https:/);
      const host = await startHost({ dialect, rules: { allow: ['*_github_*'] } });
      addCustomTools(host, { user: JSON.parse(text)['patchbay.customTools'] }).enter('github-token', TOKEN);
      assert.deepEqual(host.library.complaints, []);

      const shop = { owner: 'acme', repo: 'shop' };
      const issue = { title: 'A "coupon" is lost', body: 'Line one\n${input:github-token}', labels: ['bug'] };
      const [, listed, missing] = await host.run(search('file a bug on github', 'open issues of a repository'), [
        call('create_github_issue', { ...shop, ...issue }),
        call('list_github_issues', { ...shop, labels: 'bug,a&b' }),
        call('list_github_issues', { ...shop, repo: 'gone' }),
      ]);
      assert.deepEqual(host.calls[0].loaded.map(({ name }) => name).toSorted(), [
        'create_github_issue',
        'list_github_issues',
      ]);
      assert.deepEqual(JSON.parse(listed.text), [{ number: 1, ...issue }]);
      assert.equal(requests[1].url, '/repos/acme/shop/issues?per_page=10&state=open&labels=bug%2Ca%26b');
      assert.deepEqual([missing.is_error, missing.text], [true, 'HTTP 404 Not Found\n{"message":"Not Found"}']);
      assert.ok(!JSON.stringify([host.items, host.api.last]).includes(TOKEN));
      host.assertEachRequestExtendsTheLast();
    });
  }
});
