import { useSignal } from '@preact/signals';
import type { Form, OpenQuestion } from '../../protocol/questions';
import { visible } from '../format';
import { answer, Card, deliberately } from './card';
import { fieldsOf, initialText, readForm, type Field } from './fields';

const INPUT_TYPES: Record<string, string> = { email: 'email', uri: 'url', date: 'date', 'date-time': 'datetime-local' };

export function FormCard({ question: { id, server, message, schema } }: { question: Form & OpenQuestion }) {
  const fields = fieldsOf(schema);
  const problem = useSignal<string>();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const read = readForm(event.target as HTMLFormElement, fields);
    problem.value = read.problem;
    if (!read.problem) answer(id, { accepted: true, values: read.values });
  }

  const buttons = (
    <div class="buttons">
      <button class="primary" form={id}>
        Submit
      </button>
      <button onClick={deliberately(() => answer(id, { accepted: false }))}>Decline</button>
      <span role="alert">{problem}</span>
    </div>
  );
  return (
    <Card icon="question" title={[<strong>{visible(server)}</strong>, ' asks']} buttons={buttons}>
      <p class="verbatim">{message}</p>
      <form id={id} class="stack" onSubmit={submit}>
        <Fields formId={id} fields={fields} />
      </form>
    </Card>
  );
}

export function Fields({ formId, fields }: { formId: string; fields: Field[] }) {
  return fields.map((field, i) => (
    <FieldRow key={field.name} field={field} name={`field-${i}`} hintId={`${formId}-${i}`} />
  ));
}

function FieldRow({ field, name, hintId }: { field: Field; name: string; hintId: string }) {
  const { type, label, description, required, choices } = field;
  const hint = (
    <span id={hintId} class="muted small">
      {description}
    </span>
  );
  if (type === 'array') {
    return (
      <fieldset class="field" aria-describedby={hintId}>
        <legend>{label}</legend>
        {choices?.map((choice, i) => (
          <label key={i} class="line">
            <input
              type="checkbox"
              name={name}
              value={i}
              defaultChecked={[field.default].flat().includes(choice.const)}
            />
            {choice.title ?? String(choice.const)}
          </label>
        ))}
        {hint}
      </fieldset>
    );
  }
  return (
    <div class="field">
      {type === 'boolean' ? (
        <label class="line">
          <input type="checkbox" name={name} aria-describedby={hintId} defaultChecked={field.default === true} />
          {label}
        </label>
      ) : (
        <label class="field">
          <span>
            {label} {required && <span aria-hidden="true">*</span>}
          </span>
          <Entry field={field} name={name} required={required} aria-describedby={hintId} />
        </label>
      )}
      {hint}
    </div>
  );
}

function Entry({ field, ...shared }: { field: Field; name: string; required: boolean; 'aria-describedby': string }) {
  const { type, format = '', choices, minimum, maximum, minLength, maxLength } = field;
  if (type === 'lines') return <textarea {...shared} rows={1} spellcheck={false} defaultValue={initialText(field)} />;
  if (choices) {
    return (
      <select {...shared}>
        <option value="" />
        {choices.map((choice, i) => (
          <option key={i} value={i} selected={choice.const === field.default}>
            {choice.title ?? String(choice.const)}
          </option>
        ))}
      </select>
    );
  }
  const limits =
    type === 'number' || type === 'integer'
      ? { type: 'number', min: minimum, max: maximum, step: type === 'integer' ? 1 : 'any' }
      : { type: INPUT_TYPES[format] ?? 'text', minLength, maxLength, step: 'any' };
  return <input {...shared} {...(limits as object)} defaultValue={initialText(field)} />;
}
