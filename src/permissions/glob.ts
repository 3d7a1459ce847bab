import picomatch from 'picomatch';

/** Every glob from a rule or from Claude is compiled here, since picomatch never returns from one that ends in four backslashes. */
export function globMatcher(glob: string, options: picomatch.PicomatchOptions): (path: string) => boolean {
  if (/\\{4}/.test(glob)) throw new Error('A glob cannot have four backslashes in a row.');
  const matches = picomatch(glob, options);
  return (path) => matches(path);
}
