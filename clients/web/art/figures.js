// The units' figures, about 60 tall, standing on the origin. Each faces four ways: left mirrors
// right, and the face slides round the head.

import { GOLD, INK, fill, inked, inkedLine, line, oval, placed } from './brush.js';

/** @typedef {import("../../js/src/screen.js").Way} Way */
/**
 * @typedef {object} Pose
 * @property {import("./teams.js").Livery} livery
 * @property {number} turn How far the face has slid to the right.
 * @property {boolean} back Whether it faces away.
 */
/** @typedef {(ctx: CanvasRenderingContext2D, pose: Pose) => void} Figure */

const SKIN = '#ffd9b3';
const STEEL = '#dbe2ee';
const WOOD = '#a9713d';
const HEAD = oval(0, -37, 13, 12);

/** @type {(ctx: CanvasRenderingContext2D, pose: Pose, y: number, colour?: string) => void} */
function eyes(ctx, { turn, back }, y, colour = INK) {
  if (!back) fill(ctx, colour, oval(turn - 4.5, y, 1.7, 2.4) + oval(turn + 4.5, y, 1.7, 2.4));
}

/** @type {Figure} */
function body(ctx, { livery, back }) {
  inked(ctx, '#584238', oval(-5, -2, 4, 3) + oval(5, -2, 4, 3));
  inked(ctx, back ? livery.dark : livery.main, 'M-8-27H8l4 22q-12 4-24 0z');
  if (back) return;
  fill(ctx, livery.dark, 'M4-27h4l4 22-6 2z');
  line(ctx, '#584238', 2.6, 'M-9.5-12h19');
  fill(ctx, GOLD, 'M-2-14h4v4h-4z');
}

/** @type {Figure} */
function knight(ctx, pose) {
  const { livery, turn, back } = pose;
  inkedLine(ctx, '#f6f9ff', 3.4, 'M16-19l5-27');
  inkedLine(ctx, GOLD, 2.4, 'M11-20l10 2M16-19l-1 6');
  body(ctx, pose);
  inked(ctx, livery.main, 'M-2-48q0-13-14-9q4 2 1 8q6-3 8 3z');
  inked(ctx, STEEL, HEAD);
  fill(ctx, '#aab5cb', 'M5-48a13 12 0 0 1-4 23q10-10 4-23z');
  if (!back) line(ctx, INK, 6.5, `M${turn - 6} -36h12`);
  eyes(ctx, pose, -36, '#ffffff');
  inked(ctx, livery.light, 'M-20-26h14v9q0 7-7 10q-7-3-7-10z');
  placed(ctx, -13, -18, 0.36, () => fill(ctx, livery.dark, livery.emblem));
}

/** @type {Figure} */
function archer(ctx, pose) {
  const { livery, turn, back } = pose;
  inkedLine(ctx, WOOD, 5, 'M-9-16l-6-13');
  inkedLine(ctx, '#ffffff', 2, 'M-16-32l-3-5');
  body(ctx, pose);
  inked(ctx, livery.main, 'M-14-34q-2-14 6-17l-5-5q27-1 27 22q-2 10-14 10t-14-10z');
  if (!back) inked(ctx, SKIN, oval(turn * 0.8, -35, 8.6, 7.4));
  eyes(ctx, { ...pose, turn: turn * 0.8 }, -35);
  line(ctx, '#ffffff', 1, 'M16-40V-4');
  inkedLine(ctx, WOOD, 2.6, 'M16-40q16 18 0 36');
}

/** @type {Figure} */
function mage(ctx, pose) {
  const { livery, turn, back } = pose;
  inkedLine(ctx, WOOD, 2.4, 'M17-2l3-40');
  fill(ctx, '#9ff3ff66', oval(20, -46, 9));
  inked(ctx, '#9ff3ff', oval(20, -46, 4.4));
  body(ctx, pose);
  inked(ctx, back ? '#f1f1f6' : SKIN, oval(0, -35, 11.5, 10.5));
  if (!back) inked(ctx, '#f1f1f6', `M${turn - 7} -29q7-3 14 0q-1 9-7 13q-6-4-7-13z`);
  eyes(ctx, pose, -35);
  inked(ctx, livery.main, 'M-17-41l8-4q3-16-4-20q17 0 22 20l7 4q-16 5-33 0z');
  line(ctx, GOLD, 2.4, 'M-8-45q8 2 16 0');
}

