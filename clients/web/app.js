// Which battle is open, and in which mode.

import { ProblemError } from '../js/src/index.js';
import { Draft } from './battle/draft.js';
import { addressOf, keepInAddress, linkTo, readAddress } from './battle/link.js';
import { LiveBattle } from './battle/live.js';
import { driveOpponent } from './battle/opponent.js';
import { fetchHistory } from './battle/setup.js';
import { EditMode } from './modes/edit.js';
import { PlayMode } from './modes/play.js';
import { ReplayMode } from './modes/replay.js';
import { rememberKey, withAccess } from './ui/access.js';
import { DebugView } from './ui/debug.js';
import { byId, choose } from './ui/dom.js';
import { EXAMPLES, NewBattleDialog, fetchExample } from './ui/new-battle.js';
import { OrderBar } from './ui/order-bar.js';
import { openSeats } from './ui/seats.js';
import { messageOf, messageWithPlace, report, toast } from './ui/toast.js';

/** @import { Link } from './battle/link.js' */
/** @import { Board } from './board/board.js' */
/** @typedef {{board: Board, orderBar: OrderBar, live: LiveBattle, link: Link}} Table */
/** @typedef {import('./board/input.js').Listener & {leave: () => void}} Mode */

export class App {
  /** @type {Table | undefined} */
  table;
  /** @type {Mode | undefined} */
  mode;
  /** @type {Draft | undefined} Kept while the user looks at other modes. */
  draft;
  orderBar = new OrderBar((unit) => this.#pointAt(unit));
  newBattle = new NewBattleDialog(async (setup) => {
    if (!this.draft?.isUnsaved || confirm('Drop the changes made in Edit?'))
      await this.start(setup);
  });
  /** Rises with each change of battle or mode, so that a slow one cannot overtake a later one. */
  #change = 0;
  #modeName = 'play';

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.debug = new DebugView(board);
  }

  /** Opens what the address names, or else the first example. */
  async followAddress() {
    const { link, key } = readAddress();
    if (key !== undefined) {
      rememberKey(key);
      keepInAddress(link);
    }
    try {
      if (link) await this.#open(link);
      else await this.start(await fetchExample(Object.keys(EXAMPLES)[0]));
    } catch (error) {
      const isGone = error instanceof ProblemError && error.code === 'battle_not_found';
      byId('status').textContent = 'No battle is open';
      this.newBattle.open(isGone ? 'That battle is no longer on this server.' : messageOf(error));
    }
  }

  /**
   * Creates a battle, in which this page plays the first unit's team and the server the rest.
   * @param {import('../js/src/index.js').Setup} setup
   */
  async start(setup) {
    const { id, units } = await withAccess((client) => client.createBattle(setup));
    const link = linkTo(id, { teams: units.slice(0, 1).map(({ team }) => team), ai: true });
    if (readAddress().link) history.pushState(null, '', addressOf(link));
    else keepInAddress(link);
    await this.#open(link);
  }

  async restart() {
    if (this.table) await this.start((await fetchHistory(this.table.live.api)).setup);
  }

  async showSeats() {
    if (!this.table) return;
    const { live, link } = this.table;
    await openSeats(live, link, () => {
      keepInAddress(link);
      live.announceRest();
    });
  }

  /** @param {string} name */
  async enter(name) {
    const { table } = this;
    if (!table) return;
    const change = ++this.#change;
    const make = await this.#prepare(name, table).catch((error) => {
      choose(byId('modes'), this.#modeName);
      throw error;
    });
    if (change !== this.#change) return;
    this.mode?.leave();
    this.#modeName = name;
    choose(byId('modes'), name);
    for (const part of document.querySelectorAll('[data-for]')) {
      part.toggleAttribute('data-away', !part.matches(`[data-for~=${name}]`));
    }
    this.mode = make();
    this.debug.follow(name === 'edit' ? undefined : table.live.api);
  }

  /** @param {string} unit */
  #pointAt(unit) {
    const at = this.board.scene?.units.get(unit)?.at;
    if (!at) return;
    this.board.setFocus(at, 'touch');
    this.board.reveal(at);
    this.mode?.point(at);
  }

  /**
   * Fetches what a mode needs, while the present one stays on screen.
   * @type {(name: string, table: Table) => Promise<() => Mode>}
   */
  async #prepare(name, table) {
    const { api, scene } = table.live;
    if (name === 'replay') {
      const history = await fetchHistory(api);
      return () => new ReplayMode(table, history);
    }
    if (name === 'edit') {
      const draft = this.draft ?? new Draft((await fetchHistory(api)).setup, scene.liveries);
      return () =>
        new EditMode(table, (this.draft = draft), () =>
          this.start(draft.setup).catch((error) => toast(messageWithPlace(error))),
        );
    }
    return () => new PlayMode(table);
  }

  /** @param {Link} link */
  async #open(link) {
    const change = ++this.#change;
    const live = await withAccess(
      (client) => LiveBattle.open(client.battle(link.battle)),
      link.token,
    );
    if (change !== this.#change) return;
    this.table?.live.close();
    this.table = { board: this.board, orderBar: this.orderBar, live, link };
    this.draft = undefined;
    byId('invite').hidden = link.token !== undefined; // a seat's token cannot hand out seats
    await this.enter('play');
    this.board.canvas.focus();

    live.addEventListener(
      'connection',
      () => (byId('offline').hidden = live.connection !== 'lost'),
    );
    driveOpponent(live, link, report);
    live
      .follow(() => link.ai && link.guests.length > 0)
      .catch((error) => {
        live.close();
        // The battle has gone, the key has changed, or the store is an older one: look again.
        if (error instanceof ProblemError && [401, 404, 422].includes(error.status))
          this.followAddress();
        else report(error);
      });
  }
}
