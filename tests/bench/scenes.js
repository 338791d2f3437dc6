// The maps that the benchmark runs on. A map is {name, rows, starts?} in the odd-q layout.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { offsetToCell, cellToOffset } from '../../clients/js/src/screen.js';
import { freePlaces, scatter, seededDice } from '../../clients/load/scenery.js';

export const STEPS = [
  [0, -1],
  [1, -1],
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
];
const MAZE_LOOP_PERCENT = 3;
const VAULTS = 6;

export const toAxial = (place) => offsetToCell('odd-q', place);

function beside(place, [q, r], distance = 1) {
  const hex = toAxial(place);
  return cellToOffset('odd-q', { q: hex.q + q * distance, r: hex.r + r * distance });
}

// Corridors one cell wide, dug depth first, with a few loops so that one unit seldom seals a way.
function maze(dice, { columns, rows }) {
  const grid = Array.from({ length: rows }, () => Array(columns).fill('#'));
  const at = ({ col, row }) => grid[row]?.[col];
  const dig = ({ col, row }) => (grid[row][col] = '.');
  const trail = [{ col: 0, row: 0 }];
  dig(trail[0]);
  while (trail.length) {
    const here = trail.at(-1);
    const ways = STEPS.filter((step) => at(beside(here, step, 2)) === '#');
    if (ways.length) {
      const step = ways[dice(ways.length)];
      trail.push(beside(here, step, 2));
      dig(beside(here, step));
      dig(trail.at(-1));
    } else {
      const step = STEPS[dice(STEPS.length)];
      if (dice(100) < MAZE_LOOP_PERCENT && at(beside(here, step, 2))) dig(beside(here, step));
      trail.pop();
    }
  }
  return grid.map((row) => row.join(''));
}

const GROUNDS = {
  open: (dice, shape) => scatter(dice, { ...shape, ground: '.', wallPercent: 0 }),
  uniform: (dice, shape) => scatter(dice, { ...shape, ground: '.' }),
  mixed: scatter,
  maze,
};

/** `size` is a side, or 'COLUMNSxROWS'. */
export function generatedMap(size, ground, seed = 1) {
  const [columns, rows = columns] = String(size).split('x').map(Number);
  return {
    name: `${columns}×${rows} ${ground}`,
    rows: GROUNDS[ground](seededDice(seed), { columns, rows }),
  };
}

/** The map with a few cells walled in, to be goals that nothing can reach. */
export function withVaults(map) {
  const grid = map.rows.map((row) => [...row]);
  for (const place of freePlaces(seededDice(2), map.rows, VAULTS)) {
    for (const { col, row } of STEPS.map((step) => beside(place, step))) {
      if (grid[row]?.[col]) grid[row][col] = '#';
    }
  }
  return { name: `${map.name}, unreachable`, rows: grid.map((row) => row.join('')) };
}

function standIn(side) {
  const { rows } = generatedMap(side, 'mixed', side);
  const start = (col) => [col, rows.findIndex((row, i) => i >= side / 2 && row[col] !== '#')];
  return { rows, starts: [start(2), start(side - 3)] };
}

/** `{name, maps}`: the *.json maps in `folder`, or generated ones of their size without a folder. */
export function realMaps(folder) {
  if (!folder) return { name: 'stand-in maps', maps: [24, 28, 30, 34, 40].map(standIn) };
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  if (!files.length) throw new Error(`${folder} holds no *.json map`);
  const maps = files.sort().map((file) => {
    const text = new TextDecoder().decode(readFileSync(join(folder, file)));
    const { rows, starts } = JSON.parse(text);
    if (!Array.isArray(rows) || !(starts?.length >= 2)) {
      throw new Error(`${file} needs "rows", and two or more "starts" as [column, row]`);
    }
    return { rows, starts };
  });
  return { name: `${maps.length} real maps`, maps };
}
