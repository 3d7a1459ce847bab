import { BUILTIN, displayName, type ChatScope, type Effect, type JsonObject } from '../tools/tool';
import { guardFile, permitFile } from './file-access';
import { alwaysAsks, permission, restriction, type Circumstances, type Finding } from './findings';
import { Grants, type HeldGrant } from './grants';
import { isInAny, realPath } from './paths';
import { matchesCall, parseRules, type Rule, type RuleLists } from './rules';
import { permitTool, type KnownTool } from './tool-access';
import { verdictOn, type Verdict } from './verdict';

export type { Verdict } from './verdict';

/** A call that is ready to run. */
export interface Proposal extends KnownTool {
  input: JsonObject;
  effects: readonly Effect[];
  chat: ChatScope;
}

/** What the policy needs to know of the window. Each is asked anew for every decision. */
export interface Workspace {
  readonly home: string;
  folders(): readonly string[];
  isTrusted(): boolean;
  rules(): RuleLists;
  governingFiles(): readonly string[];
  tools(): readonly KnownTool[];
}

/** Decides every call. Deny beats ask beats allow, and a call with any effect asks unless something allows it. */
export class Policy {
  constructor(
    private readonly workspace: Workspace,
    private readonly storage: string,
  ) {}

  async judge(proposal: Proposal): Promise<Verdict> {
    const { tool, input, effects, chat } = proposal;
    const grants = new Grants(this.storage, chat.folder);
    const now = this.#circumstances(grants.list());
    const isBuiltin = tool.provider.scope === BUILTIN.scope;
    // Whichever built-in runs a command, the rules on `bash` are about it.
    const names = isBuiltin && effects.some(({ kind }) => kind === 'run') ? [tool.name, 'bash'] : [displayName(tool)];
    const isAboutTool = (rule: Rule) => names.some((name) => matchesCall(rule, name, input));

    const byName = tool.provider.scope === 'workspace' ? undefined : permission(now, isAboutTool);
    const asTool = () => byName ?? permitTool(proposal, this.workspace.tools(), now);
    const judgeEffect = async (effect: Effect): Promise<(Finding | undefined)[]> => {
      if (effect.kind === 'call-out') return [asTool()];
      const distrust = isBuiltin && !now.isTrusted && effect.kind !== 'read' ? alwaysAsks(UNTRUSTED) : undefined;
      if (effect.kind !== 'run')
        return [guardFile(effect, now), distrust, isBuiltin ? (byName ?? permitFile(effect, now)) : asTool()];
      const { guards, permits } = (await import('./shell/command-access')).judgeCommand(effect, now, byName);
      return [...guards, distrust, ...(isBuiltin ? permits : [asTool()])];
    };

    const findings = [
      // A restriction also holds under the name that Claude knows a server's tool by.
      restriction(
        now.rules,
        (rule) =>
          isAboutTool(rule) || (rule.text.includes('__') && matchesCall(rule, `${tool.server}__${tool.name}`, input)),
      ),
      effects.length > 0 ? brokenRestriction(now) : undefined,
      ...(await Promise.all(effects.map(judgeEffect))).flat(),
    ];
    return verdictOn(
      findings.filter((finding) => finding !== undefined),
      grants,
    );
  }

  /** For search results and automatic context. `allowedFolder` is one that the user has just let a call read. */
  mayReadUnasked(path: string, allowedFolder?: string): boolean {
    const now = this.#circumstances([]);
    const access = { kind: 'read', path } as const;
    if (guardFile(access, now)) return false;
    if (allowedFolder !== undefined && isInAny([allowedFolder], realPath(path))) return true;
    return !brokenRestriction(now) && permitFile(access, now).action === 'allow';
  }

  /** What the user's clicks allow in this chat, its workspace's grants included. */
  grantsIn(chat: ChatScope): HeldGrant[] {
    return new Grants(this.storage, chat.folder).list();
  }

  #circumstances(grants: HeldGrant[]): Circumstances {
    const { workspace, storage } = this;
    let governingFiles: string[] | undefined;
    return {
      home: workspace.home,
      folders: workspace.folders(),
      isTrusted: workspace.isTrusted(),
      rules: parseRules(workspace.rules()),
      governingFiles: () => (governingFiles ??= [storage, ...workspace.governingFiles()]),
      grants,
    };
  }
}

const UNTRUSTED = 'Edits and commands always ask in a workspace that is not trusted';

/** Nobody can tell what a malformed ask or deny rule was meant to stop. */
function brokenRestriction({ rules }: Circumstances): Finding | undefined {
  const broken = rules.malformed.find(({ action }) => action !== 'allow');
  return broken && alwaysAsks(`Everything asks until the ${broken.action} rule ${broken.text} is mended`);
}
