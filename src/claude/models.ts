import type { ModelInfo } from '@anthropic-ai/sdk/resources/models';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Model {
  id: string;
  contextTokens: number;
  outputTokens: number;
  adaptiveThinking: boolean;
  deferredTools: boolean;
  efforts: readonly Effort[];
  /** Dollars a million tokens. */
  price?: { input: number; output: number; cacheRead: number };
}

const CURRENT = { contextTokens: 1_000_000, outputTokens: 128_000, adaptiveThinking: true, deferredTools: true };
const OLDER = { contextTokens: 200_000, outputTokens: 64_000, adaptiveThinking: false, deferredTools: true };
const UNKNOWN = { contextTokens: 128_000, outputTokens: 8_192, adaptiveThinking: false, deferredTools: true };

const costing = (input: number, output: number, cacheRead = input / 10) => ({ price: { input, output, cacheRead } });

/** What the Models API does not say, and a stand-in for endpoints without it. The first match counts. */
const KNOWN: [id: RegExp, facts: Omit<Model, 'id' | 'efforts'>][] = [
  [/opus-5-[56]/, { ...CURRENT, ...costing(4, 20, 0.2) }],
  [/opus-(5(?!-\d\b)|4-[678])/, { ...CURRENT, ...costing(5, 25) }],
  [/opus-4-5/, { ...OLDER, ...costing(5, 25) }],
  [/sonnet-5-5/, { ...CURRENT, ...costing(2, 10, 0.1) }],
  [/sonnet-5-6/, { ...CURRENT, ...costing(2, 10) }],
  [/sonnet-5(?!-\d\b)/, { ...CURRENT, ...costing(2, 10), deferredTools: false }],
  [/sonnet-4-6/, { ...CURRENT, ...costing(3, 15) }],
  [/fable-5-2/, { ...CURRENT, ...costing(8, 40, 0.2) }],
  [/fable-5-1/, { ...CURRENT, ...costing(10, 50, 0.25) }],
  [/fable-5(?!-\d\b)/, { ...CURRENT, ...costing(10, 50) }],
  [/haiku-5-5/, { ...CURRENT, ...costing(0.1, 0.5) }],
  [/haiku-4-5/, { ...OLDER, ...costing(1, 5) }],
  [/claude-[a-z]+-[5-9]/, CURRENT],
];

/** What the endpoint says of a model, completed from the table. Gateways may answer with any part missing. */
export function describeModel(id: string, info?: Partial<ModelInfo>): Model {
  const known = KNOWN.find(([pattern]) => pattern.test(id))?.[1] ?? UNKNOWN;
  const effort = info?.capabilities?.effort;
  const usual = known.adaptiveThinking ? EFFORTS.slice(0, 3) : [];
  return {
    ...known,
    id,
    efforts: effort ? EFFORTS.filter((level) => effort[level]?.supported) : usual,
    contextTokens: info?.max_input_tokens ?? known.contextTokens,
    outputTokens: info?.max_tokens ?? known.outputTokens,
    adaptiveThinking: info?.capabilities?.thinking?.types?.adaptive?.supported ?? known.adaptiveThinking,
  };
}

/** The highest level that the model has, up to the one that is wanted. */
export function effortFor({ efforts }: Model, wanted: Effort): Effort | undefined {
  return efforts.findLast((level) => EFFORTS.indexOf(level) <= EFFORTS.indexOf(wanted));
}

/** The Models API does not say. Earlier models have other versions of it, and get ours spelled out. */
export function hasComputerToolset({ id }: Model): boolean {
  return /claude-[a-z]+-(5-[1-9]|[6-9])\b/.test(id);
}
