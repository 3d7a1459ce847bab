import { Decimal } from 'decimal.js';
import { ToolError } from '../tool';

const EXACT_DIGITS = 250;
const ROUNDED_DIGITS = 20;
/** JSON numbers with more digits may have lost some on the way here. */
const NUMBER_DIGITS = 15;

// Decimal arithmetic, because in binary 0.1 + 0.2 is not 0.3.
const Exact = Decimal.clone({
  precision: EXACT_DIGITS,
  modulo: Decimal.ROUND_FLOOR,
  toExpPos: EXACT_DIGITS,
  toExpNeg: -21,
});
const [Down, Up] = [Exact.clone({ rounding: Decimal.ROUND_DOWN }), Exact.clone({ rounding: Decimal.ROUND_UP })];

const OPERATIONS = {
  add: (a, b) => a.plus(b),
  subtract: (a, b) => a.minus(b),
  multiply: (a, b) => a.times(b),
  divide: (a, b) => a.dividedBy(b),
  power: (a, b) => a.toPower(b),
  modulo: (a, b) => a.modulo(b),
} satisfies Record<string, (a: Decimal, b: Decimal) => Decimal>;

export type Sum = { operation: keyof typeof OPERATIONS; a: number | string; b: number | string };

export function compute({ operation, a, b }: Sum): string {
  if ([a, b].some((operand) => typeof operand === 'number' && new Exact(operand).precision() > NUMBER_DIGITS))
    throw new ToolError(`Write a number with more than ${NUMBER_DIGITS} digits as a string.`);
  const [left, right] = [new Down(a), new Down(b)];
  if (right.isZero() && (operation === 'divide' || operation === 'modulo'))
    throw new ToolError('Cannot divide by zero.');
  const result = OPERATIONS[operation](left, right);
  if (result.isNaN()) throw new ToolError('The result is not a real number.');
  if (!result.isFinite()) throw new ToolError('The result is infinite or too large to write down.');
  if (result.isZero() && operation === 'power' && !left.isZero())
    throw new ToolError('The result is too small to write down.');
  // Only an exact result is the same whichever way it is rounded.
  if (result.equals(OPERATIONS[operation](new Up(a), right))) return result.toString();
  return `${result.toPrecision(ROUNDED_DIGITS, Decimal.ROUND_HALF_UP)} (rounded)`;
}
