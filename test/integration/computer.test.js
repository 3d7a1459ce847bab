import assert from 'node:assert/strict';
import { PhotonImage } from '@silvia-odwyer/photon-node';
import { ComputerUse } from '../../src/computer/source.ts';
import { call, resultsIn } from '../support/fake-api/index.js';
import { DIALECTS, useHosts } from '../support/host.js';
import { cleanEnvironment, scratchFolder, until } from '../support/scratch.js';
import { openRecorder, startDisplay } from '../support/x-display.js';

const TOOLSET = 'computer_toolset_20260801';
const [SHIFT, CONTROL] = [1, 4];
const act = (action, input) => call('computer', { action, ...input });

function pictureIn({ content }) {
  const image = PhotonImage.new_from_byteslice(Buffer.from(content[0].source.data, 'base64'));
  const [size, pixels] = [[image.get_width(), image.get_height()], image.get_raw_pixels()];
  return { size, at: (x, y) => [...pixels.subarray((y * size[0] + x) * 4).subarray(0, 3)] };
}

describe('computer use', function () {
  this.timeout(300_000);
  const startHost = useHosts();
  let display, recorder;
  before(async () => {
    display = await startDisplay();
    recorder = await openRecorder(display, '400x300+0+0');
  });
  after(() => display.stop());
  beforeEach(() => recorder.forget());

  async function start({ on = display, env, ...options } = {}) {
    const host = await startHost({ rules: { allow: ['computer'] }, ...options });
    const machine = { platform: 'linux', env: { ...host.env, XAUTHORITY: on.XAUTHORITY, ...env } };
    host.computer = new ComputerUse(machine, host.options.workers);
    host.catalogue.add(host.computer);
    host.computer.use(on.name);
    host.run = async (...calls) => {
      host.api.script(calls, 'Done.');
      await host.ask();
      return resultsIn(host.api.last);
    };
    return host;
  }

  async function recorded(type, amount) {
    await until(() => recorder.events(type).length >= amount);
    return recorder.events(type);
  }

  for (const dialect of DIALECTS) {
    it(`clicks and types in a real window, and sees the screen (${dialect})`, async () => {
      const host = await start({ dialect });
      const results = await host.run(
        act('left_click', { coordinate: [200, 150], text: null }),
        act('type', { text: '-Hi $x\n' }),
        act('screenshot'),
      );
      const [click] = await recorded('ButtonPress', 1);
      assert.deepEqual([click.at, click.button], ['200,150', 1]);
      const keys = (await recorded('KeyPress', 9)).map(({ key }) => key).filter((key) => key !== 'Shift_L');
      assert.deepEqual(keys, ['minus', 'H', 'i', 'space', 'dollar', 'x', 'Return']);
      const picture = pictureIn(results[2]);
      assert.deepEqual(picture.size, [1024, 768]);
      assert.deepEqual(
        [picture.at(399, 299), picture.at(400, 300)],
        [
          [255, 255, 255],
          [0, 0, 0],
        ],
      );

      const given = host.api.last.tools.filter(({ type, name }) => type === TOOLSET || name === 'computer');
      assert.deepEqual(
        given.map(({ type }) => type),
        [dialect === 'claude' ? TOOLSET : undefined],
      );
      assert.equal(results[0].toolset_name, dialect === 'claude' ? 'computer' : undefined);
      assert.deepEqual(
        host.calls.map(({ tool, input }) => `${tool} ${input.action}`),
        ['computer left_click', 'computer type', 'computer screenshot'],
      );
      host.assertEachRequestExtendsTheLast();
    });
  }

  it('spells the tool out for a model without the toolset, and follows the setting within a chat', async () => {
    const host = await start();
    const offered = () => host.api.last.tools.flatMap(({ type, name }) => (type ?? name).match(/^computer.*/) ?? []);
    await host.run(act('mouse_move', { coordinate: [7, 9] }));
    assert.deepEqual(offered(), [TOOLSET]);
    host.settings.model = 'claude-haiku-4-5';
    assert.equal((await host.run(act('cursor_position')))[0].text, 'X=7,Y=9');
    assert.deepEqual(offered(), ['computer']);
    host.computer.use('');
    await host.ask();
    assert.deepEqual(offered(), []);
  });

  it('has every button, the wheel, drags and held keys', async () => {
    const host = await start();
    await host.run(
      act('right_click', { coordinate: [100, 100], text: 'CTRL+Shift' }),
      act('middle_click'),
      act('double_click'),
      act('triple_click'),
      act('scroll', { scroll_direction: 'down', scroll_amount: 2 }),
      act('left_mouse_down'),
      act('left_mouse_up'),
      act('left_click_drag', { start_coordinate: [110, 120], coordinate: [300, 200] }),
    );
    const releases = await recorded('ButtonRelease', 11);
    const presses = recorder.events('ButtonPress');
    assert.deepEqual(
      presses.map(({ button }) => button),
      [3, 2, 1, 1, 1, 1, 1, 5, 5, 1, 1],
    );
    assert.deepEqual([presses[0].state, presses[1].state], [CONTROL + SHIFT, 0]);
    assert.deepEqual([presses.at(-1).at, releases.at(-1).at], ['110,120', '300,200']);
  });

  it('takes key names in any case, and none of them as a command', async () => {
    const host = await start();
    const keys = ['ctrl+S', 'enter', 'PAGEDOWN', 'ctrl+/', 'ctrl++', 'f5', '1'];
    await host.run(
      act('mouse_move', { coordinate: [200, 200] }),
      ...keys.map((text) => act('key', { text })),
      act('key', { text: 'tab', repeat: 2 }),
    );
    const pressed = (await recorded('KeyPress', 13)).map(({ key }) => key).filter((key) => !key.endsWith('_L'));
    assert.deepEqual(pressed, ['s', 'Return', 'Next', 'slash', 'plus', 'F5', '1', 'Tab', 'Tab']);
    assert.match((await host.run(act('key', { text: 'exec' })))[0].text, /no key named exec/);
    assert.match((await host.run(act('key', { text: 'a exec true' })))[0].text, /is not a key/);
    assert.match((await host.run(act('key', { text: '--help' })))[0].text, /is not a key/);
  });

  it('lets go of a held key on Stop', async () => {
    const host = await start();
    const turn = host.run(
      act('mouse_move', { coordinate: [200, 200] }),
      act('hold_key', { text: 'shift', duration: 300 }),
    );
    await recorded('KeyPress', 1);
    await host.chat.stop();
    await turn;
    assert.equal((await recorded('KeyRelease', 1))[0].key, 'Shift_L');
  });

  it('asks first, and runs nothing after an action that was denied or failed', async () => {
    const host = await start({ rules: {} });
    const turn = host.run(act('left_click', { coordinate: [5, 5] }), act('type', { text: 'rm' }));
    assert.deepEqual((await host.answer({ accepted: false })).input, { action: 'left_click', coordinate: [5, 5] });
    assert.match((await turn)[1].text, /^Not executed: an earlier computer action/);

    host.rules.allow = ['computer'];
    for (const [wrong, why] of [
      [act('left_click', { coordinate: [1024, 5] }), /not on the screen, which is 1024 by 768/],
      [act('zoom', { region: [50, 50, 10, 90] }), /not on the screen/],
      [act('mouse_move'), /needs "coordinate"/],
    ]) {
      const [first, second] = await host.run(wrong, act('type', { text: 'rm' }));
      assert.match(first.text, why);
      assert.match(second.text, /^Not executed/);
    }
    await host.run(act('left_click', { coordinate: [150, 150] }));
    assert.deepEqual(
      (await recorded('ButtonPress', 1)).map(({ at }) => at),
      ['150,150'],
    );
    assert.deepEqual(recorder.events('KeyPress'), []);
  });

  for (const depth of [24, 16]) {
    it(`scales a large ${depth}-bit screen down, and clicks and zooms by the screenshot's coordinates`, async () => {
      const large = await startDisplay(`2560x1440x${depth}`);
      try {
        const far = await openRecorder(large, '400x300+2000+1000');
        await large.open('xmessage', 'xmessage', '-bg', 'red', '-geometry', '600x400+0+0', '.');
        const host = await start({ on: large });
        const [screenshot, , position, zoom] = await host.run(
          act('screenshot'),
          act('left_click', { coordinate: [1200, 650] }),
          act('cursor_position'),
          act('zoom', { region: [1016, 600, 1216, 700] }),
        );
        assert.deepEqual(pictureIn(screenshot).size, [1429, 804]);
        assert.deepEqual(pictureIn(screenshot).at(150, 100), [255, 0, 0]);
        assert.equal((await until(() => far.events('ButtonPress')[0])).at, '2150,1164');
        assert.equal(position.text, 'X=1200,Y=650');
        const close = pictureIn(zoom);
        assert.deepEqual(
          [close.size, close.at(600, 300), close.at(800, 300)],
          [
            [1429, 714],
            [0, 0, 0],
            [255, 255, 255],
          ],
        );
      } finally {
        await large.stop();
      }
    });
  }

  it('says so when the display does not let it in', async () => {
    const host = await start({ env: { XAUTHORITY: undefined } });
    assert.match((await host.run(act('screenshot')))[0].text, /The display :\d+ cannot be opened/);
  });

  it('gives no tool, and says why, where it cannot work', () => {
    const obstacle = (name, machine) => {
      const source = new ComputerUse({ platform: 'linux', env: cleanEnvironment(), ...machine });
      source.use(name);
      assert.deepEqual(source.tools(), []);
      return source.obstacle;
    };
    assert.equal(obstacle(''), undefined);
    assert.match(obstacle(display.name, { platform: 'darwin' }), /only on Linux/);
    assert.match(obstacle(display.name, { platform: 'win32' }), /only on Linux/);
    assert.match(obstacle('99'), /not the name of an X display/);
    assert.match(obstacle(display.name, { editorDisplay: `unix${display.name}.0` }), /approve its own calls/);
    assert.match(
      obstacle(display.name, { env: { PATH: scratchFolder() } }),
      /needs xdotool and xwd.*install xdotool x11-apps/,
    );
  });
});
