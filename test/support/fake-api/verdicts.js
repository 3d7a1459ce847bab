import assert from 'node:assert/strict';

export function assertAccepted({ status, error }) {
  assert.equal(status, 200, error?.message);
}

/** `reason` must match the error's message or its code. */
export function assertRefused({ status, error }, reason, expectedStatus = 400) {
  assert.equal(status, expectedStatus);
  assert.match(`${error.message} ${error.details?.error_code}`, reason);
}

/** A test for each row of `[what, broken request, reason, its nearest legal neighbour, status]`. */
export function itRefuses(wire, rows) {
  for (const [what, broken, reason, legal = {}, status] of rows) {
    it(`refuses ${what}`, async () => {
      assertRefused(await wire.post(typeof broken === 'function' ? broken() : broken), reason, status);
      assertAccepted(await wire.post(legal));
    });
  }
}
