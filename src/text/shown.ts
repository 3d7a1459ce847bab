/** Quoted where a word could pass for two or for a new line, with invisible characters spelled out. */
export function shown(word: string): string {
  const quoted = /^[^\s"\p{C}]+$/u.test(word) ? word : JSON.stringify(word);
  return quoted.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (hidden) => `\\u{${hidden.codePointAt(0)!.toString(16)}}`);
}
