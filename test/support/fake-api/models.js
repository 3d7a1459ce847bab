const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const newest = {
  context: 1_000_000,
  output: 128_000,
  thinking: ['adaptive'],
  thinksByDefault: true,
  efforts: EFFORTS,
  forcedChoice: false,
  deferred: true,
  systemMessages: true,
  minimumCached: 512,
};
const basic = {
  context: 200_000,
  output: 64_000,
  thinking: ['enabled', 'disabled'],
  efforts: [],
  forcedChoice: true,
  deferred: true,
  prefill: true,
  minimumCached: 4096,
};

export const MODELS = {
  'claude-opus-5-6': newest,
  'claude-sonnet-5-6': newest,
  'claude-fable-5-2': newest,
  'claude-haiku-5-5': { ...newest, thinking: ['adaptive', 'disabled'], forcedChoice: true },
  'claude-sonnet-5': {
    ...newest,
    thinking: ['adaptive', 'disabled'],
    forcedChoice: true,
    deferred: false,
    systemMessages: false,
    minimumCached: 1024,
  },
  'claude-haiku-4-5': basic,
  'local-model': { ...basic, context: 128_000, output: 8192, thinking: [], deferred: false },
};

/** A model as the Models API describes it. */
export function modelInfo(id, model) {
  const support = (names, supported) =>
    Object.fromEntries(names.map((name) => [name, { supported: supported.includes(name) }]));
  return {
    type: 'model',
    id,
    display_name: id,
    lifecycle: 'active',
    max_input_tokens: model.context,
    max_tokens: model.output,
    capabilities:
      model.capabilities === null
        ? null
        : {
            thinking: {
              supported: model.thinking.length > 0,
              types: support(['adaptive', 'enabled', 'disabled', 'between_tools'], model.thinking),
            },
            effort: { supported: model.efforts.length > 0, ...support(EFFORTS, model.efforts) },
            code_execution: { supported: model.efforts.length > 0 },
          },
  };
}
