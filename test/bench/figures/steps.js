import assert from 'node:assert/strict';
import { call, resultsIn, search } from '../../support/fake-api/index.js';
import { skillText } from '../../support/skills.js';
import { inEditor } from '../editor.js';
import { mebibytes, median, ms, repeat } from '../measures.js';
import { devServers, largeServers } from '../servers.js';

const TOOL = 'memory__search_nodes';
const input = (step) => ({ query: `q${step}` });

/** Runs one turn of allowed calls, and gives the host's time for each. */
async function takeSteps(editor, steps) {
  const api = editor.timedApi;
  api.script([search(TOOL), ...Array.from({ length: steps }, (_, step) => call(TOOL, input(step)))]);
  await editor.command('ask', 'go');
  assert.equal(api.gaps.length, steps + 1);
  assert.deepEqual(JSON.parse(resultsIn(api.last)[0].text).arguments, input(steps - 1));
  return api.gaps.slice(1);
}

async function stepTimes(editor) {
  const windows = await repeat(5, () => editor.restart().then(() => takeSteps(editor, 210)));
  const over = (...range) => ms(median(windows.map((gaps) => median(gaps.slice(...range)))));
  const skills = Array.from({ length: 20 }, (_, n) => [`.agents/skills/s${n}/SKILL.md`, skillText(`s${n}`)]);
  editor.writeFiles({ 'AGENTS.md': 'Run the tests before a commit.\n'.repeat(200), ...Object.fromEntries(skills) });
  await editor.restart();
  const furnished = await takeSteps(editor, 20);
  const figure = (steps) => `from a reply to the next request, one allowed call, ${steps}, ms`;
  return [
    { figure: figure('steps 1–20'), value: over(0, 20), target: "≤ half of the fastest peer's" },
    { figure: figure('steps 191–210'), value: over(-20), target: "< the fastest peer's" },
    { figure: figure('steps 1–20 with an AGENTS.md and 20 skills'), value: ms(median(furnished)) },
  ];
}

async function memoryAdded(editor, data) {
  await editor.setServers({ ...largeServers(data), memory: devServers(data).memory });
  await editor.restart();
  const before = await editor.memory();
  const after = async (steps) => {
    await takeSteps(editor, steps);
    const { used, resident } = await editor.memory();
    return `${mebibytes(used - before.used)} / ${mebibytes(resident - before.resident)}`;
  };
  return [
    {
      figure: 'extension-host memory added, 2,988 tools and 1,000 messages: in use / resident, MiB',
      value: await after(500),
      target: '≤ 100',
    },
    { figure: 'the same after 500 more steps', value: await after(500), target: 'level' },
  ];
}

export default function hostCosts({ data }) {
  const settings = ({ timedApi }) => ({
    'patchbay.baseUrl': timedApi.url,
    'patchbay.mcpServers': devServers(data),
    'patchbay.permissions': { allow: ['memory/*'] },
    'patchbay.maxSteps': 1_000,
  });
  return inEditor(settings, async (editor) => [...(await stepTimes(editor)), ...(await memoryAdded(editor, data))]);
}
