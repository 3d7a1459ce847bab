import assert from 'node:assert/strict';
import { markCustomTools } from '../../src/workbench/checks/custom-tools.ts';
import { markSkills } from '../../src/workbench/checks/skills.ts';
import { checkTools } from '../../src/workbench/checks/tools.ts';
import { starterTool } from '../../src/workbench/starts.ts';

const GOOD = 'Forecasts rain and wind for a town. Use it before planning a trip.';
const tool = (changes) => ({ server: 'sky', name: 'forecast', description: GOOD, inputSchema: {}, ...changes });
const taking = (properties, rest) => tool({ inputSchema: { type: 'object', properties, ...rest } });
const findings = async (...tools) => (await checkTools(tools)).flat();
const checks = async (...tools) => (await findings(...tools)).map(({ check }) => check);
const marked = (text, marks) => marks.map(({ check, span }) => [check, text.substr(span.offset, span.length)]);

describe('definition checks of tools', () => {
  it('say what a name becomes when the API cannot take it', async () => {
    assert.match((await findings(tool({ name: 'sky.now' })))[0].message, /only letters.*as sky__sky_now_\w{6}\./);
    assert.match((await findings(tool({ name: 'x'.repeat(60) })))[0].message, /at most 64/);
    assert.deepEqual(await checks(tool({ server: 'my sky' })), []);
  });

  it('find a description that is missing or only repeats the name', async () => {
    for (const description of ['', 'Create a new gist', 'TODO', 'This tool creates gists.'])
      assert.deepEqual(await checks(tool({ name: 'createGist', description })), ['description'], description);
  });

  it('accept a short description that adds something, in any language, and a name that says it all', async () => {
    assert.deepEqual(await checks(tool({ name: 'browser_navigate', description: 'Navigate to a URL' })), []);
    assert.deepEqual(await checks(tool({ description: '查询城市的天气' })), []);
    assert.deepEqual(await checks(tool({ name: 'mark_all_mail_read', description: 'Mark all mail as read' })), []);
  });

  it('name the parameters that nothing explains, once for each tool', async () => {
    const text = { type: 'string' };
    const loop = { $ref: '#/$defs/Loop' };
    const properties = {
      zq: text,
      loop,
      town: text,
      pageSize: text,
      trip_id: text,
      unit: { enum: ['C', 'F'] },
      place: { anyOf: [{ $ref: '#/$defs/Place' }, { type: 'null' }] },
      stops: { type: 'array', items: { properties: { at: { description: 'A town' } } } },
    };
    const $defs = { Place: { description: 'A place' }, Loop: { items: loop } };
    const found = await findings(taking(properties, { $defs }));
    assert.deepEqual(
      found.map(({ message }) => message),
      ['The parameters zq, loop have no description, so Claude has to guess what to pass.'],
    );
  });

  it('try examples and defaults against the schema', async () => {
    const days = { type: 'integer', description: 'Days', maximum: 7, examples: [3, 30], default: '1' };
    const unit = { type: 'string', description: 'Unit', default: null };
    const found = await findings(taking({ days, unit }, { examples: [{ days: 2 }, { days: 'x' }] }));
    assert.deepEqual(
      found.map(({ path }) => path.slice(1).join('.')),
      ['examples.1', 'properties.days.examples.1', 'properties.days.default'],
    );
    assert.match(found[1].message, /^The example 30 does not fit the parameter days\. 30 is greater than 7/);
  });

  it('weigh a definition as Claude gets it', async () => {
    const long = 'Rain falls. '.repeat(500);
    assert.match((await findings(tool({ description: long })))[0].message, /about 2,0\d\d tokens.*Shorten/);
    assert.deepEqual(await checks(taking({}, { $defs: { Unused: { description: long } } })), []);
  });

  it('report a tool that cannot be used at all', async () => {
    assert.deepEqual(await checks(tool({ inputSchema: { type: 'string' } })), ['invalid']);
  });

  it('find tools that search confuses, and suggest an action parameter', async () => {
    const found = await findings(
      tool({ name: 'get_weather', description: 'Get the current weather for a city.' }),
      tool({ name: 'fetch_weather', description: 'Fetch the current weather for a city.' }),
    );
    assert.equal(found.length, 2);
    assert.match(found[0].message, /from fetch_weather\..*"action" parameter/);
  });

  it('leave opposites alone, and tools whose descriptions tell them apart', async () => {
    const service = (verb) =>
      tool({ name: `${verb}_service`, description: `${verb} a service on the staging cluster.` });
    assert.deepEqual(await checks(service('start'), service('stop')), []);
    const old = tool({ name: 'old_forecast', description: `${GOOD} Prefer new_forecast.` });
    assert.deepEqual(await checks(old, tool({ name: 'new_forecast' })), []);
  });
});

