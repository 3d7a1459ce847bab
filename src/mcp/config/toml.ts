import type { JsonObject } from '../../tools/tool';

export async function parseToml(text: string): Promise<JsonObject> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the lines around, where a secret may be.
    // oxlint-disable-next-line preserve-caught-error
    throw new Error(`Line ${error.line}, column ${error.column}: ${error.message.split('\n')[0]}.`);
  }
}
