// Puts a position on screen for the play mode: marks, order bar, inspector, status and outcome.

import { playerOf } from '../battle/link.js';
import { nameOf } from '../battle/scene.js';
import { sameCell } from '../battle/tilemap.js';
import { byId, capitalised } from '../ui/dom.js';
import { inspect } from '../ui/inspector.js';
import { describePlan, legsOf, orderCaption } from './intent.js';

/** @import { Link } from '../battle/link.js' */
/** @import { Scene } from '../battle/scene.js' */
/**
 * @typedef {object} Position
 * @property {Scene} scene
 * @property {Link} link
 * @property {string[]} order
 * @property {import('../battle/tilemap.js').Hex | null} cell The one pointed at.
 * @property {import('../battle/survey.js').Survey} [survey] Absent while things are happening.
 * @property {import('./intent.js').Intent} [intent]
 * @property {import('./intent.js').Situation['peek']} peek
 */

export const OVERLAYS = ['threat', 'danger', 'plans'];

/** @param {string} overlay */
const isOn = (overlay) => byId(overlay, 'input').checked;

/**
 * The marks for a position, and what there is to say about the cell pointed at.
 * @param {Position} position
 */
function annotate({ scene, link, cell, survey, intent, peek }) {
  /** @type {import('../board/marks.js').Marks & {routes: {}}} */
  const marks = { routes: [] };
  const remarks = intent?.remark ? [intent.remark] : [];
  const active = scene.activeUnit;
  if (!survey || !active || scene.winner !== null) return { marks, remarks };

  /** @type {(unit: import('../battle/scene.js').Piece, legs: import('../battle/tilemap.js').Hex[][]) => void} */
  const route = (unit, legs) =>
    void marks.routes.push({ from: unit.at, legs, livery: scene.liveries.of(unit.team) });
  const { options } = survey;
  const side = options ? active.team : (link.teams[0] ?? active.team);
  const units = [...scene.units.values()];

  marks.range = options?.area;
  marks.targets = units.filter(({ id }) => options?.targets.has(id)).map(({ at }) => at);
  if (isOn('threat')) marks.threat = peek(survey.threat(side))?.cells;
  if (isOn('danger') && active.team === side) {
    marks.danger = peek(survey.danger(active.id))?.cells;
    const by = marks.danger?.find((risky) => sameCell(risky, cell))?.by;
    if (by) remarks.push(`In danger from ${by.map((id) => scene.nameOf(id)).join(', ')}.`);
  }

  const enemies = units.filter(({ team }) => team !== side);
  const pointed = enemies.find(({ at }) => sameCell(at, cell));
  const plan = pointed && peek(survey.plan(pointed.id, { strategy: link.strategy }));
  if (pointed && plan) {
    route(pointed, legsOf(plan));
    remarks.push(describePlan(scene, plan));
  }
  if (isOn('plans') && enemies.length > 0) {
    const plans = peek(
      survey.plans(
        enemies.map(({ id }) => id),
        link.strategy,
      ),
    );
    plans?.forEach((each, i) => each && route(enemies[i], legsOf(each)));
  }

  if (intent?.legs) route(active, intent.legs);
  if (intent?.note && cell) marks.note = { at: cell, text: intent.note };
  return { marks, remarks };
}

/** @param {Position} position */
function statusOf({ scene, link, survey }) {
  const unit = scene.activeUnit;
  if (scene.winner !== null) return `${capitalised(scene.winner)} wins`;
  if (!unit) return 'No units: place some in Edit';
  const player = playerOf(link, unit.team);
  if (player === 'server') return `${nameOf(unit)} is moving…`;
  if (player === 'elsewhere') {
    return `${link.teams.length > 0 ? 'Waiting for' : 'Watching'} ${unit.team}: ${nameOf(unit)}`;
  }
  const options = survey?.options;
  const choices = [options?.cells.length && 'move', options?.targets.size && 'attack'].filter(
    Boolean,
  );
  const advice = choices.length > 0 ? `${choices.join(', ')} or wait` : 'wait to end the turn';
  return options ? `${nameOf(unit)}: ${advice}` : nameOf(unit);
}

/** @param {Position} position */
function showOutcome({ scene, link, survey }) {
  const { winner, teams } = scene;
  const isPlayer = link.teams.length > 0;
  const isAlive = link.teams.some((team) => teams.includes(team));
  byId('outcome').hidden =
    !survey || teams.length === 0 || (winner === null && (isAlive || !isPlayer));
  byId('outcome-title').textContent = !isPlayer ? 'Battle over' : isAlive ? 'Victory' : 'Defeat';
  byId('outcome-text').textContent =
    winner === null ? 'The others fight on.' : `${capitalised(winner)} holds the field.`;
}

/**
 * @param {import('../board/board.js').Board} board
 * @param {import('../ui/order-bar.js').OrderBar} orderBar
 * @param {Position} position
 */
export function showPosition(board, orderBar, position) {
  const { scene, cell, order, intent } = position;
  const { marks, remarks } = annotate(position);
  board.mark(marks);
  board.canvas.classList.toggle('actionable', !!intent?.actions.length);
  inspect(scene, cell, remarks);

  const unit = scene.activeUnit;
  if (unit && intent?.order) {
    orderBar.show(scene, intent.order, {
      was: order,
      lit: unit.id,
      caption: orderCaption(unit, intent),
    });
  } else {
    orderBar.show(scene, order, { lit: scene.unitAt(cell)?.id });
  }

  const status =
    board.isTouched && intent?.actions.length ? 'Tap again to act' : statusOf(position);
  // A screen reader speaks on every assignment.
  if (byId('status').textContent !== status) byId('status').textContent = status;
  showOutcome(position);
}