describe('definition checks of custom tools in a file', () => {
  const settings = (...tools) => JSON.stringify({ 'patchbay.customTools': tools }, null, 2);
  const starter = starterTool('file_history');

  it('find nothing in the start that Extend Claude writes, or in other settings', async () => {
    for (const text of [settings(starter), '', '{"a":', '{"patchbay.customTools": 1}'])
      assert.deepEqual(await markCustomTools(text), []);
  });

  it('mark the key at fault, whatever the comments and line ends', async () => {
    const schema = { ...starter.input_schema, properties: { path: {}, since: { type: 'string' } } };
    const clean = settings(
      { ...starter, name: 'a b' },
      { ...starter, name: 'history', description: 'History', input_schema: schema },
      { ...starter, name: 'sample', input_examples: [{ path: 1 }] },
      { ...starter, name: 'history' },
      7,
    );
    const saved = `// mine\r\n${clean.replaceAll('\n', ' // note\r\n')}`;
    for (const text of [clean, saved, `{"folders": [], "settings": ${clean},}`]) {
      assert.deepEqual(marked(text, await markCustomTools(text)), [
        ['invalid', '"name"'],
        ['invalid', '"input_examples"'],
        ['invalid', '"name"'],
        ['invalid', '7'],
        ['description', '"description"'],
        ['parameters', '"since"'],
      ]);
    }
  });
});

describe('definition checks of skills', () => {
  const skill = (name, description, rest = '', body = 'Do it.') => ({
    path: `/skills/${name}/SKILL.md`,
    text: `---\nname: ${name}\ndescription: ${description}\n${rest}---\n${body}\nname: not this`,
  });
  const marksOf = async (file, ...others) => marked(file.text, (await markSkills([file, ...others]))[0]);

  it('find nothing in a good skill, or in its copy for another agent', async () => {
    assert.deepEqual(await marksOf(skill('forecast', GOOD), skill('forecast', GOOD)), []);
  });

  it('mark a bad name, a thin description and long instructions', async () => {
    assert.deepEqual(await marksOf(skill('Bad_Name', GOOD)), [['name', 'name']]);
    assert.deepEqual(await marksOf(skill('forecast', GOOD, '', 'word '.repeat(4_000))), [['size', 'name']]);
    const thin = skill('release-notes', 'Release notes skill');
    for (const text of [thin.text, thin.text.replaceAll('\n', '\r\n')])
      assert.deepEqual(await marksOf({ ...thin, text }), [['description', 'description']]);
  });

  it('do not mind the description of a skill that only the user can choose', async () => {
    assert.deepEqual(await marksOf(skill('deploy', 'Deploy', 'disable-model-invocation: true\n')), []);
  });

  it('mark skills that Claude could not tell apart', async () => {
    assert.deepEqual(await marksOf(skill('forecast', GOOD), skill('outlook', GOOD)), [['alike', 'description']]);
  });

  it('mark the first line of a file that is no skill', async () => {
    assert.deepEqual(await marksOf({ path: '/skills/a/SKILL.md', text: '# Title\ntext' }), [['invalid', '# Title']]);
  });
});
