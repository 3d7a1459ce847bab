import type { Fix, NoticeItem, ReplyItem } from '../../protocol/items';
import type { UserSummary } from '../../protocol/updates';
import { StoredImage } from '../content/image';
import { WebLink } from '../content/links';
import { Markdown } from '../content/markdown';
import { CopyButton, Fold, Icon, IconButton } from '../controls';
import { command, request } from '../extension';
import { activity, chatId } from '../state';

const resume = () => void request('resume', {});

const FIXES: Record<Fix, Record<string, () => void>> = {
  continue: { Continue: resume },
  retry: { Retry: resume },
  'set-key': { 'Set API Key': command('setApiKey'), Retry: resume },
  'choose-model': { 'Choose Model': command('chooseModel'), Retry: resume },
  'new-chat': { 'New Chat': command('newChat') },
};

export function UserMessage({ message: { text, attachments }, index }: { message: UserSummary; index: number }) {
  const fork = (resend: boolean) => () => request('fork', { chatId: chatId.value, index, resend });
  return (
    <div class="user">
      <h2 class="unseen">You</h2>
      <div class="bubble stack">
        {text && <p>{text}</p>}
        {attachments.length > 0 && (
          <ul class="plain chips">
            {attachments.map(({ label, image }, i) => (
              <li key={i} class={image ? 'thumbnail' : 'chip'} title={label}>
                {image ? <StoredImage image={image} alt={label} /> : <span class="clipped">{label}</span>}
              </li>
            ))}
          </ul>
        )}
      </div>
      <div class="actions">
        <IconButton icon="edit" label="Edit in a fork" onClick={fork(false)} />
        <IconButton icon="refresh" label="Ask again in a fork" onClick={fork(true)} />
      </div>
    </div>
  );
}

export function Reply({ reply: { text, sources }, arriving }: { reply: ReplyItem; arriving: boolean }) {
  return (
    <div class="reply stack">
      <h2 class="unseen">Claude</h2>
      <Markdown text={text} arriving={arriving} />
      {sources && (
        <ol class="small sources" aria-label="Sources">
          {sources.map(({ title, url }, i) => (
            <li key={i}>{url ? <WebLink url={url}>{title}</WebLink> : title}</li>
          ))}
        </ol>
      )}
      <div class="actions">{!arriving && <CopyButton text={text} label="Copy reply" />}</div>
    </div>
  );
}

export function Thinking({ text, arriving }: { text: string; arriving: boolean }) {
  const summary = (
    <>
      <Icon name="lightbulb" />
      <span>Thinking</span>
      <span class="grow clipped gist">{text.slice(0, 200).replace(/[*#`]/g, '')}</span>
    </>
  );
  return (
    <Fold class="thinking muted" summary={summary}>
      {() => <Markdown text={text} arriving={arriving} />}
    </Fold>
  );
}

export function Notice({ notice: { level, text, fix }, isLast }: { notice: NoticeItem; isLast: boolean }) {
  return (
    <div class={`notice ${level}`}>
      <Icon name={level} />
      <div class="stack grow">
        <p>{text}</p>
        {fix && isLast && !activity.value.running && (
          <div class="buttons">
            {Object.entries(FIXES[fix]).map(([label, run], i) => (
              <button key={label} class={i === 0 ? 'primary' : undefined} onClick={run}>
                {label}
              </button>
            ))}
          </div>
        )}
      </div>
    </div>
  );
}
