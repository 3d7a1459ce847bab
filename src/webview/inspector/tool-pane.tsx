import { useEffect, useRef } from 'preact/hooks';
import type { Run, ToolDetails } from '../../protocol/inspector';
import { StoredImage } from '../content/image';
import { CopyButton, Fold, Icon } from '../controls';
import { duration, plural, visible } from '../format';
import { failure } from '../state';
import { run } from './state';
import { ToolForm } from './tool-form';

const STATES: Record<Run['state'], [icon: string, label: string]> = {
  waiting: ['clock', 'Waiting'],
  running: ['loading', 'Running'],
  ok: ['pass', 'Done'],
  error: ['error', 'Failed'],
  denied: ['circle-slash', 'Denied'],
  stopped: ['debug-stop', 'Stopped'],
};

export function ToolPane({ tool }: { tool: ToolDetails }) {
  useEffect(() => void (failure.value = undefined), []);
  return (
    <div class="tool stack">
      <h1>
        {visible(tool.tool)} <span class="muted">{visible(tool.server ?? '')}</span>
      </h1>
      <p class="verbatim description" tabIndex={0}>
        {visible(tool.description.trim())}
      </p>
      <Fold class="muted" summary={`Definition · about ${plural(tool.tokens, 'token')}`}>
        {() => (
          <pre tabIndex={0}>
            {JSON.stringify({ name: tool.name, description: tool.description, input_schema: tool.schema }, null, 2)}
          </pre>
        )}
      </Fold>
      <ToolForm tool={tool} />
      {run.value?.name === tool.name && <Result run={run.value} />}
    </div>
  );
}

/** Text is shown as it is, since that is how Claude gets it. */
function Result({ run: { state, milliseconds, tokens, progress, result = [], loads } }: { run: Run }) {
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current!.scrollIntoView({ block: 'nearest' }), [state]);
  const [icon, label] = STATES[state];
  const text = result.find((block) => block.type === 'text')?.text;
  const hasPdf = result.some(({ type }) => type === 'document');
  const facts = [
    label,
    milliseconds !== undefined && duration(milliseconds),
    tokens !== undefined && `about ${plural(tokens, 'token')}${hasPdf ? ' and the PDF' : ''}`,
  ];
  return (
    <section ref={section} class="result stack" aria-label="Result">
      <div class="line">
        <h2 class="grow">Result as Claude gets it</h2>
        <span role="status">
          <Icon name={icon} /> {facts.filter(Boolean).join(' · ')}
        </span>
        {text && <CopyButton text={text} label="Copy result" />}
      </div>
      {progress && <pre>{progress}</pre>}
      {!!loads?.length && <p>Loads {loads.join(', ')}</p>}
      {result.map((block, i) => {
        if (block.type === 'image')
          return (
            <p key={block.blob}>
              <StoredImage image={block} alt="Image in the result" />
            </p>
          );
        return block.type === 'text' ? (
          <pre key={i} tabIndex={0}>
            {block.text}
          </pre>
        ) : (
          <p key={i}>A PDF document</p>
        );
      })}
    </section>
  );
}
