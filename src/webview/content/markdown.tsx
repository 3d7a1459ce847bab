import MarkdownIt from 'markdown-it';
import { h, type ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { CodeBlock } from './code';
import { FileLink, isWebAddress, WebLink } from './links';
import { fileInCode, fileReference } from './references';

const parser = new MarkdownIt({ html: false, linkify: true });
// Otherwise `README.md` would be a site in Moldova.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

type Token = ReturnType<typeof parser.parse>[number];

/** Builds elements from the parser's tokens, never from HTML, so markup in the text stays text. */
export function Markdown({ text, arriving = false }: { text: string; arriving?: boolean }) {
  const blocks = useMemo(() => splitIntoBlocks(text), [text]);
  return (
    <div class="markdown">
      {blocks.map((block, i) => (
        <Block key={i} {...block} arriving={arriving && i === blocks.length - 1} />
      ))}
    </div>
  );
}

/** A block is built again only when its `source` changes, so a long reply streams as cheaply as a short one. */
function Block({ tokens, source, arriving }: { tokens: Token[]; source: string; arriving: boolean }) {
  return useMemo(() => <>{build(tokens, arriving)}</>, [source, arriving]);
}

function splitIntoBlocks(text: string): { tokens: Token[]; source: string }[] {
  const lines = text.split(/\r\n?|\n/);
  const found: Parameters<typeof parser.parse>[1] = {};
  const tokens = parser.parse(text, found);
  // A link's definition may come after its use.
  const definitions = Object.keys(found.references ?? {}).length;
  const starts = tokens.flatMap(({ level, nesting }, i) => (level === 0 && nesting >= 0 ? i : []));
  return starts.map((start, i) => ({
    tokens: tokens.slice(start, starts[i + 1]),
    source: `${definitions} ${lines.slice(...tokens[start]!.map!).join('\n')}`,
  }));
}

function build(tokens: Token[], arriving: boolean): ComponentChildren[] {
  const open: { token?: Token; children: ComponentChildren[] }[] = [{ children: [] }];
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token, children: [] });
    else {
      const closed = token.nesting === -1 ? open.pop() : undefined;
      const isInLink = open.some((outer) => outer.token?.tag === 'a');
      open.at(-1)!.children.push(closed ? container(closed.token!, closed.children) : leaf(token, arriving, isInLink));
    }
  }
  return open[0]!.children;
}

function container(token: Token, children: ComponentChildren[]): ComponentChildren {
  const attribute = (name: string) => token.attrGet(name)?.toString();
  if (token.hidden) return children;
  switch (token.tag) {
    case 'a':
      return link(attribute('href')!, children);
    case 'table':
      return <table tabIndex={0}>{children}</table>;
    case 'ol':
      return <ol start={Number(attribute('start') ?? 1)}>{children}</ol>;
    default:
      return h(token.tag, { style: attribute('style') }, children);
  }
}

function link(address: string, children: ComponentChildren): ComponentChildren {
  if (isWebAddress(address)) return <WebLink url={address}>{children}</WebLink>;
  const reference = fileReference(parser.normalizeLinkText(address));
  return reference ? <FileLink reference={reference}>{children}</FileLink> : children;
}

function leaf(token: Token, arriving: boolean, isInLink: boolean): ComponentChildren {
  const { type, content } = token;
  switch (type) {
    case 'inline':
      return build(token.children!, arriving);
    case 'fence':
    case 'code_block':
      return <CodeBlock code={content.replace(/\n$/, '')} language={token.info.split(/\s/)[0]!} arriving={arriving} />;
    case 'code_inline': {
      const reference = !isInLink && fileInCode(content);
      const code = <code>{content}</code>;
      return reference ? <FileLink reference={reference}>{code}</FileLink> : code;
    }
    // Merely showing an image would contact its host, so it becomes a link that shows its address.
    case 'image':
      return [content, ' (image: ', <WebLink url={String(token.attrGet('src'))} />, ')'];
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return h(token.tag, null);
    default:
      return content;
  }
}