/** @type {Figure} */
function brute(ctx, pose) {
  const { livery, turn, back } = pose;
  const hide = '#86b356';
  inkedLine(ctx, WOOD, 3, 'M15-8l6-36');
  inked(ctx, STEEL, 'M21-43l9-4q5 9-2 18l-9-6z');
  placed(ctx, 0, 0, 1.12, () => body(ctx, pose));
  inked(ctx, hide, oval(-14, -18, 4.4) + oval(16, -18, 4.4));
  inked(ctx, hide, `M-11-41l-10-2 9 10zM11-41l8-2-7 10z`);
  inked(ctx, hide, HEAD);
  inked(ctx, '#fff6df', 'M-10-45q-7-3-6-11q4 5 10 6zM10-45q7-3 6-11q-4 5-10 6z');
  inked(ctx, livery.dark, 'M-13-42q3-9 13-9t13 9z');
  eyes(ctx, pose, -36);
  if (back) return;
  line(ctx, INK, 1.4, `M${turn - 5} -29h10`);
  fill(ctx, '#ffffff', `M${turn - 7} -28l1-6 3 6zM${turn + 7} -28l-1-6-3 6z`);
}

/** @type {Figure} */
function rider(ctx, pose) {
  const coat = '#b9804d';
  inkedLine(ctx, '#4b3327', 4, 'M-19-22q-7 2-6 13');
  inkedLine(ctx, coat, 4, 'M-14-14V-2M-7-14l-1 12M7-14l1 12M13-14l2 12');
  inked(ctx, coat, oval(0, -18, 19, 9));
  inked(ctx, pose.livery.dark, 'M-11-26h17v15q-9 3-17 0z');
  placed(ctx, -4, -17, 0.76, () => knight(ctx, pose));
  inked(ctx, coat, 'M9-22l6-15 1-6 4 5q5 2 10 11q-1 5-6 3l-4-2-3 10z');
  line(ctx, '#4b3327', 3, 'M14-37l-5 12');
  fill(ctx, INK, oval(21, -32, 1.4, 1.8));
}

/** @type {Figure} */
function wolf(ctx, pose) {
  const fur = '#8e95a8';
  inked(ctx, fur, 'M-15-20q-11-1-11-16q10 3 15 12z');
  inkedLine(ctx, '#6f768b', 4, 'M-13-12l-2 10M-6-12v10M5-12v10M11-12l2 10');
  inked(ctx, fur, oval(-2, -17, 16, 9));
  inked(ctx, pose.livery.main, 'M-8-26l15-3 10 10-7 11-14-5z');
  placed(ctx, 9, -32, 1, () => {
    inked(ctx, fur, 'M-12 0l1-17 8 7h6l8-7 1 17 3 4q-7 7-15 7T-15 4z');
    eyes(ctx, { ...pose, turn: pose.turn * 0.6 }, -2, GOLD);
    if (pose.back) return;
    inked(ctx, '#eceef4', oval(pose.turn * 1.4, 6, 5.5, 3.6));
    fill(ctx, INK, oval(pose.turn * 2.2, 4.5, 2.2, 1.7));
  });
}

/** @type {Figure} */
function bat(ctx, pose) {
  const wing = 'M6-36q10-14 24-9q-4 7-1 15q-6-3-9 5q-6-4-13 1z';
  for (const side of [1, -1]) {
    ctx.save();
    ctx.scale(side, 1);
    inked(ctx, pose.livery.main, wing);
    line(ctx, pose.livery.dark, 1.2, 'M17-43l3 16M17-43l10 11');
    ctx.restore();
  }
  inked(ctx, '#5b4d78', 'M-10-38l-1-15 8 8h6l8-8-1 15q4 17-10 20q-14-3-10-20z');
  eyes(ctx, { ...pose, turn: pose.turn * 0.6 }, -35, GOLD);
  if (!pose.back) fill(ctx, '#ffffff', 'M-4-29l1.5 5 1.5-5zM1-29l1.5 5 1.5-5z');
}

/** @type {Record<string, Figure>} */
const FIGURES = { knight, archer, mage, rider, brute, wolf, bat };

export const FIGURE_NAMES = Object.keys(FIGURES);

/**
 * @param {CanvasRenderingContext2D} ctx
 * @param {string} name One of FIGURE_NAMES.
 * @param {import("./teams.js").Livery} livery
 * @param {Way} way
 */
export function drawFigure(ctx, name, livery, way) {
  ctx.save();
  if (way === 'left') ctx.scale(-1, 1);
  const turn = way === 'left' || way === 'right' ? 3.5 : 0;
  FIGURES[name](ctx, { livery, turn, back: way === 'up' });
  ctx.restore();
}

/**
 * The figure that a unit's `data.look` names, or else one that suits it.
 * @param {import("../battle/scene.js").Piece} unit
 */
export function figureOf({ id, data, movement, reach }) {
  const named = Object(data).look;
  if (FIGURE_NAMES.includes(named)) return /** @type {string} */ (named);
  if (/orc|ogre|troll|goblin/i.test(id)) return 'brute';
  const hinted = FIGURE_NAMES.find((name) => id.toLowerCase().includes(name));
  if (hinted) return hinted;
  if (movement?.startsWith('fl')) return 'bat';
  return reach && reach[1] > 1 ? 'archer' : 'knight';
}
