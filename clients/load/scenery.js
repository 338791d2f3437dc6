// Seeded maps and armies to put under load.

/** @typedef {{col: number, row: number}} Place */
/** @typedef {(count: number) => number} Dice Gives a whole number from 0 to `count` - 1. */

/** @type {Record<string, {cost: number | null}>} */
export const TERRAIN = {
  '.': { cost: 1 },
  f: { cost: 2 },
  h: { cost: 2 },
  m: { cost: 3 },
  w: { cost: 3 },
  '~': { cost: null },
  '#': { cost: null },
};

/**
 * @param {number} seed
 * @returns {Dice}
 */
export function seededDice(seed) {
  let state = seed;
  return (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
}

/**
 * Rows of terrain drawn evenly from the characters of `ground`, with a share of walls.
 * @param {Dice} dice
 * @param {{columns: number, rows: number, ground?: string, wallPercent?: number}} shape
 */
export function scatter(dice, { columns, rows, ground = '.fm', wallPercent = 15 }) {
  const cell = () => (dice(100) < wallPercent ? '#' : ground[dice(ground.length)]);
  return Array.from({ length: rows }, () => Array.from({ length: columns }, cell).join(''));
}

/**
 * Different passable cells, at random.
 * @param {Dice} dice
 * @param {string[]} rows
 * @param {number} count
 * @returns {Place[]}
 */
export function freePlaces(dice, rows, count) {
  const places = new Map();
  for (let tries = 0; places.size < count; tries++) {
    if (tries > 1000 * count) throw new Error(`a map has no room for ${count} units`);
    const row = dice(rows.length);
    const col = dice(rows[row].length);
    if (TERRAIN[rows[row][col]]?.cost) places.set(`${col},${row}`, { col, row });
  }
  return [...places.values()];
}

/**
 * A setup with a unit on each place: u0 is blue, u1 red, and so on. They are too hardy to die, so
 * the battle never ends.
 * @param {Dice} dice
 * @param {string[]} rows
 * @param {Place[]} places
 * @param {number} move
 */
export function setupOf(dice, rows, places, move = 5) {
  const units = places.map((at, i) => ({
    id: `u${i}`,
    team: i % 2 ? 'red' : 'blue',
    at,
    move,
    speed: 60 + dice(80),
    hp: 1e9,
  }));
  return {
    map: { layout: /** @type {const} */ ('odd-q'), rows, terrain: TERRAIN },
    units,
    seed: 1,
  };
}
