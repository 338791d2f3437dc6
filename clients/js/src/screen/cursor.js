// A cursor for four arrow keys on a grid with six directions.

import { cellToOffset, offsetToCell } from './offset.js';

/** @typedef {"up" | "down" | "left" | "right"} Way */

/**
 * A map's shape.
 * @typedef {object} Grid
 * @property {import("./offset.js").Layout} layout
 * @property {import("./offset.js").Offset} origin The first column and row of its bounding box.
 * @property {number} columns
 * @property {number} rows
 * @property {(cell: import("./offset.js").Hex) => boolean} has False for a hole.
 */

/**
 * The cell a cursor goes to. Up and down stay in the column and left and right in the row, so
 * across the grain the cursor zigzags. It skips holes, and stays put if it has nowhere to go.
 * @param {Grid} grid
 * @param {import("./offset.js").Hex} from
 * @param {Way} way
 * @param {object} [options]
 * @param {boolean} [options.wrap] At an edge, go on from the far side (the default) or stay.
 * @param {(cell: import("./offset.js").Hex) => boolean} [options.walkable] Skip cells it refuses.
 * @returns {import("./offset.js").Hex}
 */
export function moveCursor(grid, from, way, { wrap = true, walkable = () => true } = {}) {
  const axis = way === 'left' || way === 'right' ? 'col' : 'row';
  const sign = way === 'left' || way === 'up' ? -1 : 1;
  const length = axis === 'col' ? grid.columns : grid.rows;
  const offset = cellToOffset(grid.layout, from);

  let index = offset[axis] - grid.origin[axis];
  for (let tried = 0; tried < length; tried++) {
    index += sign;
    if (index < 0 || index >= length) {
      if (!wrap) break;
      index = sign > 0 ? 0 : length - 1;
    }
    const cell = offsetToCell(grid.layout, { ...offset, [axis]: grid.origin[axis] + index });
    if (grid.has(cell) && walkable(cell)) return cell;
  }
  return from;
}
