import { useSignal } from '@preact/signals';
import { request } from './extension';
import { Icon } from './icon';
import { activity, setup } from './state';

/** The key code of any key pressed while an input method composes a word. */
const COMPOSING = 229;

export function Composer() {
  const draft = useSignal('');
  const sending = useSignal(false);

  async function send() {
    const text = draft.value;
    if (!text.trim() || sending.value) return;
    sending.value = true;
    if (await request('send', { text })) draft.value = draft.value.replace(text, '');
    sending.value = false;
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === COMPOSING) return;
    event.preventDefault();
    void send();
  }

  return (
    <div class="composer">
      <textarea
        aria-label="Message"
        placeholder="Ask Claude"
        value={draft}
        onInput={(event) => (draft.value = event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="buttons">
        <span class="muted">
          {setup.value?.model}
          {setup.value?.key === 'environment' && ' · key from ANTHROPIC_API_KEY'}
        </span>
        {activity.value.running && <button onClick={() => request('stop', {})}>Stop</button>}
        <button class="primary" aria-label="Send" title="Send" disabled={!draft.value.trim()} onClick={send}>
          <Icon name="send" />
        </button>
      </div>
    </div>
  );
}
