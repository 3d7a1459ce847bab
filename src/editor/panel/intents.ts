import * as vscode from 'vscode';
import type { Chat } from '../../agent/chat';
import type { Intent, IntentHandlers } from '../../protocol/intents';
import type { Core } from '../feature';
import { pickTool } from '../pickers';
import { saveSetting, userSetting } from '../settings';
import { restore, type Attachments } from './attachments';
import type { Connection } from './connection';
import { insertAtCursor, openFile } from './editors';
import { problemsOf } from './setup';
import type { Suggestions } from './suggestions';
import { pageBefore } from './summaries';

export interface Parts {
  attachments: Attachments;
  suggestions: Suggestions;
  connection: Connection;
}

const run = (name: string, ...args: unknown[]) => vscode.commands.executeCommand(`patchbay.${name}`, ...args);

/** What each of the panel's intents does. */
export function intentHandlers(core: Core, parts: Parts): Omit<IntentHandlers, 'ready' | 'draft'> {
  const { chats, features } = core;
  const { attachments, suggestions, connection } = parts;

  function onShow(chatId: string): Chat {
    if (chats.current.conversation.id !== chatId) throw new Error('Another chat is on show now.');
    return chats.current;
  }
  const itemsOf = (chatId: string) => onShow(chatId).conversation.transcript.items;

  /** A `/name` that was typed out counts as chosen. */
  async function send({ chatId, text, toolChoice }: Intent<'send'>): Promise<boolean> {
    const chat = onShow(chatId);
    const [typed = '', name] = /^\/(\S+)\s*/.exec(text) ?? [];
    const option = name ? (await suggestions.after('/')).find((candidate) => candidate.name === name) : undefined;
    if (option?.kind === 'command') {
      if (typed !== text) throw new Error(`/${name} takes no words after it.`);
      await option.choose?.();
      return true;
    }
    if (option && !(await option.choose?.())) return false;
    const words = option ? text.slice(typed.length) : text;
    await attachments.spend(chat, (attached) => chat.send(words, { attachments: attached, toolChoice }));
    return true;
  }

  async function fork({ chatId, index, resend }: Intent<'fork'>): Promise<void> {
    const message = itemsOf(chatId)[index];
    if (message?.kind !== 'user') return;
    const attached = (message.attachments ?? []).map((stored) => restore(stored, chats.current.conversation.blobs));
    const title = await chats.title(chatId);
    onShow(chatId);
    chats.fork(message.n);
    chats.rename(chats.current.conversation.id, `${title.replace(/ \(fork\)$/, '')} (fork)`);
    if (resend)
      return chats.current.send(message.text, { attachments: attached, toolChoice: message.noTools && 'none' });
    for (const attachment of attached) attachments.add(attachment, 'attach');
    await run('openChat', message.text);
  }

  return {
    send,
    fork,
    stop: () => chats.current.stop(),
    resume: () => chats.current.resume(),
    answer: ({ questionId, answer }) => chats.current.live.answer(questionId, answer),
    showChat: ({ id }) => chats.show(id),

    earlier: ({ chatId, before }) => pageBefore(itemsOf(chatId), before),
    details({ chatId, index }) {
      const call = itemsOf(chatId)[index];
      if (call?.kind !== 'call') throw new Error('There is no such call.');
      return { input: call.input, preview: call.preview, result: call.result };
    },
    blob: ({ hash }) => chats.current.conversation.blobs.get(hash)?.toString('base64'),

    suggest: ({ trigger, query }) => suggestions.matching(trigger, query),
    choose: ({ kind, name }) => suggestions.choose(kind, name),
    paste({ name, type, base64 }) {
      const content = [{ type, data: Buffer.from(base64, 'base64') }];
      attachments.add({ label: name, content }, type === 'image' ? 'file-media' : 'file-pdf');
    },
    detach: ({ id }) => attachments.remove([id]),
    pickTool: () => pickTool(core.catalogue),

    consent: ({ id }) =>
      features
        .flatMap((feature) => feature.consents?.() ?? [])
        .find((request) => request.id === id)
        ?.give(),
    async fix({ subject }) {
      const fix = (await problemsOf(core)).find((problem) => problem.subject === subject)?.fix;
      if (fix) await vscode.commands.executeCommand(fix.command, ...(fix.args ?? []));
    },
    useModel: ({ model }) => connection.useModel(model),
    switchServerTool: ({ tool, on }) =>
      saveSetting('serverTools', { ...userSetting<object>('serverTools'), [tool]: on }),

    openLink: ({ url }) => vscode.env.openExternal(vscode.Uri.parse(url)),
    openFile: ({ path, line }) => openFile(path, line),
    copy: ({ text }) => vscode.env.clipboard.writeText(text),
    insert: ({ text }) => insertAtCursor(text),
    showDiff: ({ callId }) => run('showDiff', callId),
    openApp: ({ callId }) => run('openApp', callId),
    undoEdits: ({ turn }) => run('undoEdits', turn),
    command: ({ name }) => run(name),
  };
}
