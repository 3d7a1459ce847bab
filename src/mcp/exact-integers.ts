import { visit, type JSONPath } from 'jsonc-parser';

/** In an answer, which may be one of a batch or hold a task's result. */
const IN_DATA = /^(\d+\/)?(result\/){1,2}structuredContent(\/|$)/;

/** JSON in which integers too large for a double are strings, where parsing would have rounded them. */
export function quoteLargeIntegers(json: string, within: (path: JSONPath) => boolean = () => true): string {
  if (!/\d{16}/.test(json)) return json;
  let quoted = '';
  let copied = 0;
  visit(json, {
    onLiteralValue(value, offset, length, _line, _column, path) {
      if (typeof value !== 'number' || Number.isSafeInteger(value)) return;
      const digits = json.slice(offset, offset + length);
      if (!/^-?\d+$/.test(digits) || !within(path())) return;
      quoted += `${json.slice(copied, offset)}"${digits}"`;
      copied = offset + length;
    },
  });
  return quoted + json.slice(copied);
}

/** Only a tool's data is touched: the bounds in a schema have to stay numbers. */
export function keepResultDigits(message: string): string {
  return quoteLargeIntegers(message, (path) => IN_DATA.test(path.slice(0, 4).join('/')));
}

/** Whether some of `data` may have been a number until it was quoted. */
export function mayHoldQuotedIntegers(data: unknown): boolean {
  return /"-?\d{16,}"/.test(JSON.stringify(data));
}
