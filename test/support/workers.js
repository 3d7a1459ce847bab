import { buildWorkers } from '../../scripts/bundles.js';
import { Workers } from '../../src/tools/workers/workers.ts';
import { scratchFolder } from './scratch.js';

let built;

/** The real workers, bundled once for a test run. */
export function testWorkers() {
  const folder = scratchFolder();
  return (built ??= buildWorkers(folder).then(() => new Workers(folder)));
}
