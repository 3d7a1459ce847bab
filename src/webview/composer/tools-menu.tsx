import type { Setup } from '../../protocol/updates';
import { Icon } from '../controls';
import { command, request } from '../extension';
import { toolChoice } from '../state';

const CHOICES = [
  ['auto', 'Claude decides'],
  ['none', 'No tools'],
  ['any', 'Must use a tool'],
] as const;

const SERVER_TOOLS = [
  ['web_search', 'Web search'],
  ['web_fetch', 'Web fetch'],
  ['code_execution', 'Code execution'],
  ['advisor', 'Advisor'],
] as const;

async function pickTool() {
  const tool = await request('pickTool', {});
  if (tool) toolChoice.value = { tool };
}

export function ToolsMenu({ setup: { serverTools } }: { setup: Setup }) {
  const label = serverTools?.length ? `Tools, ${serverTools.length} on` : 'Tools';
  return (
    <>
      <button class="quiet" popovertarget="tools" aria-label={label} title={label}>
        <Icon name="tools" />
        {serverTools?.length || undefined}
      </button>
      <div id="tools" class="popup menu" popover="auto">
        <fieldset class="field">
          <legend>For your next request</legend>
          {CHOICES.map(([choice, label]) => (
            <label key={choice} class="line">
              <input
                type="radio"
                name="choice"
                checked={toolChoice.value === choice}
                onChange={() => (toolChoice.value = choice)}
              />
              {label}
            </label>
          ))}
          <button class="link" popovertarget="tools" onClick={pickTool}>
            Require one tool…
          </button>
        </fieldset>
        <fieldset class="field" disabled={!serverTools}>
          <legend>On Anthropic's side</legend>
          {SERVER_TOOLS.map(([tool, label]) => (
            <label key={tool} class="line">
              <input
                type="checkbox"
                role="switch"
                checked={serverTools?.includes(tool) ?? false}
                onChange={(event) => request('switchServerTool', { tool, on: event.currentTarget.checked })}
              />
              {label}
            </label>
          ))}
          <p class="muted small">
            {serverTools ? 'These run without asking, and may cost extra.' : 'These need the claude API dialect.'}
          </p>
        </fieldset>
        <button class="link" popovertarget="tools" onClick={command('managePermissions')}>
          Manage Permissions
        </button>
      </div>
    </>
  );
}
