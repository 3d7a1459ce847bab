import MarkdownIt from 'markdown-it';
import { useMemo } from 'preact/hooks';
import { request } from './extension';

const parser = new MarkdownIt({ html: false, linkify: true });
const { escapeHtml } = parser.utils;

parser.validateLink = (url) => /^https?:\/\//i.test(url);

// Merely showing an image would contact its host, so it becomes a link that shows its address.
parser.renderer.rules.image = (tokens, index) => {
  const token = tokens[index]!;
  const address = escapeHtml(String(token.attrGet('src')));
  return `${escapeHtml(token.content)} (image: <a href="${address}">${address}</a>)`;
};

function openLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  if (!link) return;
  event.preventDefault();
  event.stopPropagation();
  void request('openLink', { url: link.href });
}

export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => parser.render(text), [text]);
  return <div class="markdown" onClick={openLink} dangerouslySetInnerHTML={{ __html: html }} />;
}
