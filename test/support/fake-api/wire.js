// For tests of the fake itself: requests written by hand and sent without the SDK.
import { FakeApi } from './index.js';

export const user = (...content) => ({ role: 'user', content });
export const assistant = (...content) => ({ role: 'assistant', content });
export const tool = (name, more) => ({ name, input_schema: { type: 'object' }, ...more });
export const mark = (block, ttl) => ({ ...block, cache_control: { type: 'ephemeral', ttl } });

const SMALLEST = { model: 'claude-opus-5-6', max_tokens: 2000, messages: [{ role: 'user', content: 'Hello' }] };

/** Call it inside `describe`. Each test gets a new API, and `post` lays its fields over the smallest legal request. */
export function useWire(profile) {
  const wire = {
    async post({ beta, headers, path = '/v1/messages', ...fields } = {}) {
      const all = {
        'anthropic-version': '2026-10-21',
        authorization: `Bearer ${wire.api.key}`,
        'anthropic-beta': beta,
        ...headers,
      };
      const response = await fetch(wire.api.url + path, {
        method: 'POST',
        headers: Object.entries(all).filter(([, value]) => value),
        body: JSON.stringify({ ...SMALLEST, ...fields }),
      });
      return { status: response.status, ...(await response.json()) };
    },
  };
  beforeEach(async () => {
    wire.api = await FakeApi.start({ profile });
  });
  afterEach(() => wire.api.close());
  return wire;
}
