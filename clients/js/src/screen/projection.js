// Cells to pixels and back.

import { isFlatTop } from './offset.js';

/** @typedef {{x: number, y: number}} Point */

/**
 * Where a grid lies on screen. `step` and `size` are independent, so squashed art works.
 * @typedef {object} Projection
 * @property {import("./offset.js").Layout} layout
 * @property {number} step Flat top: from one column to the next. Pointy top: from row to row.
 * @property {number} size Flat top: a cell's height. Pointy top: its width.
 * @property {number} [left] The x of the centre of cell (0, 0); 0 by default.
 * @property {number} [top] Its y; 0 by default.
 */

/**
 * The centre of a cell.
 * @param {Projection} projection
 * @param {import("./offset.js").Hex} cell
 * @returns {Point}
 */
export function cellToPixel({ layout, step, size, left = 0, top = 0 }, { q, r }) {
  return isFlatTop(layout)
    ? { x: left + q * step, y: top + (r + q / 2) * size }
    : { x: left + (q + r / 2) * size, y: top + r * step };
}

/**
 * The cell under a point, whether or not the map has it.
 * @param {Projection} projection
 * @param {Point} point
 */
export function pixelToCell({ layout, step, size, left = 0, top = 0 }, { x, y }) {
  if (isFlatTop(layout)) {
    const q = (x - left) / step;
    return roundCell({ q, r: (y - top) / size - q / 2 });
  }
  const r = (y - top) / step;
  return roundCell({ q: (x - left) / size - r / 2, r });
}

/**
 * The cell that holds a fractional one. Rounding q and r apart would pick a neighbour near corners.
 * @param {import("./offset.js").Hex} fraction
 * @returns {import("./offset.js").Hex}
 */
export function roundCell(fraction) {
  let q = Math.round(fraction.q);
  let r = Math.round(fraction.r);
  const sum = Math.round(fraction.q + fraction.r);
  const qError = Math.abs(q - fraction.q);
  const rError = Math.abs(r - fraction.r);
  const sumError = Math.abs(sum - fraction.q - fraction.r);
  if (qError > rError && qError > sumError) q = sum - r;
  else if (rError > sumError) r = sum - q;
  return { q: q + 0, r: r + 0 }; // adding 0 turns -0 into 0
}

/**
 * The steps to a cell's neighbours, clockwise, in the order the server lists them.
 * @type {readonly import("./offset.js").Hex[]}
 */
export const DIRECTIONS = [
  { q: 0, r: -1 },
  { q: 1, r: -1 },
  { q: 1, r: 0 },
  { q: 0, r: 1 },
  { q: -1, r: 1 },
  { q: -1, r: 0 },
];

/**
 * A cell's six corners, clockwise. The edge from corner i to the next faces `DIRECTIONS[i]`.
 * @param {Projection} projection
 * @param {import("./offset.js").Hex} cell
 * @returns {Point[]}
 */
export function cellCorners(projection, { q, r }) {
  return DIRECTIONS.map((after, i) => {
    const before = DIRECTIONS[(i + 5) % 6];
    return cellToPixel(projection, {
      q: q + (before.q + after.q) / 3,
      r: r + (before.r + after.r) / 3,
    });
  });
}
