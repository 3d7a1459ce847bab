import type { Chat } from '../../agent/chat';
import { App, hasApp } from '../../apps/app';
import type { ChatUpdate } from '../../protocol/updates';
import { registerCommands } from '../commands';
import type { Core, Feature } from '../feature';
import type { AppTab } from './tab';

/** With this many apps open, another waits for a click. */
const MOST_UNASKED = 3;

/** MCP Apps: each in a tab of its own, for as long as its chat is on show. */
export function apps(core: Core): Feature {
  const { context, chats, consent } = core;
  const tabs = new Map<string, AppTab>();
  let followed: Chat | undefined;

  async function open(callId: string, isAsked: boolean): Promise<void> {
    const chat = chats.current;
    const { AppTab } = await import('./tab');
    const call = chat.conversation.transcript.call(callId);
    if (!hasApp(call) || chat !== chats.current) return;
    const shown = tabs.get(callId);
    if (shown && !shown.hasFailed) return shown.panel.reveal();
    shown?.panel.dispose();
    if (!isAsked && tabs.size >= MOST_UNASKED) return;
    const column = [...tabs.values()].at(-1)?.panel.viewColumn;
    const tab = new AppTab(core, new App(chat, call, core), { column, takesFocus: isAsked });
    tabs.set(callId, tab);
    tab.panel.onDidDispose(() => tabs.delete(callId));
  }

  /** Only a call that ends before the user's eyes opens its app. One read from the log waits for a click. */
  function onUpdate(update: ChatUpdate): void {
    if (update.type !== 'item' || update.item.kind !== 'call' || !followed?.live.activity.running) return;
    if (update.item.view && !update.item.parent) void open(update.item.id, false);
  }

  function follow(): void {
    if (followed === chats.current) return;
    followed?.live.off('update', onUpdate);
    for (const tab of tabs.values()) if (tab.app.chat !== chats.current) tab.panel.dispose();
    followed = chats.current;
    followed.live.on('update', onUpdate);
  }

  chats.on('switch', follow);
  chats.on('activity', follow);
  consent.on('revoke', () => tabs.forEach((tab) => tab.checkConsent()));
  context.subscriptions.push(registerCommands({ openApp: (callId: string) => open(callId, true) }));
  return {};
}
