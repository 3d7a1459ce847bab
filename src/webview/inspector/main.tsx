import '@vscode/codicons/dist/codicon.css';
import '../../../media/styles/base.css';
import '../../../media/styles/content.css';
import '../../../media/styles/questions.css';
import '../../../media/styles/inspector.css';
import { render } from 'preact';
import { keepUsedKeys } from '../keys';
import { Questions } from '../questions/questions';
import { useFetched } from '../use-fetched';
import { ServerPane } from './server-pane';
import { ask, filter, selected, servers } from './state';
import { ToolList } from './tool-list';
import { ToolPane } from './tool-pane';

function Inspector() {
  const name = selected.value;
  const tool = useFetched(async () => (name ? ask('describe', { name }) : undefined), [name, servers.value]);
  const server = servers.value.find((row) => row.name === (tool ? tool.server : filter.value));
  return (
    <>
      <ToolList />
      <main>
        {tool ? (
          <ToolPane key={tool.name} tool={tool} />
        ) : (
          <p class="tool muted">Choose a tool to run it by hand. That takes no model and no key.</p>
        )}
        <Questions />
      </main>
      {server && <ServerPane key={server.name} server={server} />}
    </>
  );
}

render(<Inspector />, document.body);
keepUsedKeys();
void ask('ready', {});
