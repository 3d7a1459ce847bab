import * as z from 'zod/mini';
import { count } from '../text/count';
import { isJsonObject, type JsonObject } from '../tools/tool';
import type { ServerLog } from './log';

const MOST = { pages: 1_000, items: 10_000, levels: 200 };

const words = z.catch(z.optional(z.string()), undefined);
const described = { name: z.catch(z.string(), ''), title: words, description: words, mimeType: words };
const named = z.looseObject({ name: z.string(), title: words, description: words });

/** For each list: the property that holds its items, the one that identifies an item, and what is relied on in one. */
const LISTS = {
  'tools/list': { items: 'tools', key: 'name', shape: named },
  'prompts/list': {
    items: 'prompts',
    key: 'name',
    shape: z.extend(named, { arguments: z.catch(z.optional(z.array(named)), undefined) }),
  },
  'resources/list': { items: 'resources', key: 'uri', shape: z.looseObject({ ...described, uri: z.string() }) },
  'resources/templates/list': {
    items: 'resourceTemplates',
    key: 'uriTemplate',
    shape: z.looseObject({ ...described, uriTemplate: z.string() }),
  },
};

type ListMethod = keyof typeof LISTS;

export const LIST_METHODS = Object.keys(LISTS);

export function isListMethod(method: string): method is ListMethod {
  return LIST_METHODS.includes(method);
}

/** All pages of a list as one. A malformed item costs only itself, and a cursor that comes round again ends the list. */
export async function wholeList(
  method: ListMethod,
  fetchPage: (cursor: unknown) => Promise<JsonObject>,
  log: ServerLog,
): Promise<JsonObject> {
  const { items, key, shape } = LISTS[method];
  const found = new Map<unknown, JsonObject>();
  const cursors = new Set<unknown>();
  let cursor: unknown;
  while (!cursors.has(cursor) && cursors.size < MOST.pages && found.size <= MOST.items) {
    cursors.add(cursor);
    const page = await fetchPage(cursor);
    for (const raw of [page[items] ?? []].flat()) {
      const item: JsonObject | undefined = shape.safeParse(raw).data;
      if (!item) log.add(`An item of ${method} has no "${key}" and is left out.`);
      else if (nestsDeeper(item, MOST.levels))
        log.add(`${String(item[key])} is nested over ${MOST.levels} levels deep and is left out.`);
      else found.set(item[key], item);
    }
    cursor = page.nextCursor === '' ? undefined : (page.nextCursor ?? undefined);
  }
  if (!cursors.has(cursor) || found.size > MOST.items)
    log.add(`${method} has over ${count(MOST.pages, 'page')} or ${count(MOST.items, 'item')}. The rest are left out.`);
  return { [items]: [...found.values()].slice(0, MOST.items) };
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (!isJsonObject(value) && !Array.isArray(value)) return false;
  return levels === 0 || Object.values(value).some((inner) => nestsDeeper(inner, levels - 1));
}
