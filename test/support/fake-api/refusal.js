/** An error response of the API. */
export class Refusal extends Error {
  constructor(message, { status = 400, type = 'invalid_request_error', code, headers } = {}) {
    super(message);
    Object.assign(this, { status, type, code, headers });
  }
}

export function demand(condition, message, details) {
  if (!condition) throw new Refusal(message, details);
}

/** Refuses unknown and missing fields. In `fields`, a name that ends in `!` is required. */
export function demandFields(path, value, fields) {
  const names = fields.split(' ');
  const at = (key) => (path ? `${path}.${key}` : key);
  demand(value && typeof value === 'object' && !Array.isArray(value), `${path}: Input should be an object`);
  for (const key of Object.keys(value)) {
    demand(names.includes(key) || names.includes(`${key}!`), `${at(key)}: Extra inputs are not permitted`);
  }
  for (const key of names.filter((name) => name.endsWith('!')).map((name) => name.slice(0, -1))) {
    demand(value[key] !== undefined && value[key] !== null, `${at(key)}: Field required`);
  }
}
