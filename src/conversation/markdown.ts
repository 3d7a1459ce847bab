import type { Item, StoredContent } from '../protocol/items';

/** A transcript as a Markdown document. */
export function toMarkdown(title: string, items: readonly Item[]): string {
  const sections = items.map((item, i) =>
    items[i - 1]?.kind === 'user' && item.kind !== 'user' ? `## Claude\n\n${render(item)}` : render(item),
  );
  return `# ${title}\n\n${sections.join('\n\n')}\n`;
}

function render(item: Item): string {
  switch (item.kind) {
    case 'user':
      return ['## You', ...(item.attachments ?? []).map(({ label }) => `Attached: ${label}`), item.text].join('\n\n');
    case 'text':
      return [
        item.text,
        ...(item.sources ?? []).map(({ title, url }) => `- Source: ${title}${url ? ` <${url}>` : ''}`),
      ].join('\n');
    case 'thinking':
    case 'notice':
      return item.text.replace(/^/gm, '> ');
    case 'call': {
      const heading = `**${item.server ? `${item.server}/` : ''}${item.tool}** (${item.state})`;
      return [
        heading,
        fenced(JSON.stringify(item.input ?? {}, null, 2), 'json'),
        ...(item.result ?? []).map(renderResult),
      ].join('\n\n');
    }
  }
}

const renderResult = (block: StoredContent) => (block.type === 'text' ? fenced(block.text) : `[${block.mediaType}]`);

/** The fence is longer than any run of backticks inside it. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
