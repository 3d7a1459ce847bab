import { imageMeta } from 'image-meta';
import { blocksOf, isThinking, messageBlocks, referencesIn } from './prompt.js';
import { demand, demandFields } from './refusal.js';

const BASIC_BLOCKS = {
  text: 'text! citations cache_control',
  image: 'source! cache_control',
  document: 'source! title context citations cache_control',
  thinking: 'thinking! signature!',
  redacted_thinking: 'data!',
  tool_use: 'id! name! input! caller toolset_name cache_control',
  tool_result: 'tool_use_id! content is_error status toolset_name cache_control',
};
const SERVER_RESULTS = [
  'tool_search',
  'web_search',
  'web_fetch',
  'code_execution',
  'bash_code_execution',
  'text_editor_code_execution',
  'advisor',
];
const ALL_BLOCKS = {
  ...BASIC_BLOCKS,
  ...Object.fromEntries(
    SERVER_RESULTS.map((tool) => [`${tool}_tool_result`, 'tool_use_id! content! caller cache_control']),
  ),
  server_tool_use: 'id! name! input! caller cache_control',
  tool_reference: 'tool_name!',
  search_result: 'source! title! content! citations',
  compaction: 'content encrypted_content',
};
const IN_RESULTS = ['text', 'image', 'document', 'search_result', 'tool_reference'];
const ONLY_FROM = { tool_use: 'assistant', thinking: 'assistant', redacted_thinking: 'assistant', tool_result: 'user' };

export function checkMessages(body, context) {
  demand(body.messages.length > 0, 'messages: at least one message is required');
  blocksOf(body.system).forEach((block, i) => checkBlock(`system.${i}`, block, 'system', context));
  body.messages.forEach((message, i) => checkMessage(body.messages, i, context));
  const blocks = messageBlocks(body.messages);
  for (const { block, role, path } of blocks) {
    checkBlock(path, block, role, context);
    demand(block.type !== 'tool_reference', `${path}: a tool_reference belongs in a tool_result`);
    demand((ONLY_FROM[block.type] ?? role) === role, `${path}: \`${block.type}\` blocks cannot be in ${role} messages`);
    for (const name of referencesIn(block)) {
      demand(
        body.tools?.some((tool) => tool.name === name),
        `Tool reference '${name}' not found in available tools`,
        { code: 'tool_reference_unresolved' },
      );
    }
    demand(
      block.type !== 'compaction' || context.betas.some((beta) => beta.startsWith('compact-')),
      `${path}: Input tag 'compaction' found using 'type' does not match any of the expected tags`,
    );
    demand(block.type !== 'compaction' || path === 'messages.0.content.0', `${path}: misplaced`, {
      code: 'compaction_block_misplaced',
    });
    demand(
      !block.status || block.status !== 'running' || body.tools?.some(({ name }) => name === 'wait'),
      `${path}.status: needs the wait tool`,
    );
  }
  checkPairing(body, context);
  checkMedia(
    blocks.flatMap(({ block }) => [block, ...(block.type === 'tool_result' ? blocksOf(block.content) : [])]),
    context,
  );
}

function checkMessage(messages, i, { model }) {
  const { role, content } = messages[i];
  const at = `messages.${i}`;
  demandFields(at, messages[i], 'role! content!');
  demand(['user', 'assistant', 'system'].includes(role), `${at}.role: Input should be 'user' or 'assistant'`);
  demand(content.length > 0, `${at}: ${role} messages must have non-empty content`);
  demand(
    role !== 'assistant' || !isThinking(blocksOf(content).at(-1)),
    `${at}: The final block in an assistant message cannot be \`thinking\``,
  );
  if (role !== 'system') return;
  demand(model.systemMessages, `${at}: role 'system' is not supported on this model`);
  demand(messages[i - 1]?.role === 'user', `${at}: role 'system' must follow a 'user' message`);
  demand(
    (messages[i + 1]?.role ?? 'assistant') === 'assistant',
    `${at}: role 'system' must precede an 'assistant' message or end the array`,
  );
}

function checkBlock(path, block, role, context) {
  const fields = (context.plain ? BASIC_BLOCKS : ALL_BLOCKS)[block.type];
  demand(fields, `${path}: Input tag '${block.type}' found using 'type' does not match any of the expected tags`);
  demandFields(path, block, `type! ${fields}`);
  if (block.type === 'text') {
    demand(block.text.trim(), `${path}: text content blocks must contain non-whitespace text`);
    demand(role === 'assistant' || !block.citations?.length, `${path}: citations are not allowed on user text`);
  }
  demand(
    block.type !== 'document' || role === 'user',
    `${path}: document blocks are not allowed in assistant messages`,
  );
  if (block.type === 'tool_use') {
    demand(/^[a-zA-Z0-9_-]+$/.test(block.id), `${path}.tool_use.id: String should match pattern`);
    demand(
      typeof block.input === 'object' && !Array.isArray(block.input),
      `${path}.tool_use.input: Input should be an object`,
    );
  }
  for (const [, encrypted] of JSON.stringify(role === 'assistant' ? block : {}).matchAll(
    /"encrypted_(?:content|index)":"([^"]*)"/g,
  )) {
    demand(context.issued.has(encrypted), `${path}: encrypted content was altered`);
  }
  if (block.type !== 'tool_result') return;

  const inner = block.content === '' ? [] : blocksOf(block.content);
  inner.forEach((each, i) => {
    demand(
      IN_RESULTS.includes(each.type),
      `${path}.content.${i}: Input tag '${each.type}' found using 'type' does not match any of the expected tags`,
    );
    demand(!each.cache_control, `${path}: cache_control may not be specified within \`tool_result.content\``);
    checkBlock(`${path}.content.${i}`, each, role, context);
  });
  for (const alone of ['tool_reference', 'search_result']) {
    const count = inner.filter(({ type }) => type === alone).length;
    demand(
      count === 0 || count === inner.length,
      `${path}: Tool definitions/code execution functions cannot be mixed with other content`,
    );
  }
  if (!block.is_error) return;
  demand(inner.length > 0, `${path}: content cannot be empty if \`is_error\` is true`);
  demand(
    inner.every(({ type }) => type === 'text'),
    `${path}: all content must be type \`text\` if \`is_error\` is true`,
  );
  demand(!block.status, `${path}: status excludes is_error`);
}

