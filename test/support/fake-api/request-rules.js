import { promptTokens } from './prompt.js';
import { demand, demandFields } from './refusal.js';

export const BINDING_BETA = 'thinking-binding-controls-2026-08-01';
const UPDATES_BETA = 'thinking-display-updates-2026-08-18';

/** Each beta, and the request fields that it adds. */
const BETAS = {
  [BINDING_BETA]: '',
  'advisor-tool-2026-03-01': '',
  [UPDATES_BETA]: '',
  'context-management-2025-06-27': ' context_management',
  'compact-2026-01-12': ' context_management',
  'compact-2026-09-04': ' compaction',
};
const BASIC_FIELDS = 'model! messages! system tools tool_choice thinking output_config stream stop_sequences metadata';

export function checkRequest(body, { betas, plain, counting }) {
  for (const beta of betas) {
    demand(!plain && beta in BETAS, `Unexpected value(s) \`${beta}\` for the \`anthropic-beta\` header.`);
  }
  const extra = `${counting ? '' : ' max_tokens!'}${plain ? '' : ' cache_control container'}`;
  demandFields('', body, BASIC_FIELDS + extra + betas.map((beta) => BETAS[beta]).join(''));
  JSON.stringify(body, (key, value) => {
    const whole = key.isWellFormed() && (typeof value !== 'string' || value.isWellFormed());
    demand(whole, 'The request body is not valid JSON: no low surrogate in string');
    return value;
  });
}

export function checkAgainstModel(body, { betas, model }) {
  const { max_tokens: max = 1, thinking, tool_choice: choice, output_config: output } = body;
  demand(
    max <= model.output,
    `max_tokens: ${max} > ${model.output}, which is the maximum allowed number of output tokens for ${body.model}`,
  );
  demand(Number.isInteger(max) && max >= 0, 'max_tokens: Input should be a valid integer');
  if (thinking) {
    demandFields(
      'thinking',
      thinking,
      `type! display budget_tokens${betas.includes(BINDING_BETA) && thinking.type !== 'disabled' ? ' block_binding' : ''}`,
    );
    const unsupported =
      thinking.type === 'adaptive'
        ? 'adaptive thinking is not supported on this model'
        : `"thinking.type.${thinking.type}" is not supported for this model.`;
    const tooMuchEffort = thinking.type === 'disabled' && ['xhigh', 'max'].includes(output?.effort);
    demand(model.thinking.includes(thinking.type) && !tooMuchEffort, unsupported);
    const displays = [undefined, 'summarized', 'omitted', ...(betas.includes(UPDATES_BETA) ? ['updates'] : [])];
    demand(displays.includes(thinking.display), "thinking.display: Input should be 'summarized' or 'omitted'");
  }
  if (thinking?.type === 'enabled') {
    demand(thinking.budget_tokens >= 1024, 'thinking.budget_tokens: Input should be greater than or equal to 1024');
    demand(max > thinking.budget_tokens, '`max_tokens` must be greater than `thinking.budget_tokens`');
  }
  demand(!output?.effort || model.efforts.includes(output.effort), 'output_config.effort: not supported on this model');
  if (choice?.type === 'any' || choice?.type === 'tool') {
    demand(model.forcedChoice, 'tool_choice: type "tool" and "any" are not supported for this model.');
    demand(!thinking || thinking.type === 'disabled', 'Thinking may not be enabled when tool_choice forces tool use.');
    demand(
      choice.type === 'any' || body.tools?.some(({ name }) => name === choice.name),
      `tool_choice: no tool named ${choice.name}`,
    );
  }
  const tokens = promptTokens(body);
  demand(tokens <= model.context, `prompt is too long: ${tokens} tokens > ${model.context} maximum`);
}
