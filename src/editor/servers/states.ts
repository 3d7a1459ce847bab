import type { Problem } from '../../protocol/updates';
import type { Row, RowState } from './roster';

interface Look {
  icon: string;
  color?: string;
  /** Said where the server gives no reason of its own. */
  meaning?: string;
  /** Only states that wait for the user have one. */
  fix?: { label: string; command: string };
}

const ERROR = 'list.errorForeground';
const WARNING = 'list.warningForeground';

export const STATES: Record<RowState, Look> = {
  starting: { icon: 'loading~spin' },
  restarting: { icon: 'sync~spin' },
  running: { icon: 'circle-filled', color: 'testing.iconPassed' },
  idle: { icon: 'circle-outline', meaning: 'Its tools are known. It starts when one is called.' },
  disabled: { icon: 'circle-slash', color: 'disabledForeground' },
  overridden: { icon: 'circle-slash', color: 'disabledForeground', meaning: 'Another entry with this name counts.' },
  failed: { icon: 'error', color: ERROR, fix: { label: 'Restart', command: 'patchbay.restartServer' } },
  invalid: { icon: 'error', color: ERROR, fix: { label: 'Edit Entry', command: 'patchbay.editServer' } },
  'needs secret': { icon: 'key', color: WARNING, fix: { label: 'Enter Secrets', command: 'patchbay.startServer' } },
  'needs sign-in': { icon: 'account', color: WARNING, fix: { label: 'Sign In', command: 'patchbay.signInToServer' } },
  'needs consent': {
    icon: 'shield',
    color: WARNING,
    meaning: 'This workspace defines it. It starts once you agree to what it runs.',
    fix: { label: 'Review', command: 'patchbay.reviewServer' },
  },
  'needs trust': {
    icon: 'workspace-untrusted',
    color: WARNING,
    meaning: 'This workspace defines it, and is not trusted.',
    fix: { label: 'Manage Trust', command: 'workbench.trust.manage' },
  },
};

const HEADLINES: Partial<Record<RowState, string>> = {
  invalid: 'cannot start',

  'needs secret': 'needs a secret',
  'needs trust': 'is not started',
};

/** What is wrong with a server and the command that mends it, if it waits for the user. */
export function problemOf({ id, entry, state, reason }: Row): Problem | undefined {
  const { fix, meaning = '' } = STATES[state];
  return (
    fix && {
      subject: `${entry.name} ${HEADLINES[state] ?? state}`,
      text: reason ?? meaning,
      fix: { ...fix, args: [id] },
    }
  );
}
