import { BUILTIN, textResult, type Tool } from '../tool';
import type { Sum } from './arithmetic';

const OPERATIONS: Sum['operation'][] = ['add', 'subtract', 'multiply', 'divide', 'power', 'modulo'];
const OPERAND = { type: ['number', 'string'], pattern: '^-?\\d{1,100}(\\.\\d{1,100})?([eE][+-]?\\d{1,3})?$' };

export const calculate: Tool = {
  name: 'calculate',
  description:
    'Does exact arithmetic (math) on two numbers: add, subtract, multiply, divide, power or modulo (the remainder, with the sign of b). Write a number with more than 15 digits as a string.',
  inputSchema: {
    type: 'object',
    properties: { operation: { enum: OPERATIONS }, a: OPERAND, b: OPERAND },
    required: ['operation', 'a', 'b'],
  },
  provider: BUILTIN,
  prepare: (input) => ({
    effects: [],
    run: async () => textResult((await import('./arithmetic')).compute(input as Sum)),
  }),
};
