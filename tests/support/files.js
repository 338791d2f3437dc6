// Where things are, for tests.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The top of the repository. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

const folders = [];
process.on('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** A new empty folder, removed when this process exits. */
export function tempDir() {
  folders.push(mkdtempSync(join(tmpdir(), 'hexturn-')));
  return folders.at(-1);
}

/** A fresh copy of the setup api/examples/NAME.json. */
export function example(name) {
  return JSON.parse(readFileSync(join(root, 'api/examples', `${name}.json`), 'utf8'));
}
