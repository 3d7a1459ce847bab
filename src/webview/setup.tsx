import type { Setup } from '../protocol/updates';
import { visible } from './arguments';
import { request } from './extension';
import { Icon } from './icon';

export function Welcome({ setup: { key, servers } }: { setup: Setup }) {
  return (
    <section class="welcome">
      <h1>Patchbay</h1>
      <p>Chat with Claude, using the tools of all your MCP servers. Nothing runs that you did not allow.</p>
      {key === 'missing' && (
        <>
          <p>To begin, set an Anthropic API key.</p>
          <button class="primary" onClick={() => request('command', { name: 'setApiKey' })}>
            Set API Key
          </button>
        </>
      )}
      <ul aria-label="Servers">
        {servers.map(({ name, state, tools }) => (
          <li key={name}>
            {name} <span class="muted">{state === 'running' ? `${tools} tools` : state}</span>
          </li>
        ))}
      </ul>
      <button onClick={() => request('command', { name: 'openSettings' })}>Open Settings</button>
    </section>
  );
}

/** What needs the user, apart from the chat. */
export function Attention({ setup: { consents, problems } }: { setup: Setup }) {
  return (
    <aside class="attention">
      {consents.map(({ id, name, details }) => (
        <details key={id} class="card" open>
          <summary>
            This workspace wants to start <strong>{visible(name)}</strong>
          </summary>
          <pre>{visible(details)}</pre>
          <div class="buttons">
            <button onClick={() => request('consent', { id })}>Trust and start</button>
          </div>
        </details>
      ))}
      {problems.map(({ subject, text }) => (
        <details key={subject} class="problem">
          <summary>
            <Icon name="warning" /> {subject}
          </summary>
          <pre>{text}</pre>
        </details>
      ))}
    </aside>
  );
}
