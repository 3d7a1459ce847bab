/** A small real project with one failing test: the total ignores quantities. */
export const SHOP = {
  'package.json': { name: 'shop', type: 'module', scripts: { test: 'node --test' } },
  '.npmrc': 'update-notifier=false\n',
  'CHANGELOG.md': '# Changes\n',
  'index.html': `<!doctype html><title>Shop</title><h1></h1>
<script type="module">
  import { receipt } from './src/receipt.js';
  document.querySelector('h1').textContent = receipt([{ name: 'tea', cents: 300, quantity: 2 }]);
</script>
`,
  'src/cart.js': `/** What the items cost together, in cents. */
export function total(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}
`,
  'src/receipt.js': `import { total } from './cart.js';

export function receipt(items) {
  return [...items.map((item) => \`\${item.name}\`), \`Total: \${total(items)}\`].join('\\n');
}
`,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('counts each item as often as it was ordered', () => {
  assert.equal(total([{ cents: 300, quantity: 2 }]), 600);
});
`,
};
