// What the server says about one version of a battle. The page decides nothing from rules of its
// own: where a unit may go, whom it may hit and what would come of it are all asked here.

import { cellKey, sameCell } from './tilemap.js';

/** @import { Action, BattleClient, Order, Plan, Range, Strategy, Targets } from '../../js/src/index.js' */
/** @import { Hex } from './tilemap.js' */

/** Twice what the bar shows, so that it stays full while the server's turns play out. */
const ORDER_LENGTH = 20;
const MOST_PLANS = 64;

/** @param {Order} reply */
const unitsOf = ({ order }) => order.map(({ unit }) => unit);

/** The active unit's choices. */
export class Options {
  /**
   * @param {Range} range
   * @param {Targets} targets
   */
  constructor(range, { targets }) {
    this.origin = range.origin;
    this.cells = range.cells;
    /** The range as one area, with no gaps where units stand in it. */
    this.area = [range.origin, ...range.cells, ...range.through];
    this.stops = new Map(range.cells.map((cell) => [cellKey(cell), cell]));
    this.steps = new Map([
      ...this.stops,
      ...range.through.map((cell) => /** @type {const} */ ([cellKey(cell), cell])),
    ]);
    this.targets = new Map(targets.map(({ unit, from }) => [unit, from]));
  }

  /**
   * The way to a cell of the range, by following each cell's `from` back: no request is needed.
   * @param {Hex} to
   */
  pathTo(to) {
    const path = [];
    for (let step = this.steps.get(cellKey(to)); step; step = this.steps.get(cellKey(step.from))) {
      path.push({ q: step.q, r: step.r });
    }
    return path.reverse();
  }

  /**
   * Where to attack a unit from: the cell preferred if that will do, or else the cheapest.
   * @param {string} target
   * @param {Hex | null} preferred
   */
  footingFor(target, preferred) {
    const cells = this.targets.get(target);
    const cost = (/** @type {Hex} */ cell) => this.stops.get(cellKey(cell))?.cost ?? 0;
    return (
      cells?.find((cell) => sameCell(cell, preferred)) ??
      cells?.reduce((best, cell) => (cost(cell) < cost(best) ? cell : best))
    );
  }
}

export class Survey {
  /** @type {Map<string, {promise: Promise<any>, value?: any}>} */
  #answers = new Map();
  /** @type {Promise<Plan> | undefined} */
  #planning;

  /**
   * @param {BattleClient} api
   * @param {string} [unit] The active unit, if this page plays it.
   */
  static async take(api, unit) {
    const [state, order, range, targets] = await Promise.all([
      api.state(),
      api.order({ n: ORDER_LENGTH }),
      unit === undefined ? undefined : api.range(unit),
      unit === undefined ? undefined : api.targets(unit),
    ]);
    const replies = [order, range, targets];
    if (replies.some((reply) => reply && reply.version !== state.version)) return undefined;
    return new Survey(api, state, unitsOf(order), range && targets && new Options(range, targets));
  }

  /**
   * @param {BattleClient} api
   * @param {import('../../js/src/index.js').Battle} state
   * @param {string[]} order
   * @param {Options} [options]
   */
  constructor(api, state, order, options) {
    this.api = api;
    this.state = state;
    this.order = order;
    this.options = options;
  }

  /**
   * Asks each question once. An answer's `value` appears when its `promise` resolves.
   * @template T
   * @param {unknown[]} question
   * @param {() => Promise<T>} ask
   * @returns {{promise: Promise<T>, value?: T}}
   */
  #once(question, ask) {
    const key = JSON.stringify(question);
    const known = this.#answers.get(key);
    if (known) return known;
    /** @type {{promise: Promise<T>, value?: T}} */
    const answer = { promise: ask().then((value) => (answer.value = value)) };
    this.#answers.set(key, answer);
    return answer;
  }

  /** @param {string} team */
  threat(team) {
    return this.#once(['threat', team], () => this.api.threat(team));
  }

  /** @param {string} unit */
  danger(unit) {
    return this.#once(['danger', unit], () => this.api.danger(unit));
  }

  /**
   * One plan is asked at a time, or a pointer swept over a large map would queue hundreds. While
   * another is on its way there is no `value`: ask again when `promise` resolves.
   * @param {string} unit
   * @param {{to?: Hex, strategy?: Strategy}} query
   * @returns {{promise: Promise<unknown>, value?: Plan}}
   */
  plan(unit, query) {
    const question = ['plan', unit, query];
    const isNew = !this.#answers.has(JSON.stringify(question));
    if (isNew && this.#planning) return { promise: this.#planning };
    const answer = this.#once(question, () =>
      this.api.plan(unit, query).finally(() => (this.#planning = undefined)),
    );
    if (isNew) this.#planning = answer.promise;
    return answer;
  }

  /**
   * Many units' plans in one request, in the order given.
   * @param {string[]} units
   * @param {Strategy} strategy
   */
  plans(units, strategy) {
    return this.#once(['plans', units, strategy], async () => {
      const queries = units
        .slice(0, MOST_PLANS)
        .map((unit) => `units/${encodeURIComponent(unit)}/plan?strategy=${strategy}`);
      const { results } = await this.api.preview({ queries });
      return results.map((result) => ('legs' in result ? /** @type {Plan} */ (result) : undefined));
    });
  }

  /**
   * The events that actions would cause, and the order they would leave.
   * @param {Action[]} actions
   */
  outcome(actions) {
    return this.#once(['outcome', actions], async () => {
      const queries = [`order?n=${ORDER_LENGTH}`];
      const { events, results } = await this.api.preview({ actions, queries });
      return { events, order: 'order' in results[0] ? unitsOf(results[0]) : this.order };
    });
  }
}
