// Light or dark: as the system says, until the button says otherwise.

import { byId } from './dom.js';

const STORED = 'hexturn.theme';

/** @param {(dark: boolean) => void} onChange Also called at once. */
export function watchTheme(onChange) {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const systemTheme = () => (system.matches ? 'dark' : 'light');
  const { dataset } = document.documentElement;

  function apply() {
    dataset.theme = localStorage.getItem(STORED) ?? systemTheme();
    onChange(dataset.theme === 'dark');
  }

  byId('theme').onclick = () => {
    const wanted = dataset.theme === 'dark' ? 'light' : 'dark';
    if (wanted === systemTheme()) localStorage.removeItem(STORED);
    else localStorage.setItem(STORED, wanted);
    apply();
  };
  system.onchange = apply;
  apply();
}
