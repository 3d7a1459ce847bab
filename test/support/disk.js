// Makes appends to chat logs fail, as a crash or a full disk would.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { appendFileSync } = fs;
const failure = (code, text) => Object.assign(new Error(`${code}: ${text}, write`), { code });

function replaceAppend(append) {
  fs.appendFileSync = append;
  syncBuiltinESMExports();
}

/**
 * After `writes` more appends, only the share `written` of the next one reaches the disk, and nothing of any later one.
 * A crash also leaves the process no chance to tidy up. `mend` ends the failure.
 */
export function failDisk({ writes = 0, written = 0.5, crash = false }) {
  const disk = { failed: false, mend: () => replaceAppend(appendFileSync) };
  let left = writes;
  let remains;
  replaceAppend((path, data, options) => {
    if (!path.endsWith('log.jsonl') || left-- > 0) return appendFileSync(path, data, options);
    if (!disk.failed) {
      appendFileSync(path, data.subarray(0, Math.round(data.length * written)), options);
      remains = [path, fs.readFileSync(path)];
    }
    disk.failed = true;
    throw crash ? failure('EIO', 'the process is gone') : failure('ENOSPC', 'no space left on device');
  });
  if (crash) {
    disk.mend = () => {
      replaceAppend(appendFileSync);
      if (remains) fs.writeFileSync(...remains);
    };
  }
  return disk;
}
