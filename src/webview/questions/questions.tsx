import { useMemo } from 'preact/hooks';
import type { Answer, Link, OpenQuestion, Sampling } from '../../protocol/questions';
import { visible } from '../format';
import { activity } from '../state';
import { ApprovalCard } from './approval';
import { answer, Card, deliberately } from './card';
import { FormCard } from './form';

/** Whatever waits for the user sits above the composer, wherever the transcript is scrolled to. */
export function Questions() {
  const { questions } = activity.value;
  if (questions.length === 0) return null;
  const approvals = questions.filter(({ kind }) => kind === 'approval');
  const answerAll = (given: Answer) => deliberately(() => approvals.forEach(({ id }) => answer(id, given)));
  return (
    <section class="questions column" aria-label="Waiting for you">
      {approvals.length > 1 && (
        <div class="buttons">
          <span class="grow">{approvals.length} calls wait</span>
          <button onClick={answerAll({ accepted: true })}>Allow all {approvals.length}</button>
          <button onClick={answerAll({ accepted: false })}>Refuse all</button>
        </div>
      )}
      <div class="cards">
        {questions.map((question) => (
          <Question key={question.id} question={question} />
        ))}
      </div>
    </section>
  );
}

/** A question never changes, and building its card again would reset what the user has entered. */
function Question({ question }: { question: OpenQuestion }) {
  return useMemo(() => {
    switch (question.kind) {
      case 'approval':
        return <ApprovalCard question={question} />;
      case 'form':
        return <FormCard question={question} />;
      case 'link':
        return <LinkCard question={question} />;
      case 'sampling':
        return <SamplingCard question={question} />;
    }
  }, []);
}

function YesOrNo({ id, yes, no }: { id: string; yes: string; no: string }) {
  return (
    <div class="buttons">
      <button class="primary" onClick={deliberately(() => answer(id, { accepted: true }))}>
        {yes}
      </button>
      <button onClick={deliberately(() => answer(id, { accepted: false }))}>{no}</button>
    </div>
  );
}

function LinkCard({ question: { id, server, message, url } }: { question: Link & OpenQuestion }) {
  const title = [<strong>{visible(server)}</strong>, ' asks you to visit ', <strong>{URL.parse(url)?.host}</strong>];
  return (
    <Card icon="link-external" title={title} buttons={<YesOrNo id={id} yes="Open in browser" no="Decline" />}>
      <p class="verbatim">{message}</p>
      <pre>{visible(url)}</pre>
    </Card>
  );
}

function SamplingCard({ question: { id, server, prompt, maxTokens } }: { question: Sampling & OpenQuestion }) {
  const title = [<strong>{visible(server)}</strong>, ' wants to ask Claude'];
  return (
    <Card icon="comment-discussion" title={title} buttons={<YesOrNo id={id} yes="Allow once" no="Deny" />}>
      <pre>{visible(prompt)}</pre>
      <p class="muted small">
        You pay for this prompt and a reply of up to {maxTokens.toLocaleString('en-US')} tokens.
      </p>
    </Card>
  );
}
