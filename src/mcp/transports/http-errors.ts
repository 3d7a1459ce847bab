import { SdkHttpError } from '@modelcontextprotocol/client';
import { clip } from '../../text/clip';
import { describeError } from '../../text/errors';

const LONGEST_BODY = 300;

const BY_STATUS: Record<number, string> = {
  401: 'Check the key in the entry\'s "headers".',
  403: 'Check that the account or key has access.',
  404: 'Check the entry\'s "url".',
  405: 'Check the entry\'s "url".',
  407: 'A proxy wants a sign-in. Check the editor\'s "http.proxy" setting.',
  429: 'It is getting too many requests. Try again later.',
};

const BY_CAUSE: [RegExp, string][] = [
  [
    /self.signed|unable to (verify|get).*certificate/i,
    "Add the certificate's authority to the system's store, or name its file in NODE_EXTRA_CA_CERTS.",
  ],
  [/ECONNREFUSED/, 'Check that the server is running, and the entry\'s "url".'],
  [
    /ENOTFOUND|EAI_AGAIN|Connect Timeout/,
    'Check the entry\'s "url", the network and the editor\'s "http.proxy" setting.',
  ],
];

/** A failure of HTTP or of the network, with what to do about it. Any other error is given back as it is. */
export function withAdvice(error: unknown): unknown {
  if (error instanceof SdkHttpError) {
    const advice = BY_STATUS[error.status] ?? '';
    return new Error(`It answered HTTP ${error.status}. ${advice}\n${clip(error.message, LONGEST_BODY)}`);
  }
  const cause = error instanceof TypeError ? describeError(error.cause) : '';
  const advice = BY_CAUSE.find(([pattern]) => pattern.test(cause))?.[1];
  return advice ? new Error(`It could not be reached (${cause}). ${advice}`) : error;
}
