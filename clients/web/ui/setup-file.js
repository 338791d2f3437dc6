// Setups as files on the user's machine.

import { create } from './dom.js';
import { messageOf } from './toast.js';

/**
 * @param {File} file
 * @returns {Promise<import('../../js/src/index.js').Setup>}
 */
export async function readSetup(file) {
  try {
    // A fatal decoder refuses other encodings, where `file.text()` would garble the names.
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer()));
  } catch (cause) {
    throw new Error(`${file.name} is not JSON in UTF-8: ${messageOf(cause)}`, { cause });
  }
}

/** @param {import('../battle/setup.js').PlainSetup} setup */
export function saveSetup(setup) {
  const file = new Blob([JSON.stringify(setup, null, 2), '\n'], { type: 'application/json' });
  const href = URL.createObjectURL(file);
  create('a', { href, download: 'setup.json' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
