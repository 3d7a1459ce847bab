import { parentPort, workerData } from 'node:worker_threads';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core';

export interface ScriptJob {
  code: string;
  memoryBytes: number;
}

/** What a script asks of the host. */
export type HostRequest = { kind: 'call'; name: string; input: unknown } | { kind: 'result'; handle: string };
export type HostReply = { id: number; text: string; failed: boolean };

export type FromScript =
  | { type: 'request'; id: number; request: HostRequest }
  | { type: 'log'; text: string }
  | { type: 'idle' }
  | { type: 'end'; text: string; failed: boolean };

/** Runs inside QuickJS. Only JSON text crosses the border, where a bare NUL would end a string, and `post` is the only way out. */
const PRELUDE = String.raw`(post, code) => {
  const send = (message) => post(JSON.stringify(message));
  const waiting = new Map();
  let lastId = 0;
  const ask = (request) => new Promise((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject });
    send({ type: 'request', id: lastId, request });
  });
  const quoteLongIntegers = (json) =>
    json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, (token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(+token) ? '"' + token + '"' : token);
  const parsed = (text) => {
    try { return JSON.parse(/\d{16}/.test(text) ? quoteLongIntegers(text) : text); } catch { return text; }
  };
  const show = (value) => (typeof value === 'string' ? value : JSON.stringify(value) ?? '');
  const globals = {
    call: (name, input = {}) => ask({ kind: 'call', name: String(name), input }).then(parsed),
    resultText: (handle) => ask({ kind: 'result', handle: String(handle) }),
    result: (handle) => globals.resultText(handle).then(parsed),
    console: { log: (...values) => send({ type: 'log', text: values.map(show).join(' ') }) },
  };
  const AsyncFunction = (async () => {}).constructor;
  (async () => show(await new AsyncFunction(...Object.keys(globals), JSON.parse(code))(...Object.values(globals))))().then(
    (text) => send({ type: 'end', text, failed: false }),
    (error) => send({ type: 'end', text: String(error ?? 'out of memory'), failed: true }),
  );
  return (id, failed, json) => (failed ? waiting.get(id).reject(new Error(JSON.parse(json))) : waiting.get(id).resolve(JSON.parse(json)));
}`;

// Node has it, but only the DOM typings say so.
declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

async function run({ code, memoryBytes }: ScriptJob): Promise<void> {
  const port = parentPort!;

  // The WebAssembly memory is the limit that holds: QuickJS's own count misses large buffers.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: memoryBytes / 65_536 });
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const vm = quickJs.newRuntime({ maxStackSizeBytes: 256_000 }).newContext();
  const post = vm.newFunction('post', (json) => {
    port.postMessage(JSON.parse(vm.getString(json)));
  });
  const start = vm.unwrapResult(vm.evalCode(PRELUDE));
  const deliver = vm.unwrapResult(vm.callFunction(start, vm.undefined, post, vm.newString(JSON.stringify(code))));
  const advance = () => {
    vm.unwrapResult(vm.runtime.executePendingJobs());
    port.postMessage({ type: 'idle' } satisfies FromScript);
  };
  port.on('message', ({ id, failed, text }: HostReply) => {
    vm.newString(JSON.stringify(text)).consume((value) =>
      vm.unwrapResult(vm.callFunction(deliver, vm.undefined, vm.newNumber(id), failed ? vm.true : vm.false, value)),
    );
    advance();
  });
  advance();
}

void run(workerData as ScriptJob);
