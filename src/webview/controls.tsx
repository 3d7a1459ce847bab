import { useSignal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { request } from './extension';

const COPIED_MS = 1500;

export function Icon({ name }: { name: string }) {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  return <span class={`codicon codicon-${name}${spin}`} aria-hidden="true" />;
}

export function IconButton({ icon, label, onClick }: { icon: string; label: string; onClick: () => unknown }) {
  return (
    <button type="button" class="quiet icon" aria-label={label} title={label} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const copied = useSignal(false);
  async function copy() {
    await request('copy', { text });
    copied.value = true;
    setTimeout(() => (copied.value = false), COPIED_MS);
  }
  return <IconButton icon={copied.value ? 'check' : 'copy'} label={label} onClick={copy} />;
}

interface FoldProps {
  summary: ComponentChildren;
  class?: string;
  startsOpen?: boolean;
  /** Called only while the fold is open, so a closed one costs nothing. */
  children: () => ComponentChildren;
}

export function Fold({ summary, class: className = '', startsOpen = false, children }: FoldProps) {
  const open = useSignal(startsOpen);
  return (
    <details
      class={`fold ${className}`}
      open={open.value}
      onToggle={(event) => (open.value = event.currentTarget.open)}
    >
      <summary>
        {summary}
        <Icon name={open.value ? 'chevron-down' : 'chevron-right'} />
      </summary>
      {open.value && <div class="stack">{children()}</div>}
    </details>
  );
}
