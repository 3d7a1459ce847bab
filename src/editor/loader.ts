// The extension's entry. Most of a cold start is compiling, so V8's work on the bundle is kept from one window to the next.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type { ExtensionContext } from 'vscode';
import type * as Extension from '../extension';
import { sha256 } from '../storage/digest';
import { writePrivateFile } from '../storage/private-files';
import { trimFolder } from '../storage/quota';

/** By then V8 has also compiled the functions that opening the panel runs. */
const SAVE_AFTER_MS = 2_000;
const QUOTA_BYTES = 10_000_000;

const bundle = { exports: {} as Partial<typeof Extension> };

export function activate(context: ExtensionContext): Extension.PatchbayApi {
  const filename = context.asAbsolutePath('dist/extension.cjs');
  const source = readFileSync(filename, 'utf8');
  const folder = join(context.globalStorageUri.fsPath, 'compiled');
  // V8 itself compares only the source's length.
  const path = join(folder, sha256(source));
  const cachedData = existsSync(path) ? readFileSync(path) : undefined;
  const script = new Script(`(module, require) => {${source}\n}`, { filename, cachedData });
  (script.runInThisContext() as (...scope: unknown[]) => void)(bundle, require);

  const save = async () => {
    writePrivateFile(path, script.createCachedData());
    trimFolder(folder, QUOTA_BYTES);
  };
  // Failing to save costs the next window some time, and nothing more.
  if (script.cachedDataRejected !== false) setTimeout(() => void save().catch(() => {}), SAVE_AFTER_MS);
  return bundle.exports.activate!(context);
}

export const deactivate = () => bundle.exports.deactivate?.();