/** Consecutive messages of one role count as one. */
function turnsOf(messages) {
  const turns = [];
  for (const { role, content } of messages) {
    if (turns.at(-1)?.role === role) turns.at(-1).blocks.push(...blocksOf(content));
    else turns.push({ role, blocks: [...blocksOf(content)] });
  }
  return turns;
}

function checkPairing(body, { model }) {
  const turns = turnsOf(body.messages);
  const seen = new Set();
  const onServer = new Map();
  let calls = [];
  for (const { role, blocks } of [...turns, { role: 'end', blocks: [] }]) {
    const results = blocks.filter(({ type }) => type === 'tool_result');
    const answered = results.map(({ tool_use_id: id }) => id);
    for (const id of answered) {
      demand(
        calls.some((call) => call.id === id),
        `unexpected \`tool_use_id\` found in \`tool_result\` blocks: ${id}`,
      );
      demand(
        answered.indexOf(id) === answered.lastIndexOf(id),
        `each tool_use must have a single result. Found multiple \`tool_result\` blocks with id: ${id}`,
      );
    }
    for (const call of calls) {
      const result = blocks.slice(0, results.length).find(({ tool_use_id: id }) => id === call.id);
      demand(result, `\`tool_use\` ids were found without \`tool_result\` blocks immediately after: ${call.id}.`);
      demand(
        (result.toolset_name ?? null) === (call.toolset_name ?? null),
        `the result of ${call.id} must echo its toolset_name`,
      );
      if (!call.caller?.type.startsWith('code_execution') || onServer.size === 0) continue;
      demand(
        blocksOf(result.content).every(({ type }) => type === 'text'),
        'results for code execution must be text',
      );
    }
    for (const { id, name } of role === 'user' ? onServer.values() : []) {
      demand(
        results.length === blocks.length,
        `\`${name}\` tool use with id \`${id}\` was found without a corresponding \`${name}_tool_result\` block`,
      );
    }
    calls = blocks.filter(({ type }) => type === 'tool_use');
    for (const block of blocks) {
      if (block.type.endsWith('tool_use')) demand(!seen.has(block.id), '`tool_use` ids must be unique');
      seen.add(block.id);
      if (block.type === 'server_tool_use') onServer.set(block.id, block);
      else onServer.delete(block.tool_use_id);
    }
  }
  for (const { id, name } of onServer.values()) {
    demand(
      body.tools?.some((tool) => name.endsWith(tool.name)),
      `\`${name}\` tool use with id \`${id}\` needs its tool`,
    );
  }
  const fromCode = turns.at(-2)?.blocks.some(({ caller }) => caller?.type.startsWith('code_execution'));
  demand(
    !(fromCode && onServer.size > 0) || body.container,
    'container_id is required when there are pending tool uses generated by code execution with tools.',
  );
  const { role, blocks } = turns.at(-1);
  const resumes = onServer.size > 0 || /_tool_result$|^compaction$/.test(blocks.at(-1).type);
  demand(
    role !== 'assistant' || resumes || model.prefill,
    'This model does not support assistant message prefill. The conversation must end with a user message.',
  );
}

function checkMedia(blocks, { model }) {
  const media = blocks.filter(({ type }) => type === 'image' || type === 'document');
  const most = model.context > 200_000 ? 600 : 100;
  demand(media.length <= most, `too many images and documents: ${media.length} > ${most}`);
  const longestSide = media.filter(({ type }) => type === 'image').length > 20 ? 2000 : 8000;
  for (const { type, source } of media) {
    demand(source.data, type === 'image' ? 'image cannot be empty' : 'document content cannot be empty');
    if (type !== 'image') continue;
    demand(
      /^image\/(jpeg|png|gif|webp)$/.test(source.media_type),
      `image.source.media_type: ${source.media_type} is not supported`,
    );
    demand(source.data.length <= 10_000_000, 'image exceeds 10 MB maximum');
    const image = readImage(source.data);
    demand(image, 'Could not process image', { code: 'media_processing_failed' });
    demand(
      `image/${image.type.replace('jpg', 'jpeg')}` === source.media_type,
      `The image was specified using the ${source.media_type} media type, but does not appear to be a valid one`,
    );
    demand(Math.max(image.width, image.height) <= longestSide, `image dimensions exceed ${longestSide} pixels`, {
      code: 'image_dimensions_too_large',
    });
  }
}

function readImage(base64) {
  try {
    return imageMeta(Buffer.from(base64, 'base64'));
  } catch {
    return undefined;
  }
}
