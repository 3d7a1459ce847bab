import { looksSecret } from '../config/secrets';
import { absolutePath, expand, expandKnown, VariableError, withHome, type VariableScope } from '../config/variables';
import { spell } from '../permissions/shell/patterns';
import { programEnvironment } from '../processes/environment';
import { ToolError, type JsonObject, type PreparedCall } from '../tools/tool';
import { fillCommand } from './command';
import type { CustomEntry, ProgramTemplate } from './entry';
import { send } from './http';
import { runProgram } from './program';
import { fillRequest, type RequestTemplate } from './request';
import { Filling, Parameters } from './template';

/** A call's texts twice over: as they are used, and as the card and the rules see them, with no secret in them. */
interface Fillings {
  real: Filling;
  open: Filling;
}

export async function prepareCall(
  { definition, action, seconds }: CustomEntry,
  input: JsonObject,
  scope: VariableScope,
): Promise<PreparedCall> {
  const parameters = new Parameters(definition.inputSchema);
  const fillings = {
    real: new Filling(parameters, input, (text) => expand(text, scope)),
    open: new Filling(parameters, input, (text) => withPlaces(text, scope)),
  };
  rememberSecrets('http' in action ? action.http.headers : action.env, scope);
  try {
    const call = await ('http' in action ? requesting(action.http, fillings) : running(action, fillings, scope));
    return {
      ...call,
      run: (context) => limited(seconds, context.signal, (signal) => call.run({ ...context, signal })),
    };
  } catch (error) {
    if (!(error instanceof VariableError)) throw error;
    const advice = error.reference.kind === 'input' ? 'run "Patchbay: Set Custom Tool Secret"' : 'mend its entry';
    throw new ToolError(`${definition.name} was not run. ${error.message}\nAsk the user to ${advice}.`, 'never');
  }
}

async function running(
  { command, cwd: folder = '.', env, stdin }: ProgramTemplate,
  { real, open }: Fillings,
  scope: VariableScope,
): Promise<PreparedCall> {
  const atHome = (word: string) => (word.startsWith('~/') ? withHome(word, scope.env) : word);
  const template = command.map((item) => (typeof item === 'string' ? atHome(item) : item.map(atHome)));
  const cwd = absolutePath(await real.text(folder), scope);
  const launch = {
    words: await fillCommand(template, real),
    cwd,
    env: programEnvironment(scope.env, await real.texts(env)),
    stdin: stdin === undefined ? JSON.stringify(real.values) : real.covers(stdin) ? await real.text(stdin) : '',
  };
  const text = spell(await fillCommand(template, open));
  return {
    effects: [{ kind: 'run', command: text, cwd, shell: 'bash' }],
    preview: { kind: 'command', text, cwd },
    run: (context) => runProgram(launch, context),
  };
}

async function requesting(template: RequestTemplate, { real, open }: Fillings): Promise<PreparedCall> {
  const request = await fillRequest(template, real);
  const { method, url } = await fillRequest(template, open);
  return {
    effects: [{ kind: 'call-out' }],
    preview: { kind: 'command', text: `${method} ${url}` },
    run: ({ signal }) => send(request, signal),
  };
}

async function limited<T>(seconds: number, stop: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const end = new AbortController();
  const stopped = () => end.abort(new Error('The user stopped it.'));
  const late = () => end.abort(new Error(`It was stopped after ${seconds} s. The entry's "timeout" sets this limit.`));
  const timer = setTimeout(late, seconds * 1000);
  stop.addEventListener('abort', stopped);
  try {
    return await work(end.signal);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', stopped);
  }
}

/** One that is written out in the entry may come back in a result too. */
function rememberSecrets(values: Record<string, string> | undefined, scope: VariableScope): void {
  for (const [name, value] of Object.entries(values ?? {}))
    if (!value.includes('$') && looksSecret(name, value)) scope.remember(value.replace(/^(Bearer|Basic|token) /i, ''));
}

/** Fills in only the variables that name a place. */
const withPlaces = (text: string, scope: VariableScope) =>
  expandKnown(text, { ...scope, env: { HOME: withHome('~', scope.env) } });
