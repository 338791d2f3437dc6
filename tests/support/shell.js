// Runs programs, and the commands that the docs print.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { root, tempDir } from './files.js';

/** Gives a program's standard output, and fails unless it exits with 0. `env` adds variables. */
export async function run(program, args, { env, cwd = root } = {}) {
  const options = { cwd, env: { ...process.env, no_proxy: '127.0.0.1', ...env } };
  try {
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout.slice(-2000)}`, { cause: error });
  }
}

/** The text of each block of `language` in a Markdown page of the repository. */
export function codeBlocks(page, language) {
  const blocks = readFileSync(join(root, page), 'utf8').matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

/**
 * Runs, in one shell, the page's `sh` blocks that use curl, against `url` in place of the default
 * address. Fails unless each curl in them runs and succeeds. Gives what they print.
 */
export async function runCurlLines(page, url, cwd = root) {
  const lines = codeBlocks(page, 'sh')
    .filter((block) => /\bcurl /.test(block))
    .join('')
    .replaceAll('http://127.0.0.1:8080', url);
  const successes = join(tempDir(), 'successes');
  writeFileSync(successes, '');
  const strictCurl = 'curl() { command curl -sS --fail-with-body "$@" && echo >>"$SUCCESSES"; }';
  const script = `set -e\n${strictCurl}\n${lines}`;
  const output = await run('sh', ['-c', script], { cwd, env: { SUCCESSES: successes } });
  assert.equal(readFileSync(successes).length, lines.match(/\bcurl /g).length, output);
  return output;
}
