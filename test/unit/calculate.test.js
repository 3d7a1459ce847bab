import assert from 'node:assert/strict';
import { readArguments } from '../../src/tools/arguments.ts';
import { calculate } from '../../src/tools/builtin/calculate.ts';
import { Entry } from '../../src/tools/entry.ts';

async function compute(a, operation, b) {
  const input = readArguments(new Entry(calculate), { operation, a, b });
  return (await calculate.prepare(input).run()).content[0].text;
}

describe('calculate', () => {
  for (const [a, operation, b, expected] of [
    [0.1, 'add', 0.2, '0.3'],
    ['9007199254740993', 'add', 1, '9007199254740994'],
    ['1e300', 'add', 1, '1.0000000000000000000e+300 (rounded)'],
    [1, 'subtract', 0.9, '0.1'],
    [1.1, 'multiply', -1.1, '-1.21'],
    [0, 'multiply', -1, '0'],
    [1, 'divide', 8, '0.125'],
    [2, 'divide', 3, '0.66666666666666666667 (rounded)'],
    [2, 'power', 100, '1267650600228229401496703205376'],
    [2, 'power', -2, '0.25'],
    [9, 'power', 0.5, '3'],
    [2, 'power', 0.5, '1.4142135623730950488 (rounded)'],
    [-7, 'modulo', 3, '2'],
    [7, 'modulo', -3, '-2'],
    [5.5, 'modulo', 0.2, '0.1'],
    ['1e999', 'modulo', 7, '6'],
  ]) {
    it(`${a} ${operation} ${b} is ${expected}`, async () => assert.equal(await compute(a, operation, b), expected));
  }

  for (const [a, operation, b, reason] of [
    [1, 'divide', 0, /by zero/],
    [1, 'modulo', '0.0', /by zero/],
    [-4, 'power', 0.5, /not a real number/],
    [0, 'power', -1, /infinite/],
    [9, 'power', '1e999', /too large/],
    [0.5, 'power', '1e999', /too small/],
    [2 ** 64, 'add', 1, /as a string/],
    ['0x10', 'add', 1, /Invalid arguments/],
    ['1,000', 'add', 1, /Invalid arguments/],
    [1, 'constructor', 1, /Invalid arguments/],
    [1, 'add', null, /Invalid arguments/],
  ]) {
    it(`refuses ${a} ${operation} ${b}`, () => assert.rejects(compute(a, operation, b), reason));
  }
});
