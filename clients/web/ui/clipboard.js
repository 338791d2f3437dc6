import { create } from './dom.js';

/**
 * A button that copies text, and says so.
 * @param {string} caption
 * @param {() => string} text
 */
export function copyButton(caption, text) {
  const button = create('button', { type: 'button' }, caption);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = 'Copied';
      setTimeout(() => (button.textContent = caption), 1500);
    } catch {
      // Plain HTTP beyond localhost has no clipboard.
      prompt('Copy this:', text());
    }
  };
  return button;
}
