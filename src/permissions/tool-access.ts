import { count } from '../text/count';
import { displayName, type Tool } from '../tools/tool';
import { granted, NO_RULE, type Circumstances, type Finding, type WiderGrant } from './findings';
import type { Definition, Grant } from './grants';

export interface KnownTool {
  readonly tool: Tool;
  /** Of the tool's definition. A grant holds for that definition only. */
  readonly fingerprint: string;
}

/** Whether a click has allowed this tool as it is now defined. `catalogue` supplies its server's other tools. */
export function permitTool(known: KnownTool, catalogue: readonly KnownTool[], { grants }: Circumstances): Finding {
  const name = displayName(known.tool);
  const provider = known.tool.provider.id;
  const isDeveloped = grants.some((grant) => grant.kind === 'developing' && grant.provider === provider);
  const given = grants.flatMap((grant) =>
    grant.kind === 'tools' && grant.provider === provider && Object.hasOwn(grant.tools, name)
      ? { grant, definition: grant.tools[name]! }
      : [],
  );
  const holding = given.find(({ definition }) => isDeveloped || definition.fingerprint === known.fingerprint);
  if (holding) return granted(holding.grant);

  const outdated = given[0]?.definition;
  return {
    action: 'ask',
    reason: outdated ? 'Its definition has changed since you allowed it' : NO_RULE,
    change: outdated && { before: outdated.text, after: definitionOf(known).text },
    remedy: grantFor(name, [known]),
    wider: serverGrants(known, catalogue, outdated !== undefined),
  };
}

function serverGrants({ tool }: KnownTool, catalogue: readonly KnownTool[], hasChanged: boolean): WiderGrant[] {
  const { server, provider } = tool;
  const all = catalogue.filter((each) => each.tool.server === server && each.tool.provider.id === provider.id);
  if (server === undefined || all.length === 0) return [];
  const wider: WiderGrant[] = [
    {
      label: 'Allow this server in this chat',
      span: 'in this chat',
      grant: grantFor(`${server}/* (${count(all.length, 'tool')})`, all),
    },
  ];
  if (tool.readOnlyHint) {
    const readOnly = all.filter((each) => each.tool.readOnlyHint);
    const names = readOnly.map((each) => each.tool.name).join(', ');
    wider.push({
      label: 'Always allow its read-only tools',
      span: 'in this workspace',
      grant: grantFor(`what ${server} calls read-only (${names})`, readOnly),
    });
  }
  if (hasChanged) {
    wider.push({
      label: 'I am developing this server',
      span: 'in this workspace',
      grant: { kind: 'developing', provider: provider.id, title: `changes to the allowed tools of ${server}` },
    });
  }
  return wider;
}

function grantFor(title: string, tools: readonly KnownTool[]): Grant {
  return {
    kind: 'tools',
    title,
    provider: tools[0]!.tool.provider.id,
    tools: Object.fromEntries(tools.map((known) => [displayName(known.tool), definitionOf(known)])),
  };
}

function definitionOf({ tool: { description, inputSchema, readOnlyHint }, fingerprint }: KnownTool): Definition {
  return { fingerprint, text: JSON.stringify({ description, inputSchema, readOnlyHint }, null, 2) };
}
