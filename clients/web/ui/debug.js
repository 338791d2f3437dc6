// The debug view: coordinates and tile ids on the cells, and the list of requests.

import { cellKey } from '../battle/tilemap.js';
import { byId } from './dom.js';
import { report } from './toast.js';

export class DebugView {
  #on = false;
  /** @type {import('../../js/src/index.js').BattleClient | undefined} */
  #api;
  /** @type {Map<string, number> | undefined} Fetched when first wanted. */
  #ids;

  /** @param {import('../board/board.js').Board} board */
  constructor(board) {
    this.board = board;
    byId('debug').onclick = () => {
      this.#on = !this.#on;
      byId('debug').ariaPressed = String(this.#on);
      byId('requests-panel').hidden = !this.#on;
      byId('journal-panel').hidden = this.#on;
      this.#label().catch(report);
    };
  }

  /** @param {import('../../js/src/index.js').BattleClient} [api] None for a map with no ids yet. */
  follow(api) {
    if (api !== this.#api) this.#ids = undefined;
    this.#api = api;
    this.#label().catch(report);
  }

  async #label() {
    this.board.setLabels(this.#on ? (cell) => this.#ids?.get(cellKey(cell)) : undefined);
    const api = this.#api;
    if (!this.#on || !api || this.#ids) return;
    const { tiles } = await api.map();
    if (api === this.#api) this.#ids = new Map(tiles.map((tile) => [cellKey(tile), tile.id]));
    this.board.redraw();
  }
}
