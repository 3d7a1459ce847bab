import assert from 'node:assert/strict';
import { gistOf } from '../../src/editor/servers/gist.ts';

describe('the gist of a failure', () => {
  it('is wrapped between words', () => {
    assert.deepEqual(gistOf('The command "demo" was not found. Install it, or give its full path.'), [
      'The command "demo" was not found.',
      'Install it, or give its full',
      'path.',
    ]);
  });

  it('has the error of a crash, without its trace', () => {
    const node = 'file:///s.js:1\nthrow new Error("No token");\n^\n\nError: No token\n    at s.js:1\n\nNode.js v22.1.0';
    const python = 'Traceback (most recent call last):\n  File "s.py", line 1\nKeyError: TOKEN';
    for (const [output, gist] of [
      [node, 'Error: No token'],
      [python, 'KeyError: TOKEN'],
      ['starting\ntoken missing', 'token missing'],
    ])
      assert.deepEqual(gistOf(`It exited with code 1.\n${output}`), ['It exited with code 1.', gist]);
  });
});
