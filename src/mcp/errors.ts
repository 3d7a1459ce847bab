/** What a server said that it needs before it will answer. */
export interface Challenge {
  scope?: string;
  resourceMetadataUrl?: URL;
  /** The user is signed in, and this request needs a wider scope. */
  stepUp?: boolean;
}

/** The server refused a request for want of a token, so the request did not run. */
export class SignInRequired extends Error {
  constructor(readonly challenge: Challenge) {
    super(
      challenge.stepUp
        ? `It needs more access${challenge.scope ? ` (${challenge.scope})` : ''}. Sign in again to grant it.`
        : 'It answered 401 Unauthorized. Sign in, or put its key in the entry\'s "headers".',
    );
  }
}

/** The server refused a request because it has forgotten the session, so the request did not run. */
export class SessionExpired extends Error {
  constructor() {
    super('It has forgotten the session.');
  }
}

/** Whether this is a JSON-RPC error from the server. The SDK's class for those is in a bundle that loads late. */
export function isAnswer(error: unknown): boolean {
  return error instanceof Error && 'code' in error && typeof error.code === 'number';
}
