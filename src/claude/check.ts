import type { Claude } from './client';
import { ApiFailure } from './failure';

/** Tried in this order when the chosen model is refused. The first two need no data retention. */
const USUAL_MODELS = [
  'claude-sonnet-5-6',
  'claude-opus-5-5',
  'claude-haiku-5-5',
  'claude-opus-5-6',
  'claude-fable-5-2',
];
const MOST_TRIED = 4;
const TIMEOUT_MS = 20_000;

export type Check = { works: true } | { works: false; failure: ApiFailure; workingModel?: string };

/** The endpoint's models, or the usual ones where it has no Models API. */
export async function modelChoices(claude: Claude): Promise<string[]> {
  const listed = await claude.listModels();
  return listed.length > 0 ? listed : USUAL_MODELS;
}

/** Tries the key on `model` with a request for one token, and looks for another model if that one is refused. */
export async function checkModel(claude: Claude, model: string): Promise<Check> {
  const failure = await tryModel(claude, model);
  if (!failure) return { works: true };
  if (failure.fix !== 'choose-model') return { works: false, failure };
  const choices = await modelChoices(claude);
  const others = [...new Set([...USUAL_MODELS.filter((id) => choices.includes(id)), ...choices])].filter(
    (id) => id !== model,
  );
  for (const other of others.slice(0, MOST_TRIED)) {
    if (!(await tryModel(claude, other))) return { works: false, failure, workingModel: other };
  }
  return { works: false, failure };
}

async function tryModel(claude: Claude, model: string): Promise<ApiFailure | undefined> {
  const request = { model, max_tokens: 1, messages: [{ role: 'user' as const, content: 'Hi' }] };
  let lastFault = 'The API did not answer.';
  try {
    await claude.reply(
      request,
      { delta() {}, billed() {}, retrying: (status) => (lastFault = status.replace(/ Trying again.*/, '')) },
      AbortSignal.timeout(TIMEOUT_MS),
    );
    return undefined;
  } catch (error) {
    return error instanceof ApiFailure ? error : new ApiFailure(lastFault, 'retry');
  }
}
