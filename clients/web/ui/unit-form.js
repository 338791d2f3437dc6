// The editor's form for one unit. An empty field leaves the value to the server's default.

import { figureOf } from '../art/figures.js';
import { nameOf } from '../battle/scene.js';
import { byId } from './dom.js';

/** @import { Piece } from '../battle/scene.js' */

const NUMBERS = /** @type {const} */ (['hp', 'power', 'move', 'speed']);

export class UnitForm {
  #form = byId('unit-form', 'form');
  /** @type {Piece | undefined} */
  #unit;

  /** @param {(id: string, fields: Partial<Piece>) => void} onChange */
  constructor(onChange) {
    this.#form.onsubmit = (event) => event.preventDefault();
    this.#form.onchange = ({ target }) => {
      const { name } = /** @type {HTMLInputElement} */ (target);
      if (this.#unit) onChange(this.#unit.id, this.#read(this.#unit, name));
    };
  }

  /** @param {Piece} [unit] */
  show(unit) {
    this.#unit = unit;
    this.#form.hidden = !unit;
    if (!unit) return;
    this.#input('name').value = nameOf(unit);
    for (const name of NUMBERS) this.#input(name).value = String(unit[name] ?? '');
    this.#input('near').value = String(unit.reach?.[0] ?? 1);
    this.#input('far').value = String(unit.reach?.[1] ?? 1);
    this.#form.scrollIntoView({ block: 'nearest' });
  }

  /** @param {string} name */
  #input(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }

  /** @type {(unit: Piece, changed: string) => Partial<Piece>} */
  #read(unit, changed) {
    /** @param {string} name */
    const number = (name) =>
      this.#input(name).value ? this.#input(name).valueAsNumber : undefined;
    if (changed === 'name') {
      return {
        data: { look: figureOf(unit), ...Object(unit.data), name: this.#input('name').value },
      };
    }
    if (changed === 'near' || changed === 'far')
      return { reach: [number('near') ?? 1, number('far') ?? 1] };
    return { [changed]: number(changed) };
  }
}
