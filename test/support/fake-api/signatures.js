// A signature covers a thinking block's text, everything before the block, and the thinking block before it.
import { hash, isThinking, promptParts } from './prompt.js';
import { demand } from './refusal.js';

const fieldOf = (block) => (block.type === 'thinking' ? 'signature' : 'data');
const seal = (...parts) => [...parts, hash('seal', ...parts)].join('.');

function visitThinking(body, visit) {
  let prefix = '';
  let previous = 'first';
  for (const { block, text, path } of promptParts(body)) {
    if (isThinking(block)) {
      visit(block, { prefix, previous, path });
      previous = hash(block[fieldOf(block)]);
    } else if (block.type !== 'text' || block.text.trim()) prefix = hash(prefix, text);
  }
}

/** Signs the thinking blocks of a reply to `body`. */
export function sign(body, content) {
  visitThinking(
    { ...body, messages: [...body.messages, { role: 'assistant', content }] },
    (block, { prefix, previous }) => {
      if (content.includes(block)) block[fieldOf(block)] = seal(hash(block.thinking ?? ''), prefix, previous);
    },
  );
}

export function checkSignatures(body) {
  const dropsStale = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
  visitThinking(body, (block, { prefix, previous, path }) => {
    const signature = block[fieldOf(block)];
    const [text, signedPrefix, signedPrevious] = signature.split('.');
    const invalid = `${path}: Invalid \`signature\` in \`thinking\` block`;
    demand(signature === seal(text, signedPrefix, signedPrevious), invalid);
    demand(
      text === hash(block.thinking ?? ''),
      `${path}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified.`,
    );
    const bound = signedPrefix === prefix && (previous === 'first' || signedPrevious === previous);
    demand(
      bound || dropsStale,
      `${invalid}. The block is bound to a different conversation. Remove the block, or set \`thinking.block_binding.prefix_mismatch_behavior\` to "drop_block".`,
    );
  });
}
