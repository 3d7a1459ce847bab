import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import type { Content, ToolResult } from '../tools/tool';

const text = (value: string): Content => ({ type: 'text', text: value });

export function toToolResult({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const blocks = content.map(toContent);
  if (structuredContent !== undefined && blocks.length === 0) blocks.push(text(JSON.stringify(structuredContent)));
  if (isError)
    blocks.push(
      text(
        'The server reported this error. Retry only if it points to something you can change, or to a passing fault.',
      ),
    );
  return { content: blocks, isError };
}

function toContent(block: ContentBlock): Content {
  switch (block.type) {
    case 'text':
      return text(block.text);
    case 'image':
      return { type: 'image', data: Buffer.from(block.data, 'base64') };
    case 'resource_link':
      return text(`[Resource ${block.name}: ${block.uri}]`);
    case 'resource':
      return text('text' in block.resource ? block.resource.text : `[Binary resource: ${block.resource.uri}]`);
    default:
      return text(`[The tool returned ${block.type}, which Claude cannot take.]`);
  }
}
