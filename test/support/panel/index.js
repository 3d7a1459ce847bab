// What the panel's tests, benchmark and screenshots do to it.
import { call } from '../fake-api/index.js';

export const bash = (command) => call('bash', { command });

/** The chat's editor tab, to use as `editor.panel`. */
export async function openTab(editor) {
  await editor.runCommand('Patchbay: Open Chat in Editor');
  const tab = editor.page
    .frameLocator('iframe.webview[src*="extensionId=patchbay.patchbay"]:not([src*="purpose=webviewView"])')
    .frameLocator('#active-frame');
  await tab.getByRole('textbox', { name: 'Message', exact: true }).waitFor();
  return tab;
}

export async function setSideBarWidth({ page }, width) {
  const box = await page.locator('.part.sidebar').boundingBox();
  const y = box.y + 15;
  await page.mouse.move(box.x + box.width, y);
  await page.mouse.down();
  await page.mouse.move(box.x + width, y, { steps: 4 });
  await page.mouse.up();
}

/** Sends a message, and waits for the end of a turn in which the model gives these replies. */
export async function converse(editor, text, ...replies) {
  const requests = editor.api.requests.length + replies.length;
  editor.api.script(...replies);
  await editor.send(text);
  await editor.until(() => editor.api.requests[requests - 1]?.answeredAt);
  await editor.panel.getByRole('status').getByText('Claude has finished.').waitFor();
}

/** The line of the last call whose line has this text. A click opens it. */
export const callLine = (editor, text) => editor.panel.locator('.call > summary').filter({ hasText: text }).last();

/** The entry of the editor's open picker that has this text. */
export const pickerRow = ({ page }, text) =>
  page.locator('.quick-input-list .monaco-list-row').filter({ hasText: text }).first();

export async function openFile(editor, name) {
  await editor.runCommand('Go to File...');
  await editor.page.locator('.quick-input-box input').fill(name);
  await pickerRow(editor, name).click();
  await editor.page.locator(`.editor-instance .monaco-editor.focused[data-uri$="${name}"]`).waitFor();
}

export function paste(editor, name, type, bytes) {
  return editor.composer.evaluate(
    (box, file) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([Uint8Array.from(file.bytes)], file.name, { type: file.type }));
      box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    },
    { name, type, bytes: [...bytes] },
  );
}

export const draftIs = (editor, text) => editor.until(async () => (await editor.composer.inputValue()) === text);

/** All of the last request's messages, as text to search. */
export const sent = (editor) => JSON.stringify(editor.api.last.messages);

export async function frameOf(panel) {
  const body = await panel.locator('body').elementHandle();
  return body.ownerFrame();
}
