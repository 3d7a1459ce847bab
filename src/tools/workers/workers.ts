import { join } from 'node:path';
import { Worker } from 'node:worker_threads';

/** Starts the bundles that do heavy work off the extension host's thread. Their memory goes when they end. */
export class Workers {
  constructor(private readonly folder: string) {}

  start(name: 'script' | 'scaler' | 'screen', workerData: unknown): Worker {
    return new Worker(join(this.folder, `${name}-worker.cjs`), {
      workerData,
      env: {},
      execArgv: [],
      resourceLimits: { stackSizeMb: 16 },
    });
  }
}
