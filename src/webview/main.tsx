import '@vscode/codicons/dist/codicon.css';
import '../../media/panel.css';
import { render } from 'preact';
import { Composer } from './composer';
import { request } from './extension';
import { Icon } from './icon';
import { Attention, Welcome } from './setup';
import { activity, failure, items, setup } from './state';
import { Transcript } from './transcript';

function Status() {
  const { running, status, questions } = activity.value;
  const working = running && questions.length === 0;
  return (
    <p class="muted status" role="status">
      {working && <Icon name="loading" spin />} {failure.value ?? status ?? (working ? 'Working…' : '')}
    </p>
  );
}

function Panel() {
  return (
    <>
      {setup.value && <Attention setup={setup.value} />}
      <main>
        <div class="transcript">
          {setup.value && items.value.length === 0 && <Welcome setup={setup.value} />}
          <Transcript />
          <Status />
        </div>
      </main>
      <Composer />
    </>
  );
}

render(<Panel />, document.body);
void request('ready', {});
