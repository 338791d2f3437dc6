// The play mode: asks the server about each position, and sends what the player chooses.

import { keepInAddress, playerOf } from '../battle/link.js';
import { Survey } from '../battle/survey.js';
import { cellKey, sameCell } from '../battle/tilemap.js';
import { byId, choose, chosen } from '../ui/dom.js';
import { report } from '../ui/toast.js';
import { intentAt, orderAfterWalk } from './intent.js';
import { OVERLAYS, showPosition } from './play-view.js';

/** @import { Hex } from '../battle/tilemap.js' */

export class PlayMode {
  /** @type {Survey | undefined} */
  #latest;
  /** @type {string[]} */
  #order = [];
  /** @type {Hex | null} */
  #footing = null;
  #overWait = false;
  /** @type {WeakSet<Promise<unknown>>} */
  #awaited = new WeakSet();
  #left = new AbortController();

  /** @param {import('../app.js').Table} table */
  constructor({ board, orderBar, live, link }) {
    this.board = board;
    this.orderBar = orderBar;
    this.live = live;
    this.link = link;

    const { signal } = this.#left;
    /** @type {(target: string | EventTarget, type: string, listener: () => unknown) => void} */
    const on = (target, type, listener) =>
      (typeof target === 'string' ? byId(target) : target).addEventListener(
        type,
        () => Promise.resolve(listener()).catch(report),
        { signal },
      );
    on(live, 'rest', () => this.#takeSurvey());
    on(live, 'connection', () => this.#show());
    on('undo', 'click', () => this.#undo());
    on('wait', 'click', () => live.scene.activeUnit && this.choose(live.scene.activeUnit.at));
    for (const type of ['pointerenter', 'pointerleave']) {
      on('wait', type, () => {
        this.#overWait = type === 'pointerenter';
        this.#show();
      });
    }
    for (const overlay of OVERLAYS) on(overlay, 'change', () => this.#show());
    on('strategy', 'change', () => {
      link.strategy = chosen(byId('strategy')) === 'steps' ? 'steps' : 'turns';
      keepInAddress(link);
      this.#show();
    });

    choose(byId('strategy'), link.strategy);
    board.show(live.scene);
    live.audience = {
      perform: (event) => board.perform(event),
      changed: (repainted) => {
        board.repaint(repainted);
        live.journal.show();
        this.#show();
      },
    };
    live.audience.changed([]);
    this.#takeSurvey().catch(report);
  }

  leave() {
    this.#left.abort();
    this.live.audience = undefined;
    this.board.canvas.classList.remove('actionable');
  }

  /** @param {Hex | null} cell */
  point(cell) {
    // The side from which the pointer comes at an enemy is the side to attack it from.
    if (!this.live.scene.unitAt(cell) || sameCell(cell, this.live.scene.activeUnit?.at)) {
      this.#footing = cell;
    }
    this.#show();
  }

  /** @param {Hex} cell */
  choose(cell) {
    this.#commit(cell).catch(report);
  }

  /** The survey of the position on screen, unless that is changing. */
  get #survey() {
    const { isResting, version } = this.live;
    return isResting && this.#latest?.state.version === version ? this.#latest : undefined;
  }

  get #situation() {
    const { scene } = this.live;
    const [survey, unit] = [this.#survey, scene.activeUnit];
    if (!survey?.options || !unit) return undefined;
    return {
      scene,
      unit,
      survey,
      options: survey.options,
      footing: this.#footing,
      peek: this.#peek,
    };
  }

  /** @type {import('./intent.js').Situation['peek']} Shows the position again when an answer comes. */
  #peek = ({ promise, value }) => {
    if (!this.#awaited.has(promise)) {
      this.#awaited.add(promise);
      promise.then(
        () => this.#show(),
        (error) => this.#survey && report(error),
      );
    }
    return value;
  };

  async #takeSurvey() {
    const { live, link, board } = this;
    const { scene, version } = live;
    const unit = scene.activeUnit;
    const isMine = unit && scene.winner === null && playerOf(link, unit.team) === 'here';
    const isOver = () => live.version !== version || this.#left.signal.aborted;
    const survey = await Survey.take(live.api, isMine ? unit.id : undefined).catch((error) => {
      if (!isOver() && live.isResting) throw error;
    });
    if (!survey || isOver() || survey.state.version !== version) return;

    // A position is surveyed again after a reconnection or a change of seats, perhaps in mid-aim.
    const isNews = this.#latest?.state.version !== version || !this.#latest.options;
    this.#order = survey.order;
    this.#latest = survey;
    if (isNews) this.#footing = null;
    if (live.isResting) scene.adopt(survey.state);
    const situation = this.#situation;
    if (situation) {
      orderAfterWalk(situation); // asked now, so that pointing at the range needs no request
      if (isNews) board.beckon(situation.unit.at);
    }
    this.#show();
  }

  /** @param {Hex} cell */
  async #commit(cell) {
    const situation = this.#situation;
    if (!situation) return;
    const { scene, survey, unit, options } = situation;
    if (!scene.unitAt(cell) && !options.stops.has(cellKey(cell))) {
      const plan = () => survey.plan(unit.id, { to: cell });
      while (!plan().value) await plan().promise;
    }
    const { actions } = intentAt(situation, cell);
    if (actions.length === 0 || survey !== this.#survey) return;
    this.board.dropTouchFocus();
    await this.live.act(actions);
  }

  /** Against the server alone, undo goes back through its turns. With other people, only a walk. */
  get #mayUndo() {
    const { live, link } = this;
    if (!this.#survey || link.teams.length === 0 || !live.mayHaveUndo) return false;
    const unit = this.#situation?.unit;
    return (link.ai && link.guests.length === 0) || (!!unit && unit.move_left !== unit.move);
  }

  #undo() {
    const { live, link } = this;
    const isServerUp = () => playerOf(link, live.scene.activeUnit?.team ?? '') === 'server';
    return live.hold(async () => {
      while ((await live.act({ type: 'undo' })) && isServerUp() && live.mayHaveUndo);
    });
  }

  #show() {
    if (this.#left.signal.aborted) return;
    const { live, link, board } = this;
    const { scene } = live;
    const [survey, situation] = [this.#survey, this.#situation];
    // Between surveys the bar moves on by itself.
    if (scene.active !== null)
      this.#order = this.#order.slice(Math.max(this.#order.indexOf(scene.active), 0));
    const cell = (this.#overWait && situation?.unit.at) || board.focus;
    const intent = situation && cell ? intentAt(situation, cell) : undefined;
    showPosition(board, this.orderBar, {
      scene,
      link,
      order: this.#order,
      cell,
      survey,
      intent,
      peek: this.#peek,
    });
    byId('wait', 'button').disabled = !situation;
    byId('undo', 'button').disabled = !this.#mayUndo;
    byId('stage').dataset.version = survey ? String(live.version) : '';
  }
}
