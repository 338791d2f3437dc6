// A battle followed as it happens. Entries come both as replies to this page's actions and on the
// event stream; each is played once, in order of version.

import { ProblemError } from '../../js/src/index.js';
import { Journal } from '../ui/journal.js';
import { Scene } from './scene.js';
import { TileMap } from './tilemap.js';

/** @import { Action, Battle, BattleClient, Entry } from '../../js/src/index.js' */
/**
 * Whoever is showing the battle.
 * @typedef {object} Audience
 * @property {(event: import('./scene.js').BattleEvent) => Promise<void>} perform Before it applies.
 * @property {(repainted: import('./tilemap.js').Hex[]) => void} changed
 */

/** With more entries than this waiting, they are not acted out. */
const BACKLOG = 4;
const ENTRIES_RECALLED = 30;

/** @param {Entry} entry */
const isUndo = ({ events }) => events[0]?.type === 'undone';

/** Fires `rest` whenever it has nothing left to play or send, and `connection` on a change of it. */
export class LiveBattle extends EventTarget {
  /** @type {Audience | undefined} */
  audience;
  journal = new Journal();
  /** @type {import('../../js/src/index.js').StreamStatus} */
  connection = 'connecting';
  /** @type {Map<number, Entry>} */
  #waiting = new Map();
  /** @type {Promise<void>} */
  #played = Promise.resolve();
  #holds = 0;
  #undos = 0;
  #closed = new AbortController();

  /** @param {BattleClient} api */
  static async open(api) {
    // The map may be newer than the state. The stream then repeats its changes, to no harm.
    const state = await api.state();
    const live = new LiveBattle(api, state, new TileMap(await api.rows()));
    if (state.version > 0) {
      const { entries } = await api.log({ since: Math.max(state.version - ENTRIES_RECALLED, 0) });
      for (const entry of entries.filter(({ version }) => version <= state.version)) {
        entry.events.forEach((event) => live.journal.record(live.scene, event));
        if (isUndo(entry)) live.#undos++;
      }
    }
    return live;
  }

  /**
   * @param {BattleClient} api
   * @param {Battle} state
   * @param {TileMap} map
   */
  constructor(api, state, map) {
    super();
    this.api = api;
    this.scene = new Scene(map, state);
    /** The version that the scene shows. */
    this.version = state.version;
  }

  /** False once each request is known to be taken back, by an undo that is a version too. */
  get mayHaveUndo() {
    return this.version > 2 * this.#undos;
  }

  get isResting() {
    return this.#holds === 0 && this.connection !== 'lost' && !this.#closed.signal.aborted;
  }

  /**
   * Follows the stream until `close`, and rejects if the server refuses it. A browser allows only
   * six connections to a server over all its tabs, so a hidden tab lets go of its own.
   * @param {() => boolean} isNeededUnseen
   */
  async follow(isNeededUnseen) {
    this.announceRest();
    while (!this.#closed.signal.aborted) {
      const unseen = new AbortController();
      const signal = AbortSignal.any([this.#closed.signal, unseen.signal]);
      const letGo = () => document.hidden && !isNeededUnseen() && unseen.abort();
      document.addEventListener('visibilitychange', letGo, { signal });
      await this.#listen(signal);
      if (!document.hidden) continue;
      await new Promise((seen) =>
        document.addEventListener('visibilitychange', seen, { once: true }),
      );
    }
  }

  /** @param {AbortSignal} signal */
  async #listen(signal) {
    /** @param {typeof this.connection} status */
    const onStatus = (status) => {
      const wasLost = this.connection === 'lost';
      this.connection = status;
      this.dispatchEvent(new Event('connection'));
      if (wasLost && (status === 'live' || signal.aborted)) this.announceRest();
    };
    for await (const entry of this.api.events({ since: this.version, signal, onStatus })) {
      this.#receive(entry);
    }
  }

  close() {
    this.audience = undefined;
    this.#closed.abort();
  }

  /**
   * Sends actions meant for the version on screen, and plays the outcome. If someone else acted
   * first they are dropped, and what happened is played instead.
   * @param {Action | Action[]} actions
   * @returns {Promise<Entry | undefined>}
   */
  act(actions) {
    return this.hold(async () => {
      try {
        const entry = await this.api.act(actions, { ifMatch: this.version });
        await this.#receive(entry);
        return entry;
      } catch (error) {
        if (!(error instanceof ProblemError) || error.code !== 'stale') throw error;
        // Catching up before resting keeps a lagging stream from causing the same refusal again.
        const { entries } = await this.api.log({ since: this.version });
        await Promise.all(entries.map((entry) => this.#receive(entry)));
        return undefined;
      }
    });
  }

  /**
   * Keeps the battle from resting while `work` runs, so that nobody on this page acts meanwhile.
   * @template T
   * @param {() => Promise<T>} work
   */
  async hold(work) {
    if (this.#holds++ === 0) this.audience?.changed([]);
    try {
      return await work();
    } finally {
      this.#holds--;
      this.announceRest();
    }
  }

  /** Also for when something other than the battle has changed who is to act. */
  announceRest() {
    if (this.isResting) this.dispatchEvent(new Event('rest'));
  }

  /** @param {Entry} entry */
  async #receive(entry) {
    if (entry.version <= this.version) return;
    this.#waiting.set(entry.version, entry);
    await this.hold(() => (this.#played = this.#played.then(() => this.#playWaiting())));
  }

  async #playWaiting() {
    for (let entry; (entry = this.#waiting.get(this.version + 1));) {
      for (const event of entry.events) {
        if (this.#waiting.size <= BACKLOG) await this.audience?.perform(event);
        this.journal.record(this.scene, event);
        const repainted = this.scene.apply(event);
        this.audience?.changed(repainted);
      }
      if (isUndo(entry)) this.#undos++;
      this.scene.active = entry.active;
      this.version = entry.version;
      this.#waiting.delete(entry.version);
    }
  }
}
