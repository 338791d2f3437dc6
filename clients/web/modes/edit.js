// The edit mode: paints terrain and places units on a draft of the battle's first setup.

import { line } from '../art/brush.js';
import { FIGURE_NAMES } from '../art/figures.js';
import { byId, capitalised, create } from '../ui/dom.js';
import { describeTerrain, terrainName } from '../ui/inspector.js';
import { picture, portrait, tilePicture } from '../ui/pictures.js';
import { saveSetup } from '../ui/setup-file.js';
import { UnitForm } from '../ui/unit-form.js';

/** @import { Hex } from '../battle/tilemap.js' */
/**
 * @typedef {object} Tool
 * @property {string} id
 * @property {string} name
 * @property {string} title
 * @property {HTMLCanvasElement} icon
 * @property {(cell: Hex) => void} use
 * @property {boolean} [drags]
 */

/** @param {string} path */
const icon = (path) => picture((ctx) => line(ctx, '#7c829c', 7, path));
const CROSS = 'M-20-20l40 40M20-20l-40 40';

export class EditMode {
  #toolId = 'select';
  /** @type {Tool[]} */
  #tools = [];
  /** @type {string | undefined} */
  #selected;
  #team = byId('edit-team', 'input');

  /**
   * @param {import('../app.js').Table} table
   * @param {import('../battle/draft.js').Draft} draft
   * @param {() => void} play
   */
  constructor({ board }, draft, play) {
    this.board = board;
    this.draft = draft;
    this.form = new UnitForm((id, fields) => {
      draft.update(id, fields);
      this.release();
    });

    const { teams } = draft.scene;
    const offered = new Set([...teams, 'blue', 'red', 'green', 'yellow']);
    byId('teams').replaceChildren(...Array.from(offered, (value) => create('option', { value })));
    this.#team.value = teams[0] ?? 'blue';
    this.#team.onchange = () => this.#showTools();
    byId('edit-play').onclick = play;
    byId('edit-save').onclick = () => {
      saveSetup(draft.setup);
      draft.isUnsaved = false;
    };
    byId('edit-undo').onclick = () => {
      draft.undo();
      board.show(draft.scene);
      this.release();
    };

    board.show(draft.scene);
    this.#showTools();
    this.release();
  }

  leave() {}

  point() {}

  isPainting() {
    return this.#tool?.drags ?? false;
  }

  /** @param {Hex} cell */
  choose(cell) {
    this.#tool?.use(cell);
    this.board.repaint(this.isPainting() ? [cell] : []);
  }

  release() {
    const { draft } = this;
    draft.endStroke();
    const unit = this.#selected === undefined ? undefined : draft.scene.units.get(this.#selected);
    this.form.show(unit);
    this.board.mark({ range: unit && [unit.at] });
    byId('edit-undo', 'button').disabled = !draft.mayUndo;
  }

  get #tool() {
    return this.#tools.find(({ id }) => id === this.#toolId);
  }

  /** @returns {Tool[]} */
  #terrainTools() {
    const { draft } = this;
    /** @type {(key?: string) => Pick<Tool, 'use' | 'drags'>} */
    const brush = (key) => ({ use: (cell) => draft.paint(cell, key), drags: true });
    return [
      ...Array.from(draft.terrains, ([key, terrain]) => ({
        id: `terrain ${key}`,
        name: terrainName(key, terrain),
        title: describeTerrain(key, terrain),
        icon: tilePicture(key, draft.terrains),
        ...brush(key),
      })),
      { id: 'hole', name: 'hole', title: 'Take cells off the map', icon: icon(CROSS), ...brush() },
    ];
  }

  /** @returns {Tool[]} */
  #unitTools() {
    const { draft } = this;
    const team = this.#team.value.trim() || 'blue';
    /** @type {(onEmpty: (cell: Hex) => string | undefined) => Tool['use']} */
    const selecting = (onEmpty) => (cell) => {
      this.#selected = draft.scene.unitAt(cell)?.id ?? onEmpty(cell);
    };
    return [
      {
        id: 'select',
        name: 'select',
        title: 'Choose a unit, then a cell to move it to',
        icon: icon('M-16-26v46l12-11 9 19 9-4-9-18h16z'),
        use: selecting((at) => void (this.#selected && draft.update(this.#selected, { at }))),
      },
      ...FIGURE_NAMES.map((figure) => ({
        id: figure,
        name: figure,
        title: `Place a unit for ${team}`,
        icon: portrait(figure, draft.scene.liveries.of(team)),
        use: selecting((cell) => draft.place(cell, team, figure)),
      })),
      {
        id: 'remove',
        name: 'remove',
        title: 'Remove a unit',
        icon: icon(CROSS),
        use: (cell) => draft.remove(cell),
      },
    ];
  }

  #showTools() {
    const palettes = { 'terrain-tools': this.#terrainTools(), 'unit-tools': this.#unitTools() };
    this.#tools = Object.values(palettes).flat();
    for (const [palette, tools] of Object.entries(palettes)) {
      const labels = tools.map(({ id, name, title, icon }) => {
        const checked = id === this.#toolId;
        const radio = create('input', { type: 'radio', name: 'tool', checked });
        radio.onchange = () => (this.#toolId = id);
        return create('label', { title }, radio, icon, capitalised(name));
      });
      byId(palette).replaceChildren(...labels);
    }
  }
}
