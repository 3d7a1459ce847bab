// Writes docs/images: the packaged extension in a real editor, with real servers and a scripted model.
import { join } from 'node:path';
import { Editor } from '../test/support/editor/index.js';
import { InspectorPage } from '../test/support/editor/inspector.js';
import { REPOSITORY } from '../test/support/editor/profile.js';
import { ServersView } from '../test/support/editor/servers-view.js';
import { call, say, search } from '../test/support/fake-api/index.js';
import { replace, view } from '../test/support/files.js';
import { bash, setSideBarWidth } from '../test/support/panel/index.js';
import { browserServer, everythingServer, filesystemServer, memoryServer } from '../test/support/servers.js';
import { SHOP } from '../test/support/shop.js';

const editor = new Editor();
const unthinking = (...content) => ({ content, thinking: false });

async function save(name) {
  await editor.page.mouse.move(700, 10);
  await editor.page.waitForTimeout(1_000);
  // Without the title bar, which has the test rig's counter in it.
  const clip = { x: 0, y: 30, width: 1280, height: 870 };
  await editor.page.screenshot({ path: join(REPOSITORY, 'docs', 'images', `${name}.png`), clip });
}

async function chat() {
  await setSideBarWidth(editor, 440);
  editor.api.script(
    unthinking(search('search the knowledge graph')),
    unthinking(call('memory__search_nodes', { query: 'shop pricing' })),
    unthinking(bash('npm test')),
    unthinking(view('src/cart.js')),
    unthinking(
      say('The sum in `src/cart.js:3` ignores **quantity**, so two teas cost as much as one.'),
      replace('src/cart.js', 'sum + item.cents', 'sum + item.cents * item.quantity'),
    ),
  );
  await editor.send('The build is red. Check what we noted on pricing, then fix it.');
  await editor.button('Open diff').click();
  await editor.page.locator('.monaco-diff-editor .view-line', { hasText: 'item.quantity' }).first().waitFor();
  await save('chat');
  await editor.button('Stop').click();
}

async function inspector() {
  await editor.runCommand('View: Close All Editors');
  await editor.setSettings({ 'workbench.colorTheme': 'Light Modern' });
  await setSideBarWidth(editor, 280);
  const servers = new ServersView(editor);
  await servers.open();
  await editor.page.getByRole('button', { name: 'Chat Section' }).click();
  await servers.unfold('everything', 'Tools');
  await servers.choose('get-structured-content', 'Open Inspector');
  const page = new InspectorPage(editor);
  await page.field('location').selectOption('Chicago');
  await page.run('temperature');
  await save('inspector');
}

try {
  await editor.start({
    viewport: { width: 1280, height: 900 },
    files: SHOP,
    settings: ({ home, workspace }) => ({
      'workbench.colorTheme': 'Dark Modern',
      'editor.minimap.enabled': false,
      'breadcrumbs.enabled': false,
      'patchbay.permissions': { allow: ['memory/search_nodes', 'bash(npm test *)'] },
      'patchbay.mcpServers': {
        browser: browserServer(),
        everything: everythingServer(),
        files: filesystemServer(workspace),
        memory: memoryServer(join(home, 'memory.jsonl')),
      },
    }),
  });
  await editor.panel.getByRole('list', { name: 'Servers' }).getByText('tools').nth(3).waitFor();
  await chat();
  await inspector();
} finally {
  await editor.close();
}
