/** Something that the author of a definition should change. */
export interface Finding {
  check: 'invalid' | 'name' | 'description' | 'parameters' | 'example' | 'size' | 'alike';
  message: string;
  /** The key that it is about, from the top of the definition. */
  path: (string | number)[];
}

/** A finding, and where it stands in a file. */
export interface Mark extends Pick<Finding, 'check' | 'message'> {
  span: { offset: number; length: number };
}
