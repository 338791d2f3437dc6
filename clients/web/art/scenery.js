// What stands on the ground. Each piece is drawn about the middle of its base.

import { fill, line, oval } from './brush.js';

/** @typedef {(ctx: CanvasRenderingContext2D) => void} Piece */

const SHADOW = '#14301c38';

/** @type {Piece} */
export const tuft = (ctx) => line(ctx, '#3d7a2c66', 1.5, 'M-3 0l-2-4M0 0v-6M3 0l2-4');

/** @type {Piece} */
export function flowers(ctx) {
  fill(ctx, '#fffbe8', oval(-4, 0, 1.7) + oval(3, 3, 1.5));
  fill(ctx, '#ffd94f', oval(3, -3, 1.7));
}

/** @type {Piece} */
export function pebbles(ctx) {
  fill(ctx, '#4a382026', oval(0, 0, 4, 2.2) + oval(7, 3, 2.2, 1.3));
  fill(ctx, '#ffffff55', oval(-0.5, -1, 3, 1.4));
}

/** @type {Piece} */
export function pine(ctx) {
  fill(ctx, SHADOW, oval(3, 0, 13, 4.5));
  fill(ctx, '#6b4a2f', 'M-2 1v-8h4v8z');
  fill(ctx, '#3b8a52', 'M0-38l8 13h-3l7 11h-3l6 9q-15 4-30 0l6-9h-3l7-11h-3z');
  fill(ctx, '#256a45', 'M0-38l8 13h-3l7 11h-3l6 9q-7 2-14 2z');
}

/** @type {Piece} */
export function oak(ctx) {
  fill(ctx, SHADOW, oval(3, 0, 13, 4.5));
  fill(ctx, '#6b4a2f', 'M-2.5 1l1-12h3l1 12z');
  fill(ctx, '#3a8747', oval(-7, -15, 8) + oval(7, -15, 8) + oval(0, -22, 10));
  fill(ctx, '#62ad52', oval(-8, -17, 6) + oval(-2, -24, 7.5));
}

/** @type {Piece} */
export function knoll(ctx) {
  fill(ctx, '#c0d67c', 'M-24 0C-19-10-11-18 0-18S19-10 24 0Q0 7-24 0z');
  fill(ctx, '#8aa854', 'M0-18C11-18 19-10 24 0Q15 2.5 6 3.3Q14-9 0-18z');
  line(ctx, '#eef3b8', 1.5, 'M-15-9q5-6 11-7');
}

/** @type {Piece} */
export function peak(ctx) {
  fill(ctx, SHADOW, oval(3, 1, 30, 7));
  fill(ctx, '#aaa9b3', 'M-28 0l13-22 4-2L0-47l13 22 4 3L28 0Q0 10-28 0z');
  fill(ctx, '#777a90', 'M0-47l13 22 4 3L28 0Q17 4 5 5l-5-15 4-13z');
  fill(ctx, '#ffffff', 'M0-47l-9 19 6-3 6 6z');
  fill(ctx, '#d3dcee', 'M0-47l11 19-5-2-3 5z');
}

/** @type {Piece} */
export const wave = (ctx) => line(ctx, '#ffffff80', 1.7, 'M-9 0q3 3 6 0q3 3 6 0q3 3 6 0');

/** @type {Piece} */
export function steppingStone(ctx) {
  line(ctx, '#ffffff99', 1.2, oval(0, 1.5, 9.5, 4.6));
  fill(ctx, '#8d8f94', oval(0, 1, 7, 4));
  fill(ctx, '#d2cfc4', oval(0, -0.8, 6.5, 3.4));
}

/** @type {Piece} */
export function reeds(ctx) {
  fill(ctx, '#47796f', oval(2, 1, 12, 4.5));
  line(ctx, '#34562c', 1.4, 'M-3 0l-2-11M0 0v-15M3 0l3-9');
  line(ctx, '#6b4326', 3, 'M-5-11l-.6-3M0-15v-3');
}

/** @type {Piece} */
export const dune = (ctx) => line(ctx, '#a5803c55', 1.6, 'M-10 1q7-6 12-2t8 0');

/** @type {Piece} */
export const drift = (ctx) => line(ctx, '#9db8d8aa', 1.8, 'M-9 1q7-6 16 0');

/** @type {Piece} */
export const ember = (ctx) => line(ctx, '#ffd55c', 2.2, 'M-10 1l5-3 5 3 5-3 5 1');

/** @type {Piece} */
export function planks(ctx) {
  fill(ctx, '#10305040', 'M-38 12h76v12h-76z');
  fill(ctx, '#c4945a', 'M-41-14Q0-24 41-14v26Q0 4-41 12z');
  for (let x = -32; x <= 32; x += 8) line(ctx, '#7d552f88', 1, `M${x} ${(x * x) / 340 - 18}v25`);
  for (const y of [-15, 12]) {
    line(ctx, '#6e4626', 3.5, `M-32 ${y + 1}v-10M0 ${y - 2}v-10M32 ${y + 1}v-10`);
    line(ctx, '#93643a', 3, `M-35 ${y - 7}Q0 ${y - 14} 35 ${y - 7}`);
  }
}

/** @type {Piece} */
export function cottage(ctx) {
  fill(ctx, SHADOW, oval(4, 1, 23, 6));
  fill(ctx, '#f7ecd2', 'M-18 0v-15l9-11 10 13v16z');
  fill(ctx, '#d3c2a0', 'M1 3v-16l18-3v14z');
  fill(ctx, '#80706b', 'M6-28v-8h5v9z');
  fill(ctx, '#c8603f', 'M-10-28l20-3 12 16-21 4z');
  line(ctx, '#9c452e', 2.5, 'M-20-14l10-13L1-12');
  fill(ctx, '#6b4a2f', 'M-12 1v-8q3-4 6 1v8z');
  fill(ctx, '#ffd257', 'M7-3v-5l6-1v5z');
}

/** @type {Piece} */
export function rampart(ctx) {
  fill(ctx, SHADOW, oval(3, 2, 34, 12));
  fill(ctx, '#a8a59f', 'M-28 0v-26h56V0L14 11h-28z');
  fill(ctx, '#bfbbb2', 'M-28 0v-26l14 11v26z');
  fill(ctx, '#7f7e86', 'M28 0v-26L14-15v26z');
  fill(ctx, '#dcd8cc', 'M-28-26l14-11h28l14 11-14 11h-28z');
  fill(ctx, '#97938f', 'M-19-26l9-7h20l9 7-9 6h-20z');
  line(ctx, '#3c3c4c40', 1, 'M-28-17l14 11h28l14-11M-28-8l14 11h28L28-8M0-15v9M-6-6v9M7-6v9M0 3v8');
  fill(
    ctx,
    '#ece8dc',
    'M-17-15v-9h8v9zM-4-15v-9h8v9zM9-15v-9h8v9zM-28-26v-7l6 3v8zM28-26v-7l-6 3v8z',
  );
}

/** @type {Piece} */
export function boulder(ctx) {
  fill(ctx, SHADOW, oval(2, 1, 17, 5));
  fill(ctx, '#aeacb0', 'M-15 0l3-13 9-7 11 3 7 11-1 6-13 4z');
  fill(ctx, '#7e7f8e', 'M8-17l7 11-1 6-13 4 3-12z');
}
