import * as vscode from 'vscode';
import { itemId, serverChildren, serverItem, type Item } from './items';
import type { Roster, Row } from './roster';

/** A server's own line holds just its row, and is drawn when the editor asks. */
const isServer = (item: Item) => item.label === undefined;

/** The lines of the Servers view. */
export class ServerTree implements vscode.TreeDataProvider<Item> {
  readonly #changed = new vscode.EventEmitter<Item[] | undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  #servers: Item[] = [];

  constructor(private readonly roster: Roster) {}

  get #rows(): Row[] {
    return this.roster.rows.toSorted((a, b) => a.entry.name.localeCompare(b.entry.name));
  }

  getTreeItem(item: Item): Item {
    return isServer(item) ? serverItem(item.row) : item;
  }

  getChildren(parent?: Item): Item[] | undefined {
    if (parent) return isServer(parent) ? serverChildren(parent.row) : parent.children?.();
    return (this.#servers = this.#rows.map((row) => ({ row })));
  }

  /** In place where it can be: while it redraws a whole tree, the editor forgets which line a click was on. */
  refresh(): void {
    const [rows, servers] = [this.#rows, this.#servers];
    const isSameList =
      rows.length === servers.length && rows.every((row, i) => itemId(row) === itemId(servers[i]!.row));
    if (isSameList) servers.forEach((server, i) => (server.row = rows[i]!));
    this.#changed.fire(isSameList ? servers : undefined);
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
