import * as z from 'zod/mini';

/** How the editor looks, in the terms of the MCP Apps specification. */
const look = z.object({
  theme: z.enum(['light', 'dark']),
  styles: z.object({ variables: z.record(z.string(), z.string()) }),
  containerDimensions: z.object({ width: z.number(), height: z.number() }),
});

/** What an app's tab tells the extension. All that the app itself says is inside `relay`. */
export const tabMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready'), look }),
  z.object({ type: z.literal('look'), look }),
  z.object({ type: z.literal('relay'), json: z.string() }),
  z.object({ type: z.literal('answer'), id: z.int(), accepted: z.boolean() }),
  z.object({ type: z.literal('overran'), limit: z.string() }),
  z.object({ type: z.literal('showChat') }),
]);

export type Look = z.infer<typeof look>;
export type TabMessage = z.infer<typeof tabMessage>;

/** Something that an app wants, which happens only if the user clicks. */
export interface Wish {
  kind: 'network' | 'link' | 'message';
  text: string;
}

/** What the tab shows around the app. */
export interface TabState {
  server: string;
  /** The addresses that the app may reach. */
  reach: string[];
  wish?: Wish & { id: number };
  awaitsApproval?: boolean;
  /** Why the app is not running. */
  problem?: string;
}

export type TabUpdate =
  { type: 'state'; state: TabState } | { type: 'run'; html: string } | { type: 'relay'; json: string };
