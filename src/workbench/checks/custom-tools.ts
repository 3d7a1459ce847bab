import { findNodeAtLocation, getNodeValue, parseTree, type Node } from 'jsonc-parser';
import { ConfigError } from '../../config/error';
import { parseEntry } from '../../custom-tools/entry';
import { describeError } from '../../text/errors';
import type { Finding, Mark } from './finding';
import { checkTools, type Checked } from './tools';

export const CUSTOM_TOOLS = 'patchbay.customTools';

/** What is wrong with the custom tools in a settings or workspace file. The editor marks faults of syntax itself. */
export async function markCustomTools(text: string): Promise<Mark[]> {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const list =
    root && (findNodeAtLocation(root, [CUSTOM_TOOLS]) ?? findNodeAtLocation(root, ['settings', CUSTOM_TOOLS]));
  if (list?.type !== 'array') return [];
  const marks: Mark[] = [];
  const valid: { node: Node; tool: Checked }[] = [];
  for (const node of list.children!) {
    try {
      const tool = parseEntry(structuredClone(getNodeValue(node))).definition;
      if (valid.some((earlier) => earlier.tool.name === tool.name))
        throw new ConfigError(`An earlier tool has the name ${tool.name}.`, 'name');
      valid.push({ node, tool });
    } catch (error) {
      const key = (error instanceof ConfigError && error.key) || 'name';
      marks.push(place(node, { check: 'invalid', message: describeError(error), path: [key] }));
    }
  }
  const findings = await checkTools(valid.map(({ tool }) => tool));
  return [...marks, ...valid.flatMap(({ node }, i) => findings[i]!.map((finding) => place(node, finding)))];
}

/** At the key that a finding is about, else the nearest key above it, else the entry's first character. */
function place(entry: Node, { path, ...finding }: Finding): Mark {
  const node = path.map((_, depth) => findNodeAtLocation(entry, path.slice(0, depth + 1))).findLast(Boolean);
  const marked = node?.parent?.type === 'property' ? node.parent.children![0] : node;
  return { ...finding, span: { offset: (marked ?? entry).offset, length: marked?.length ?? 1 } };
}
