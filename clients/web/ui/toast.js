// A passing message.

import { byId } from './dom.js';

/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** @param {string} text */
export function toast(text) {
  const element = Object.assign(byId('toast'), { textContent: text, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => (element.hidden = true), 3000 + 40 * text.length);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const report = (error) => toast(messageOf(error));
