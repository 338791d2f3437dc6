// Makes clients, and asks for the server's key when it turns out to have one. The key is kept for
// this tab alone, and never in the address.

import { Client, ProblemError } from '../../js/src/index.js';
import { byId } from './dom.js';
import { listRequest } from './requests.js';

const STORED = 'hexturn.key';

/** @param {string} key */
export const rememberKey = (key) => sessionStorage.setItem(STORED, key);

/**
 * @param {string} reason
 * @returns {Promise<string>} Empty if the question was dismissed.
 */
function askForKey(reason) {
  const dialog = byId('key-dialog', 'dialog');
  const input = byId('key', 'input');
  byId('key-reason').textContent = reason;
  dialog.returnValue = '';
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      resolve(dialog.returnValue && input.value.trim());
      input.value = '';
    };
  });
}

/**
 * Runs `work` with a client, and again with each key entered for as long as it is refused.
 * @template T
 * @param {(client: Client) => Promise<T>} work
 * @param {string} [seatToken] Tried instead of the remembered key.
 */
export async function withAccess(work, seatToken) {
  const url = new URL('.', location.href);
  let token = seatToken ?? sessionStorage.getItem(STORED);
  for (;;) {
    try {
      return await work(new Client({ url, token, onRequest: listRequest }));
    } catch (error) {
      if (!(error instanceof ProblemError) || error.status !== 401) throw error;
      const refused = token === seatToken ? "This link's token" : 'That key';
      token = await askForKey(
        token
          ? `${refused} was refused.`
          : 'It is the one given as --api-key, or the one the server showed when it started.',
      );
      if (!token) throw error;
      rememberKey(token);
    }
  }
}
