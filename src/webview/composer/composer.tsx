import { useSignal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon, IconButton } from '../controls';
import { command, request } from '../extension';
import { isEditorShortcut } from '../keys';
import { deliberately } from '../questions/card';
import { activity, chatId, chips, draft, failure, focusRequests, following, page, setup, toolChoice } from '../state';
import { attached, attachFiles, awaitAttachment, Chips } from './chips';
import { mentionAt } from './mention';
import { Meter } from './meter';
import { moveActive, offer, offerSettled, suggestFor, Suggestions } from './suggestions';
import { ToolsMenu } from './tools-menu';

/** The key code of any key pressed while an input method composes a word. */
const COMPOSING = 229;

export function write(text: string): void {
  draft.value = text;
  void request('draft', { chatId: chatId.value, text });
}

const hasContent = (text: string) => text.trim() !== '' || chips.value.length > 0;

const lastMessage = () => page.value.summaries.findLast((summary) => summary.kind === 'user')?.text ?? '';

export function Composer() {
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useSignal(false);
  const { running } = activity.value;
  const canSend = hasContent(draft.value);

  useLayoutEffect(() => {
    if (focusRequests.value) box.current!.focus();
  }, [focusRequests.value]);

  /** The draft is cleared only once the extension has the message, and what was typed meanwhile stays. */
  async function send() {
    if (sending.value) return;
    const [text, id] = [draft.value, chatId.value];
    sending.value = true;
    suggestFor(undefined);
    await attached;
    if (hasContent(text)) {
      following.value = true;
      failure.value = undefined;
      const isUsedUp = await request('send', { chatId: id, text, toolChoice: toolChoice.value });
      if (isUsedUp && chatId.value !== id) void request('draft', { chatId: id, text: '' });
      else if (isUsedUp) {
        write(draft.value.replace(text, ''));
        toolChoice.value = 'auto';
      }
    }
    sending.value = false;
  }

  function onInput() {
    const { value, selectionStart } = box.current!;
    write(value);
    suggestFor(mentionAt(value, selectionStart));
  }

  function replace(start: number, end: number, text: string) {
    box.current!.focus();
    box.current!.setRangeText(text, start, end, 'end');
    onInput();
  }

  /** A tool or a server is named in the text. Anything else leaves the text, and the extension takes it from there. */
  function choose(position: number) {
    const { mention, suggestions } = offer.value!;
    const { kind, name } = suggestions[position]!;
    const inText = { '#': `#${name} `, '@': kind === 'file' || kind === 'folder' ? `@${name} ` : '', '/': '' };
    replace(mention.start, mention.end, inText[mention.trigger]);
    if (kind === 'command') void request('choose', { kind, name });
    else if (mention.trigger !== '#') awaitAttachment(request('choose', { kind, name }));
  }

  async function onEnter() {
    if (offerSettled) await offerSettled;
    const { mention, suggestions, active = 0 } = offer.value ?? {};
    const isTypedOut = mention?.trigger === '#' && mention.query === suggestions?.[active]?.name;
    if (mention && !isTypedOut) choose(active);
    else await send();
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing || event.keyCode === COMPOSING || event.shiftKey || isEditorShortcut(event)) return;
    const whileOffering = offer.value && {
      ArrowDown: () => moveActive(1),
      ArrowUp: () => moveActive(-1),
      Tab: () => choose(offer.value!.active),
      Escape: () => suggestFor(undefined),
    };
    const whileEmpty = !draft.value && { ArrowUp: () => replace(0, 0, lastMessage()) };
    const keys: Record<string, (() => unknown) | undefined> = { Enter: onEnter, ...whileEmpty, ...whileOffering };
    const act = keys[event.key];
    if (act) event.preventDefault();
    act?.();
  }

  function startMention() {
    const { value, selectionEnd: end } = box.current!;
    replace(end, end, /\S/.test(value[end - 1] ?? '') ? ' @' : '@');
  }

  return (
    <footer class="column">
      {failure.value && (
        <div class="notice error" role="alert">
          <Icon name="error" />
          <p class="grow">{failure.value}</p>
          <IconButton icon="close" label="Dismiss" onClick={() => (failure.value = undefined)} />
        </div>
      )}
      <div class="composer" onDrop={(event) => attachFiles(event, event.dataTransfer)}>
        <Suggestions onChoose={choose} />
        <Chips />
        <textarea
          ref={box}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={offer.value && 'suggestions'}
          aria-activedescendant={offer.value && `suggestion-${offer.value.active}`}
          placeholder={running ? 'Steer Claude while it works' : 'Ask Claude, or type @ / #'}
          value={draft.value}
          onInput={onInput}
          onKeyDown={onKeyDown}
          onClick={() => suggestFor(undefined)}
          onBlur={() => suggestFor(undefined)}
          onPaste={(event) => attachFiles(event, event.clipboardData)}
        />
        <div class="line toolbar">
          <IconButton icon="attach" label="Attach" onClick={startMention} />
          {setup.value && <ToolsMenu setup={setup.value} />}
          <button class="quiet small model" title="Choose model" onClick={command('chooseModel')}>
            <span class="clipped">{setup.value?.model.replace(/^claude-/, '')}</span>
            <Icon name="chevron-down" />
          </button>
          <span class="grow" />
          {(canSend || !running) && (
            <button class="primary icon" aria-label="Send" title="Send (Enter)" disabled={!canSend} onClick={send}>
              <Icon name="arrow-up" />
            </button>
          )}
          {running && (
            <button class="icon" aria-label="Stop" title="Stop" onClick={deliberately(() => void request('stop', {}))}>
              <Icon name="stop-circle" />
            </button>
          )}
        </div>
      </div>
      <div class="line toolbar">
        <button class="quiet small" title="Choose effort" onClick={command('chooseEffort')}>
          Effort: {setup.value?.effort ?? 'default'}
          <Icon name="chevron-down" />
        </button>
        <span class="grow" />
        <Meter />
      </div>
    </footer>
  );
}
