import type { ComponentChildren } from 'preact';
import type { Setup } from '../protocol/updates';
import { write } from './composer/composer';
import { WebLink } from './content/links';
import { Icon } from './controls';
import { command, request } from './extension';
import { plural } from './format';
import { draft, focusRequests } from './state';

const KEY_SOURCES = {
  stored: 'Saved credentials',
  environment: 'ANTHROPIC_API_KEY',
};

export function Welcome({ setup }: { setup: Setup }) {
  return (
    <div class="welcome">
      <header class="stack">
        <h1>Patchbay</h1>
        <p class="muted">Claude, with the tools of all your MCP servers. Nothing runs that you did not allow.</p>
      </header>
      <Connection setup={setup} />
      <Servers servers={setup.servers} />
      {setup.key !== 'missing' && <Prompts servers={setup.servers} />}
      {setup.recent.length > 0 && (
        <Step title="Recent chats" icon="history">
          <div>
            {setup.recent.map(({ id, title }) => (
              <button key={id} class="quiet wide" onClick={() => request('showChat', { id })}>
                <span class="clipped">{title}</span>
              </button>
            ))}
          </div>
        </Step>
      )}
    </div>
  );
}

function Step({ title, icon, children }: { title: string; icon: string; children: ComponentChildren }) {
  return (
    <section class="step">
      <Icon name={icon} />
      <div class="stack grow">
        <h2>{title}</h2>
        {children}
      </div>
    </section>
  );
}

function Connection({ setup: { key, keyCheck, gateway, model } }: { setup: Setup }) {
  if (key !== 'missing') {
    const state = keyCheck?.state ?? 'unchecked';
    const [icon, title] = {
      unchecked: ['key', gateway ?? 'Anthropic API'],
      checking: ['loading', 'Checking the key…'],
      works: ['pass', `The key works with ${model}`],
      refused: ['warning', 'Not connected'],
    }[state] as [string, string];
    return (
      <Step title={title} icon={icon}>
        <p class="line">
          <span class="muted grow">{KEY_SOURCES[key]}</span>
          {state === 'unchecked' && (
            <button class="link" aria-label="Check connection" onClick={command('checkConnection')}>
              Check
            </button>
          )}
        </p>
      </Step>
    );
  }
  return (
    <Step title={`Connect to ${gateway ?? 'Claude'}`} icon="key">
      <p class="muted">
        API use is billed apart from Claude subscriptions.{' '}
        {!gateway && <WebLink url="https://platform.claude.com/settings/keys">Get a key</WebLink>}
      </p>
      <div class="buttons">
        <button class="primary" onClick={command('setApiKey')}>
          Set API Key
        </button>
        <button onClick={command('setEndpoint')}>Use a gateway</button>
      </div>
    </Step>
  );
}

function Servers({ servers }: Pick<Setup, 'servers'>) {
  return (
    <Step title={servers.length > 0 ? 'Servers' : 'Plug in your servers'} icon="plug">
      {servers.length === 0 && <p class="muted">Bring them from Claude Desktop, Cursor, Cline and other hosts.</p>}
      {servers.length > 0 && (
        <ul class="plain" aria-label="Servers">
          {servers.map(({ name, state, tools }) => (
            <li key={name} class="line">
              <span class="grow clipped">{name}</span>{' '}
              <span class="muted small">{tools > 0 && state !== 'failed' ? plural(tools, 'tool') : state}</span>
            </li>
          ))}
        </ul>
      )}
      <div class="buttons">
        <button onClick={command('importServers')}>Import</button>
        <button onClick={command('addServer')}>Add Server</button>
      </div>
    </Step>
  );
}

function Prompts({ servers }: Pick<Setup, 'servers'>) {
  const server = servers.find(({ tools }) => tools > 0)?.name;
  const prompts = [
    ...(server ? [`Show me what ${server} can do, with one harmless call`] : []),
    'Explain how this project is laid out',
    'Run the tests and explain any failure',
  ];
  return (
    <Step title="Try" icon="sparkle">
      <div>
        {prompts.map((prompt) => (
          <button key={prompt} class="quiet wide prompt" onClick={() => addToDraft(prompt)}>
            {prompt}
          </button>
        ))}
      </div>
      <p class="muted">
        Type <strong>@</strong> for files, <strong>/</strong> for prompts and <strong>#</strong> for tools.
      </p>
    </Step>
  );
}

function addToDraft(prompt: string): void {
  write(`${draft.value}\n${prompt}`.trimStart());
  focusRequests.value++;
}
