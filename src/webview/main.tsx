import '@vscode/codicons/dist/codicon.css';
import '../../media/styles/base.css';
import '../../media/styles/content.css';
import '../../media/styles/transcript.css';
import '../../media/styles/questions.css';
import '../../media/styles/composer.css';
import '../../media/styles/welcome.css';
import { render } from 'preact';
import { Attention } from './attention';
import { Composer } from './composer/composer';
import { request } from './extension';
import { keepUsedKeys } from './keys';
import { Questions } from './questions/questions';
import { chatId, focusRequests, page, setup } from './state';
import { Scroller } from './transcript/scroller';
import { Status, Transcript } from './transcript/transcript';
import { Welcome } from './welcome';

function Panel() {
  if (!chatId.value) return null;
  return (
    <>
      {setup.value && <Attention setup={setup.value} />}
      <Scroller>
        {setup.value && page.value.summaries.length === 0 && <Welcome setup={setup.value} />}
        <Transcript key={chatId.value} />
        <Status />
      </Scroller>
      <Questions />
      <Composer />
    </>
  );
}

render(<Panel />, document.body);
keepUsedKeys();
window.addEventListener('focus', () => document.activeElement === document.body && focusRequests.value++);
void request('ready', {});
