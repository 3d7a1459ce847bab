import type { Fix, Item, NoticeItem } from '../protocol/items';
import { CallCard } from './call';
import { request } from './extension';
import { Icon } from './icon';
import { Markdown } from './markdown';
import { activity, items, streaming } from './state';

const FIXES: Record<Fix, { label: string; run: () => unknown }[]> = {
  continue: [{ label: 'Continue', run: () => request('resume', {}) }],
  retry: [{ label: 'Retry', run: () => request('resume', {}) }],
  'set-key': [
    { label: 'Set API Key', run: () => request('command', { name: 'setApiKey' }) },
    { label: 'Retry', run: () => request('resume', {}) },
  ],
  'choose-model': [
    { label: 'Open Settings', run: () => request('command', { name: 'openSettings' }) },
    { label: 'Retry', run: () => request('resume', {}) },
  ],
  'new-chat': [{ label: 'New Chat', run: () => request('command', { name: 'newChat' }) }],
};

export function Transcript() {
  const all = [...items.value, ...streaming.value];
  return (
    <>
      {all.map((item, index) => (
        <Row key={index} item={item} isLast={index === all.length - 1} />
      ))}
    </>
  );
}

function Row({ item, isLast }: { item: Item; isLast: boolean }) {
  switch (item.kind) {
    case 'user':
      return <div class="user">{item.text}</div>;
    case 'text':
      return <Markdown text={item.text} />;
    case 'thinking':
      return (
        <details class="thinking" open>
          <summary>Thinking</summary>
          <Markdown text={item.text} />
        </details>
      );
    case 'call':
      return <CallCard call={item} />;
    case 'notice':
      return <Notice notice={item} isLast={isLast} />;
  }
}

function Notice({ notice: { level, text, fix }, isLast }: { notice: NoticeItem; isLast: boolean }) {
  return (
    <div class={`notice ${level}`}>
      <p>
        <Icon name={level} /> {text}
      </p>
      {fix && isLast && !activity.value.running && (
        <div class="buttons">
          {FIXES[fix].map(({ label, run }) => (
            <button key={label} onClick={run}>
              {label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
