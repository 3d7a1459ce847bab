// Mocha inside the extension host, whose console reaches no terminal: the launcher prints the report from a file.
import { appendFileSync } from 'node:fs';
import { format } from 'node:util';
import { rootHooks } from './window.js';

const report = (...line) => appendFileSync(process.env.TEST_REPORT, `${format(...line)}\n`);

export async function runSuite(testFiles) {
  try {
    const { default: Mocha } = await import('mocha');
    Mocha.reporters.Base.consoleLog = report;
    const mocha = new Mocha({ timeout: 120_000, forbidOnly: true, forbidPending: true, failZero: true, rootHooks });
    mocha.suite.emit('pre-require', globalThis, undefined, mocha);
    for (const load of testFiles) await load();
    if (await new Promise((resolve) => mocha.run(resolve))) throw new Error('The suite failed.');
  } catch (error) {
    report(error.stack);
    throw error;
  }
}
