import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  DIRECTIONS,
  cellCorners,
  cellToOffset,
  cellToPixel,
  drawOrder,
  facing,
  moveCursor,
  offsetToCell,
  pixelSteps,
  pixelToCell,
  pixelWalk,
  roundCell,
} from '../../clients/js/src/screen.js';

const LAYOUTS = ['odd-q', 'even-q', 'odd-r', 'even-r'];
const span = (low, high) => Array.from({ length: high - low + 1 }, (_, i) => low + i);
const CELLS = span(-4, 4).flatMap((q) => span(-4, 4).map((r) => ({ q, r })));
const ORIGIN = { q: 0, r: 0 };

test('each layout shifts the columns or rows it names', () => {
  const cells = LAYOUTS.map((layout) => offsetToCell(layout, { col: 3, row: -1 }));
  assert.deepEqual(cells, [
    { q: 3, r: -2 },
    { q: 3, r: -3 },
    { q: 4, r: -1 },
    { q: 3, r: -1 },
  ]);
  for (const layout of LAYOUTS) {
    for (const cell of CELLS) {
      assert.deepEqual(offsetToCell(layout, cellToOffset(layout, cell)), cell);
    }
  }
});

test("a cell's centre follows the two sizes, with the axes swapped for pointy tops", () => {
  const sizes = { step: 45, size: 30, left: 100, top: 10 };
  assert.deepEqual(cellToPixel({ layout: 'odd-q', ...sizes }, { q: 3, r: -1 }), { x: 235, y: 25 });
  assert.deepEqual(cellToPixel({ layout: 'odd-r', ...sizes }, { q: -1, r: 3 }), { x: 115, y: 145 });
});

test("every point inside a cell's corners maps back to it, squashed or not", () => {
  for (const layout of LAYOUTS) {
    for (const size of [52, 30, 7]) {
      const projection = { layout, step: 45, size, left: -13, top: 77 };
      for (const cell of CELLS) {
        const centre = cellToPixel(projection, cell);
        for (const corner of cellCorners(projection, cell)) {
          const towards = (share) => ({
            x: centre.x + (corner.x - centre.x) * share,
            y: centre.y + (corner.y - centre.y) * share,
          });
          assert.deepEqual(pixelToCell(projection, towards(0.99)), cell);
          assert.notDeepEqual(pixelToCell(projection, towards(1.01)), cell);
        }
      }
    }
  }
});

test('the edge after corner i is shared with the neighbour in direction i', () => {
  for (const layout of LAYOUTS) {
    const projection = { layout, step: 45, size: 36 };
    const corners = cellCorners(projection, ORIGIN);
    DIRECTIONS.forEach((step, i) => {
      const [a, b] = [corners[i], corners[(i + 1) % 6]];
      assert.deepEqual(pixelToCell(projection, { x: a.x + b.x, y: a.y + b.y }), step);
    });
  }
});

test('rounding is by cube coordinates', () => {
  assert.deepEqual(roundCell({ q: 0.45, r: 0.35 }), { q: 1, r: 0 });
  assert.deepEqual(roundCell({ q: 0.35, r: 0.45 }), { q: 0, r: 1 });
  assert.deepEqual(roundCell({ q: -0.1, r: -0.1 }), ORIGIN);
});

/** A grid from rows of text, where a space is a hole and "#" cannot be walked on. */
function gridOf(layout, rows, origin = { col: 0, row: 0 }) {
  const at = (cell) => {
    const { col, row } = cellToOffset(layout, cell);
    return rows[row - origin.row][col - origin.col];
  };
  return {
    layout,
    origin,
    columns: rows[0].length,
    rows: rows.length,
    has: (cell) => at(cell) !== ' ',
    walkable: (cell) => at(cell) !== '#',
  };
}

function press(grid, [col, row], way, options) {
  const from = offsetToCell(grid.layout, { col, row });
  return Object.values(cellToOffset(grid.layout, moveCursor(grid, from, way, options)));
}

