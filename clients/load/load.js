#!/usr/bin/env node
// Load-tests a running daemon. `--help` lists the options.
import { ConnectionError, ProblemError } from '../js/src/index.js';
import { printable, progressDisplay, resultText } from './display.js';
import { drive } from './drive.js';
import { readOptions, USAGE } from './options.js';

/** @param {Error & {code?: unknown}} error */
function explain(error) {
  if (error.name === 'AbortError') return 'Stopped before the load began.';
  if (error.code === 'ENOENT') return 'wrk is not installed. `make load` installs it.';
  const message = printable(error.message);
  if (error instanceof ConnectionError)
    return `${message} Start one with \`make run\`, or pass --url.`;
  if (error instanceof ProblemError && error.status === 401) {
    return `${message} Pass the daemon's key as --key, or in HEXTURN_API_KEY.`;
  }
  return message;
}

/** @param {import('./options.js').Options} options */
async function run(options) {
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort());
  const { progress, clear } = progressDisplay();
  /** @param {string[]} ids */
  function onLeft(ids) {
    clear();
    console.error(`These battles could not be deleted:\n${ids.map(printable).join('\n')}`);
    process.exitCode = 1;
  }
  const hooks = { progress, signal: interrupt.signal, onLeft };
  const result = await drive(options, hooks).finally(clear);
  console.log(options.json ? JSON.stringify(result, null, 2) : resultText(result));
  if (!result.ok) process.exitCode = 1;
}

let options;
try {
  options = readOptions(process.argv.slice(2));
  if (options.help) console.log(USAGE);
  else await run(options);
} catch (error) {
  console.error(explain(/** @type {Error} */ (error)));
  if (!options) console.error('--help lists the options.');
  process.exitCode = options ? 1 : 2;
}
