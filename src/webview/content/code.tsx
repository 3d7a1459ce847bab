import { CopyButton, IconButton } from '../controls';
import { request } from '../extension';
import { highlight } from './highlight';

/** Code that is still `arriving` stays plain, since it would be highlighted anew with every word. */
export function CodeBlock({ code, language, arriving }: { code: string; language: string; arriving: boolean }) {
  const html = arriving ? undefined : highlight(code, language);
  return (
    <div class="code">
      <div class="line">
        <span class="muted grow">{language}</span>
        <CopyButton text={code} label="Copy code" />
        <IconButton icon="insert" label="Insert at cursor" onClick={() => request('insert', { text: code })} />
      </div>
      <pre tabIndex={0}>{html ? <code dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>}</pre>
    </div>
  );
}
