import type { ConsentRequest, KeyCheck, Problem, Setup } from '../protocol/updates';
import { Fold, Icon } from './controls';
import { command, request } from './extension';
import { visible } from './format';
import { deliberately } from './questions/card';

/** What needs the user, apart from the chat. */
export function Attention({ setup: { keyCheck, consents, problems } }: { setup: Setup }) {
  const refusal = keyCheck?.state === 'refused' && keyCheck;
  if (!refusal && consents.length + problems.length === 0) return null;
  return (
    <aside class="attention" aria-label="Needs attention">
      <div class="column stack">
        {refusal && <Refusal {...refusal} />}
        {consents.map((consent) => (
          <Consent key={consent.id} {...consent} />
        ))}
        {problems.map((problem, i) => (
          <ProblemRow key={`${i} ${problem.subject}`} {...problem} />
        ))}
      </div>
    </aside>
  );
}

function Refusal({ text, alternative }: Extract<KeyCheck, { state: 'refused' }>) {
  return (
    <div class="notice error" role="alert">
      <Icon name="error" />
      <div class="stack grow">
        <p>{text}</p>
        <div class="buttons">
          {alternative && (
            <button class="primary" onClick={() => request('useModel', { model: alternative })}>
              Use {alternative}
            </button>
          )}
          <button onClick={command('setApiKey')}>Change key</button>
          {!alternative && <button onClick={command('setEndpoint')}>Change endpoint</button>}
        </div>
      </div>
    </div>
  );
}

function Consent({ id, name, details }: ConsentRequest) {
  const summary = (
    <>
      <Icon name="workspace-unknown" />
      <span class="grow">
        This workspace wants to start <strong>{visible(name)}</strong>
      </span>
    </>
  );
  return (
    <Fold class="card" summary={summary} startsOpen>
      {() => (
        <>
          <pre tabIndex={0}>{visible(details)}</pre>
          <div class="buttons">
            <button class="primary" onClick={deliberately(() => void request('consent', { id }))}>
              Trust and start
            </button>
          </div>
        </>
      )}
    </Fold>
  );
}

function ProblemRow({ subject, text, fix }: Problem) {
  return (
    <div class="problem">
      <Fold class="grow" summary={[<Icon name="warning" />, <span class="grow">{subject}</span>]}>
        {() => <pre tabIndex={0}>{text}</pre>}
      </Fold>
      {fix && (
        <button class="link" onClick={() => request('fix', { subject })}>
          {fix.label}
        </button>
      )}
    </div>
  );
}
