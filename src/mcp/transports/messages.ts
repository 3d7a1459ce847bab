import { parseJSONRPCMessage, ProtocolErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { isJsonObject } from '../../tools/tool';
import { keepResultDigits } from '../exact-integers';

export const LONGEST_MESSAGE = 64_000_000;
export const TOO_LONG =
  'It sent a message of over 64 million characters, which is the limit. Ask it for less at a time.';

const MALFORMED = { code: ProtocolErrorCode.ParseError, message: 'Its answer is not valid JSON-RPC.' };

/** The messages in some text, or nothing if it is not JSON-RPC. */
export function readMessages(text: string): JSONRPCMessage[] | undefined {
  try {
    const messages = [JSON.parse(keepResultDigits(text))].flat().map(readMessage);
    return messages.length > 0 ? messages : undefined;
  } catch {
    return undefined;
  }
}

/** Unknown members and nulls, as in `"error": null`, are passed over. An answer past mending fails its request at once. */
function readMessage(raw: unknown): JSONRPCMessage {
  const { jsonrpc, id, method, params, result, error } = isJsonObject(raw) ? raw : {};
  const members = Object.entries({ jsonrpc, id, method, params, result, error });
  try {
    return parseJSONRPCMessage(
      Object.fromEntries(members.filter(([, value]) => value !== null && value !== undefined)),
    );
  } catch (refusal) {
    if (method !== undefined || id === undefined) throw refusal;
    return parseJSONRPCMessage({ jsonrpc, id, error: MALFORMED });
  }
}
