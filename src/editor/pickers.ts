import * as vscode from 'vscode';
import type { Catalogue } from '../tools/catalogue';

const MOST_FOUND = 30;

/** Text from outside must not turn into icons. */
export const literal = (text: string) => text.replaceAll('$(', '\\$(');

interface Search<Item extends vscode.QuickPickItem> {
  title: string;
  placeholder: string;
  find(query: string): Promise<Item[]>;
  onButton?(event: vscode.QuickPickItemButtonEvent<Item>): unknown;
}

/** A picker whose items come from a search of our own, rather than from matching their labels. */
export function pickBySearch<Item extends vscode.QuickPickItem>(search: Search<Item>): Promise<Item | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  let listed: Promise<void>;
  async function list(query: string) {
    picker.busy = true;
    const items = await search.find(query);
    if (picker.value !== query) return;
    picker.items = items.map((item) => ({ ...item, alwaysShow: true }));
    picker.busy = false;
  }
  Object.assign(picker, { title: search.title, placeholder: search.placeholder });
  picker.onDidChangeValue((query) => (listed = list(query)));
  picker.onDidTriggerItemButton((event) => {
    picker.hide();
    search.onButton?.(event);
  });
  picker.show();
  listed = list('');
  return new Promise<Item | undefined>((resolve) => {
    // Enter may come before the list has caught up with the typing.
    picker.onDidAccept(() => resolve(picker.busy ? listed.then(() => picker.items[0]) : picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

/** Ranks tools as Claude's own search does. Gives a name in the catalogue. */
export async function pickTool(catalogue: Catalogue): Promise<string | undefined> {
  const picked = await pickBySearch({
    title: 'Search Tools',
    placeholder: 'What should the tool do?',
    async find(query) {
      const found = query.trim() ? await catalogue.search(query, MOST_FOUND) : catalogue.entries.slice(0, MOST_FOUND);
      return found.map(({ name, tool }) => ({
        name,
        label: literal(tool.name),
        description: literal(tool.server ?? ''),
        detail: literal(tool.description.split('\n')[0]!),
      }));
    },
  });
  return picked?.name;
}
