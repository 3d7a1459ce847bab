/** Something wrong with an entry itself, which only an edit can mend. */
export class ConfigError extends Error {
  constructor(
    message: string,
    readonly key?: string,
  ) {
    super(message);
  }
}
