import { stem } from 'porter2';
import { isJsonObject, type Tool } from '../tools/tool';
import { unglued } from './spelling';
import { keywords, pairs } from './words';

export type Described = Pick<Tool, 'server' | 'name' | 'description' | 'inputSchema'>;

/** What a tool is about. It depends on that tool alone, so it is worked out once however the catalogue changes. */
export interface Profile {
  /** Stems, word forms and pairs of stems, one a line. A list of them would take four times the memory. */
  readonly terms: string;
  /** For each term, from 0 to 1: BM25F's saturated frequency. */
  readonly weights: Float32Array;
  /** The stems of its name. */
  readonly name: readonly string[];
}

interface Field {
  words: string[];
  weight: number;
  /** A word counts for less in a text with more keywords than this. */
  usualLength: number;
  /** Whether word forms and word order count too. */
  verbatim?: boolean;
}

const SATURATION = 1.4;
const LENGTH_PENALTY = 0.75;
const LONGEST_FIELD = 4_000;

/** The term for a word exactly as it is written, which a stem cannot be mistaken for. */
export const asWritten = (word: string) => `=${word}`;
export const wordOf = (term: string) => (term.startsWith('=') ? term.slice(1) : undefined);

export const termsOf = ({ terms }: Profile) => (terms ? terms.split('\n') : []);

const profiles = new WeakMap<Described, Profile>();

export function profileOf(tool: Described): Profile {
  if (!profiles.has(tool)) profiles.set(tool, profile(tool));
  return profiles.get(tool)!;
}

function profile(tool: Described): Profile {
  const description = read(tool.description);
  const described = new Set(description);
  const firstSentence = tool.description.trim().split(/\.\s|\n/, 1)[0]!;
  const name = keywords(tool.name.slice(0, LONGEST_FIELD)).flatMap(
    (word) => unglued(word, (part) => described.has(part)) ?? word,
  );
  const fields: Field[] = [
    { words: name, weight: 2.6, usualLength: 3, verbatim: true },
    { words: read(tool.name).filter((word) => !name.includes(word)), weight: 1.5, usualLength: 1 },
    { words: read(tool.server ?? ''), weight: 2, usualLength: 2, verbatim: true },
    { words: description, weight: 1, usualLength: 25, verbatim: true },
    { words: read(firstSentence), weight: 0.4, usualLength: 8 },
    { words: read(Object.keys(argumentsOf(tool)).join(' ')), weight: 0.5, usualLength: 6 },
    { words: read(argumentTexts(tool, 'enum')), weight: 0.3, usualLength: 6 },
    { words: read(argumentTexts(tool, 'description')), weight: 0.2, usualLength: 30 },
  ];

  const frequencies = new Map<string, number>();
  for (const { words, weight, usualLength, verbatim } of fields) {
    const stems = words.map(stem);
    const share = weight / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * words.length) / usualLength);
    for (const term of verbatim ? [...stems, ...words.map(asWritten), ...pairs(stems, ' ')] : stems) {
      frequencies.set(term, (frequencies.get(term) ?? 0) + share);
    }
  }
  return {
    terms: [...frequencies.keys()].join('\n'),
    weights: new Float32Array([...frequencies.values()].map((frequency) => frequency / (frequency + SATURATION))),
    name: name.map(stem),
  };
}

/** A tool that says "GitHub" is found by "github" and by "git". */
function read(text: string): string[] {
  return keywords(text.slice(0, LONGEST_FIELD), (whole, parts) => [...parts, whole]);
}

function argumentsOf({ inputSchema: { properties } }: Described) {
  return isJsonObject(properties) ? properties : {};
}

function argumentTexts(tool: Described, keyword: string): string {
  const values = Object.values(argumentsOf(tool)).flatMap((argument) =>
    isJsonObject(argument) ? argument[keyword] : [],
  );
  return values.filter((value) => typeof value === 'string').join(' ');
}
