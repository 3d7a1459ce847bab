/** Disarms the named tags in quoted text, so that it cannot close the tag around it and speak as someone else. */
export function withoutTags(text: string, ...names: string[]): string {
  return text.replace(new RegExp(`<(?=/?(?:${names.join('|')})[\\s>])`, 'gi'), '&lt;');
}
