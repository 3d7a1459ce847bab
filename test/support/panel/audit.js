// Checks how a state of the panel looks in each of the editor's default themes.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import axe from 'axe-core';
import { REPOSITORY } from '../editor/profile.js';
import { frameOf } from './index.js';

const THEMES = {
  light: 'Light Modern',
  contrast: 'Default High Contrast',
  'contrast-light': 'Default High Contrast Light',
  dark: 'Dark Modern',
};

export async function useTheme(editor, theme) {
  await editor.setSettings({ 'workbench.colorTheme': theme });
  await editor.panel.locator(`body[data-vscode-theme-id="${theme}"]`).waitFor();
}

/** What the editor gives a webview in each theme. Putting that back is much quicker than changing the theme. */
export async function recordThemes(editor) {
  const recorded = [];
  for (const [name, theme] of Object.entries(THEMES)) {
    await useTheme(editor, theme);
    const given = await editor.panel
      .locator('body')
      .evaluate(({ className, parentElement }) => ({ className, variables: parentElement.style.cssText }));
    recorded.push({ name, ...given });
  }
  return recorded;
}

/** Saves .cache/screenshots/panel/NAME-THEME.png, and fails on a serious finding of axe or on sideways overflow. */
export async function audit(panel, { name, themes, surface }) {
  const frame = await frameOf(panel);
  if (!(await frame.evaluate(() => 'axe' in window))) await frame.evaluate(axe.source);
  const findings = [];
  for (const theme of themes) {
    const found = await frame.evaluate(inspect, { ...theme, surface });
    findings.push(...found.map((finding) => `${theme.name}: ${finding}`));
    const path = join(REPOSITORY, '.cache', 'screenshots', 'panel', `${name}-${theme.name}.png`);
    await panel.locator('body').screenshot({ path });
  }
  assert.ok(findings.length === 0, findings.join('\n'));
}

async function inspect({ className, variables, surface }) {
  // The page is transparent, and axe cannot see the editor's colour behind it.
  const background = `var(--vscode-${surface}-background, var(--vscode-editor-background))`;
  document.documentElement.style.cssText = `${variables}; background: ${background}`;
  document.body.className = className;
  const { violations } = await window.axe.run({ resultTypes: ['violations'], preload: false });
  const overflowing = [...document.querySelectorAll('body, main, footer, aside, .cards')].filter(
    ({ scrollWidth, clientWidth }) => scrollWidth > clientWidth,
  );
  return [
    ...violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`)),
    ...overflowing.map(({ localName }) => `${localName} overflows sideways`),
  ];
}
