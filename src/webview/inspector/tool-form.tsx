import { useSignal } from '@preact/signals';
import { useMemo, useRef } from 'preact/hooks';
import type { ToolDetails } from '../../protocol/inspector';
import { Icon } from '../controls';
import { fieldsOf, readForm } from '../questions/fields';
import { Fields } from '../questions/form';
import { failure } from '../state';
import { formSchema, parseArguments, withJsonParsed } from './arguments';
import { ask, run } from './state';

/** The arguments of a call, as fields or as JSON. What was entered stays when the server restarts. */
export function ToolForm({ tool: { name, fingerprint, schema } }: { tool: ToolDetails }) {
  const form = useRef<HTMLFormElement>(null);
  /** Undefined while the fields are on show. */
  const json = useSignal<string>();
  const { fields, typedAsJson, rows } = useMemo(() => {
    const flat = formSchema(schema);
    const made = fieldsOf(flat);
    return { fields: made, typedAsJson: flat.typedAsJson, rows: <Fields formId="call" fields={made} /> };
  }, [JSON.stringify(schema)]);
  const isRunning = run.value?.state === 'running';
  const isJson = json.value !== undefined;

  function withInput(use: (input: Record<string, unknown>) => unknown) {
    failure.value = undefined;
    try {
      use(isJson ? parseArguments(json.value!) : withJsonParsed(readForm(form.current!, fields).values, typedAsJson));
    } catch (error) {
      failure.value = (error as Error).message;
    }
  }

  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (!isRunning) withInput((input) => ask('run', { name, fingerprint, input }));
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.current!.requestSubmit();
  }

  const toggle = () =>
    isJson ? (json.value = undefined) : withInput((input) => (json.value = JSON.stringify(input, null, 2)));
  return (
    <form ref={form} class="stack" aria-label="Arguments" noValidate={isJson} onSubmit={onSubmit} onKeyDown={onKeyDown}>
      {isJson && (
        <textarea
          class="source"
          aria-label="Arguments as JSON"
          spellcheck={false}
          value={json.value}
          onInput={(event) => (json.value = event.currentTarget.value)}
        />
      )}
      <div class="stack fields" hidden={isJson || fields.length === 0}>
        {rows}
      </div>
      <div class="buttons">
        <button class="primary" aria-disabled={isRunning} title="Run (Ctrl+Enter)">
          <Icon name="play" /> Run
        </button>
        {isRunning && (
          <button type="button" onClick={() => ask('stop', {})}>
            Stop
          </button>
        )}
        <button type="button" class="quiet" onClick={toggle}>
          {isJson ? 'Back to the form' : 'Edit as JSON'}
        </button>
      </div>
      {failure.value && (
        <p class="notice" role="alert">
          <Icon name="error" /> {failure.value}
        </p>
      )}
    </form>
  );
}
