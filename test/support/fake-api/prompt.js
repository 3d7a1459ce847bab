// A request taken apart the way the API reads it.
import { createHash } from 'node:crypto';

export const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
export const isThinking = ({ type }) => type === 'thinking' || type === 'redacted_thinking';
export const loadedTools = (body) => (body.tools ?? []).filter((tool) => !tool.defer_loading);

/** Every block of every message, with where it stands. */
export function messageBlocks(messages) {
  return messages.flatMap(({ role, content }, i) =>
    blocksOf(content).map((block, j) => ({ block, role, path: `messages.${i}.content.${j}` })),
  );
}

/** The names of the tools that a block refers to. */
export function referencesIn(block) {
  const inner = block.type === 'tool_result' ? blocksOf(block.content) : (block.content?.tool_references ?? []);
  return inner.filter(({ type }) => type === 'tool_reference').map(({ tool_name }) => tool_name);
}

/** JSON with sorted keys and without cache marks. */
export function canonical(value) {
  return JSON.stringify(value, (_, node) => {
    if (!node || typeof node !== 'object' || Array.isArray(node)) return node;
    const entries = Object.entries(node).filter(([key]) => key !== 'cache_control');
    return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export const hash = (...parts) => createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 24);

/** The prompt in the order that the model reads it: loaded tools, system, then messages with references expanded. */
export function promptParts(body) {
  const definition = (name) => body.tools?.find((tool) => tool.name === name);
  const part = (block, extra) => {
    const text = canonical([block, extra]);
    const isMedia = /"type":"base64"/.test(text);
    const counted = isMedia ? text.replace(/"data":"[^"]*"/g, ' '.repeat(6000)) : text;
    return { block, text, tokens: Math.ceil(counted.length / 4) };
  };
  return [
    ...[...loadedTools(body), ...blocksOf(body.system)].map((block) => part(block)),
    ...messageBlocks(body.messages).map(({ block, role, path }) => ({
      ...part(block, [role, referencesIn(block).map(definition)]),
      path,
    })),
  ];
}

export const promptTokens = (body) => promptParts(body).reduce((sum, { tokens }) => sum + tokens, 0);

/** Whether `system`, the loaded tools and the earlier messages of `after` are those of `before`, cache marks aside. */
export function extendsRequest(before, after) {
  const start = (body) => canonical([body.system, loadedTools(body), body.messages.slice(0, before.messages.length)]);
  return start(before) === start(after);
}
