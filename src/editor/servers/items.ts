import { hostname } from 'node:os';
import * as vscode from 'vscode';
import { optionsOf, tryParseConfig } from '../../mcp/config';
import type { Server } from '../../mcp/server';
import { clip } from '../../text/clip';
import { count, estimateTokens } from '../../text/count';
import { labelOf } from '../places';
import { gistOf } from './gist';
import { inputsOf, isLocal, type Row } from './roster';
import { problemOf, STATES } from './states';

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
const LONGEST_TOOLTIP = 1_000;

/** A line of the Servers view. */
export interface Item extends vscode.TreeItem {
  row: Row;
  /** The tool that its checkbox switches. Without one, that is the server. */
  tool?: string;
  children?(): Item[];
}

/** The view remembers by id what is folded, and a new problem should show at once. */
export const itemId = (row: Row): string => `${row.id} ${problemOf(row) ? 'problem' : ''}`;

export function serverItem(row: Row): Item {
  const { entry, state, server } = row;
  const { icon, color, meaning } = STATES[state];
  const problem = problemOf(row);
  const tools = server?.tools ?? [];
  const cost = tools.length > 0 && tokens(tools);
  const config = tryParseConfig(entry.value);
  const isRemote = config !== undefined && 'url' in config;
  const machine = vscode.env.remoteName && `${isRemote ? 'from' : 'on'} ${hostname()}`;
  const when = optionsOf(entry).alwaysLoad ? 'in every request' : 'if Claude loads them all';
  const flags = [
    state,
    server && 'listed',
    server && isLocal(entry) && 'local',
    isRemote && (server?.signedIn ? 'signed-in' : 'signed-out'),
    inputsOf(entry).length > 0 && 'secrets',
  ];
  const hasChildren = problem !== undefined || (server !== undefined && groups(row, server).length > 0);
  return {
    row,
    id: itemId(row),
    label: entry.name,
    description: [entry.isDebugged ? 'debugging' : state, cost, labelOf(entry), machine].filter(Boolean).join(' · '),
    tooltip: [
      `${entry.name}: ${state}`,
      row.reason ?? meaning,
      cost && `${count(tools.length, 'tool')}, ${cost} ${when}`,
      `Defined in: ${labelOf(entry)}`,
      machine && `${isRemote ? 'Reached' : 'Runs'} ${machine}`,
    ]
      .filter(Boolean)
      .join('\n'),
    iconPath: new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined),
    contextValue: `server|${flags.filter(Boolean).join('|')}|`,
    checkboxState: checkbox(state !== 'disabled', entry.name),
    collapsibleState: problem ? Expanded : hasChildren ? Collapsed : None,
  };
}

export function serverChildren(row: Row): Item[] {
  return [...problemItems(row), ...(row.server ? groups(row, row.server) : [])];
}

function problemItems(row: Row): Item[] {
  const { text, fix } = problemOf(row) ?? {};
  if (!text || !fix) return [];
  const link = (label: string, command: string): Item => ({
    row,
    label,
    iconPath: new vscode.ThemeIcon('arrow-right'),
    command: { title: label, command, arguments: [row.id] },
  });
  return [
    ...gistOf(text).map((label) => ({ row, label, tooltip: text })),
    link(fix.label, fix.command),
    ...(row.state === 'failed'
      ? [link('Show Log', 'patchbay.showServerLog'), link('Edit Entry', 'patchbay.editServer')]
      : []),
  ];
}

function groups(row: Row, { listedTools, resources, templates, prompts }: Server): Item[] {
  const group = <T>(
    label: string,
    icon: string,
    members: readonly T[],
    toItem: (member: T) => Omit<Item, 'row'>,
  ): Item[] =>
    members.length === 0
      ? []
      : [
          {
            row,
            id: `${row.id} ${label}`,
            label,
            description: String(members.length),
            iconPath: new vscode.ThemeIcon(icon),
            collapsibleState: Collapsed,
            children: () => members.map((member) => ({ row, ...toItem(member) })),
          },
        ];
  const tooltip = ({ description }: { description?: unknown }) =>
    typeof description === 'string' ? clip(description, LONGEST_TOOLTIP) : undefined;
  return [
    ...group('Tools', 'tools', listedTools, (tool) => ({ ...toolItem(row, tool), tooltip: tooltip(tool) })),
    ...group('Resources', 'files', [...resources, ...templates], (resource) => ({
      label: resource.name,
      description: 'uri' in resource ? resource.uri : resource.uriTemplate,
      tooltip: tooltip(resource),
    })),
    ...group('Prompts', 'comment', prompts, (prompt) => ({
      label: prompt.name,
      description: prompt.arguments?.map(({ name }) => name).join(', '),
      tooltip: tooltip(prompt),
    })),
  ];
}

function toolItem({ id, entry }: Row, tool: Server['listedTools'][number]): Omit<Item, 'row'> {
  const { name } = tool;
  const { disabledTools, enabledTools } = optionsOf({ ...entry, switches: {} });
  if (disabledTools?.includes(name) || enabledTools?.includes(name) === false) {
    return { label: name, description: 'off in the entry', iconPath: new vscode.ThemeIcon('circle-slash') };
  }
  return {
    id: `${id} tool ${name}`,
    label: name,
    tool: name,
    contextValue: 'tool',
    description: tokens([tool]),
    checkboxState: checkbox(!entry.switches?.disabledTools?.includes(name), name),
  };
}

function checkbox(isOn: boolean, name: string): vscode.TreeItem['checkboxState'] {
  return { state: isOn ? Checked : Unchecked, tooltip: `Turn ${name} ${isOn ? 'off' : 'on'}` };
}

function tokens(tools: readonly { name: string; description?: string; inputSchema: unknown }[]): string {
  const definitions = tools.map(({ name, description, inputSchema }) => [name, description, inputSchema]);
  return `~${count(estimateTokens(JSON.stringify(definitions)), 'token')}`;
}