test('on flat tops the cursor zigzags along a row and runs straight down a column', () => {
  const grid = gridOf('odd-q', ['...', '...']);
  assert.deepEqual(moveCursor(grid, ORIGIN, 'right'), { q: 1, r: 0 });
  assert.deepEqual(moveCursor(grid, { q: 1, r: 0 }, 'right'), { q: 2, r: -1 });
  assert.deepEqual(moveCursor(grid, { q: 1, r: 0 }, 'down'), { q: 1, r: 1 });
});

test('the cursor wraps at an edge, or stays', () => {
  for (const layout of LAYOUTS) {
    const grid = gridOf(layout, ['....', '....', '....'], { col: -3, row: -1 });
    for (const [from, way, wrapped] of [
      [[-3, 0], 'left', [0, 0]],
      [[0, 1], 'right', [-3, 1]],
      [[-2, -1], 'up', [-2, 1]],
      [[-1, 1], 'down', [-1, -1]],
    ]) {
      assert.deepEqual(press(grid, from, way), wrapped);
      assert.deepEqual(press(grid, from, way, { wrap: false }), from);
    }
  }
});

test('the cursor skips holes, and by option what cannot be walked on', () => {
  const grid = gridOf('odd-q', ['. #. ', ' .   ']);
  const { walkable } = grid;
  assert.deepEqual(press(grid, [0, 0], 'right'), [2, 0]);
  assert.deepEqual(press(grid, [0, 0], 'right', { walkable }), [3, 0]);
  assert.deepEqual(press(grid, [3, 0], 'right'), [0, 0]);
  assert.deepEqual(press(grid, [3, 0], 'right', { wrap: false }), [3, 0]);
  assert.deepEqual(press(grid, [1, 1], 'left'), [1, 1]);
  assert.deepEqual(press(grid, [2, 0], 'down', { walkable }), [2, 0]);
});

test('facing takes the axis with more pixels, at any distance', () => {
  const flat = { layout: 'odd-q', step: 45, size: 52, left: 500, top: -9 };
  const ways = DIRECTIONS.map((step) => facing(flat, ORIGIN, step));
  assert.deepEqual(ways, ['up', 'right', 'right', 'down', 'left', 'left']);
  assert.equal(facing(flat, { q: 2, r: 2 }, { q: 3, r: 3 }), 'down');
  assert.equal(facing({ ...flat, size: 20 }, { q: 2, r: 2 }, { q: 3, r: 3 }), 'right');
  assert.equal(facing(flat, ORIGIN, { q: -9, r: 2 }), 'left');
  assert.equal(facing(flat, ORIGIN, ORIGIN), 'down');
  assert.equal(facing({ ...flat, layout: 'odd-r' }, ORIGIN, { q: 1, r: -1 }), 'up');
});

test('45 pixels over 30 frames is 1s and 2s in turn', () => {
  assert.deepEqual(pixelSteps(45, 30), Array(15).fill([1, 2]).flat());
});

test('steps are the quotient or one more, and end on the target', () => {
  for (const distance of span(-70, 70)) {
    for (const frames of span(1, 31)) {
      const steps = pixelSteps(distance, frames);
      assert.equal(steps.length, frames);
      assert.equal(
        steps.reduce((sum, step) => sum + step),
        distance,
      );
      assert.ok(steps.every((s) => Number.isInteger(s) && Math.abs(s - distance / frames) < 1));
    }
  }
  assert.throws(() => pixelSteps(4.5, 3), RangeError);
  assert.throws(() => pixelSteps(4, 0), RangeError);
});

test('a walk is in whole pixels even between fractional centres', () => {
  assert.deepEqual(pixelWalk({ x: 0.4, y: 10 }, { x: 6.6, y: 8 }, 3), [
    { x: 2, y: 10 },
    { x: 4, y: 9 },
    { x: 7, y: 8 },
  ]);
});

test('a walker changes places with another sprite once, whatever order they are given in', () => {
  const still = { id: 'b', x: 20, y: 2 };
  const orders = pixelWalk({ x: 0, y: 0 }, { x: 45, y: 4 }, 12).map((at, frame) => {
    const sprites = [{ id: 'a', ...at }, still];
    return drawOrder(frame % 2 ? sprites : sprites.reverse())[0].id;
  });
  assert.equal(orders.join(''), 'aaaaaaaabbbb');
});
