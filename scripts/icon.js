// Draws media/icon.png, the extension's icon, from the activity bar's SVG.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

const SIZE = 256;
const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage({ viewport: { width: SIZE, height: SIZE } });
await page.setContent(`
  <style>
    body { margin: 0 }
    div { box-sizing: border-box; height: 100vh; padding: 15%; border-radius: 22%; background: #1c2433; color: #f2f4f8 }
    path, circle:not(:nth-of-type(2)) { stroke: #ffa645 }
  </style>
  <div>${readFileSync('media/patchbay.svg', 'utf8')}</div>`);
await page.screenshot({ path: 'media/icon.png', omitBackground: true });
await browser.close();
