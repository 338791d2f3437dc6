// How each terrain looks. Art is chosen by name; an unknown name gets a colour of its own.

import { fill, hash, line, placed, polygon } from './brush.js';
import * as scenery from './scenery.js';

/**
 * @typedef {object} Look
 * @property {number[]} hsl The ground's hue, saturation and lightness.
 * @property {number} [sunk] How far it lies below its neighbours.
 * @property {import("./scenery.js").Piece[]} [scatter] Pieces strewn over it.
 * @property {import("./scenery.js").Piece} [centre] One piece in its middle.
 */

/** Each look is drawn this many ways, so that a field of it does not repeat. */
export const VARIANTS = 6;

/** The most a tile's art reaches from the cell's centre. */
export const TILE_REACH = 56;

const THICKNESS = 13;
const { boulder, drift, dune, ember, flowers, knoll, oak, pebbles, pine, reeds, tuft, wave } =
  scenery;

/** @type {[RegExp, Look][]} */
const LOOKS = [
  [/bridge/, { hsl: [200, 62, 58], sunk: 5, centre: scenery.planks }],
  [/ford|shallow/, { hsl: [190, 58, 68], sunk: 4, scatter: Array(3).fill(scenery.steppingStone) }],
  [/swamp|marsh|\bbog|\bmud/, { hsl: [112, 22, 50], sunk: 2, scatter: [reeds, reeds, tuft] }],
  [
    /water|river|lake|\bsea\b|ocean|deep|^~$/,
    { hsl: [202, 64, 56], sunk: 5, scatter: [wave, wave] },
  ],
  [/forest|wood|tree|jungle/, { hsl: [104, 36, 52], scatter: [pine, oak, pine, pine] }],
  [/mountain|peak|cliff/, { hsl: [70, 14, 60], centre: scenery.peak }],
  [/hill/, { hsl: [76, 42, 59], scatter: [knoll, knoll] }],
  [/village|house|town|farm/, { hsl: [82, 44, 64], centre: scenery.cottage }],
  [/wall|tower|castle|^#$/, { hsl: [50, 10, 62], centre: scenery.rampart }],
  [/rock|boulder|rubble/, { hsl: [60, 16, 62], scatter: [boulder, boulder] }],
  [/road|path|dirt|floor/, { hsl: [38, 48, 72], scatter: [pebbles, pebbles] }],
  [/sand|desert|beach/, { hsl: [46, 70, 77], scatter: [dune, dune] }],
  [/snow|\bice\b/, { hsl: [208, 55, 93], scatter: [drift, drift] }],
  [/lava|fire/, { hsl: [14, 80, 52], sunk: 5, scatter: [ember, ember, ember] }],
  [/grass|plain|meadow|field|^\.$/, { hsl: [90, 46, 63], scatter: [tuft, tuft, flowers] }],
];

/**
 * @param {string} key
 * @param {Map<string, {name?: string | null, cost?: number | null}>} terrains All of the map's.
 * @returns {Look}
 */
export function terrainLook(key, terrains) {
  const { name, cost = 1 } = terrains.get(key) ?? {};
  const text = (name ?? key).toLowerCase();
  const known = LOOKS.find(([pattern]) => pattern.test(text));
  if (known) return known[1];
  // Unknown ground still shows how hard it is: boulders if impassable, rougher as it costs more.
  const scatter = cost === null ? [boulder, boulder] : Array(Math.min(cost, 4)).fill(pebbles);
  // Steps of the golden ratio keep the hues of a map's few terrains far apart; hashes would not.
  const rank = [...terrains.keys()].indexOf(key);
  const hue = 20 + 280 * ((rank * 0.618) % 1);
  return { hsl: [hue, 38, (cost === null ? 38 : 56) + 16 * (rank % 2)], scatter };
}

/**
 * The ground's colour, lighter or darker by some percent.
 * @param {Look} look
 */
export function groundColour({ hsl: [hue, saturation, lightness] }, lighter = 0) {
  return `hsl(${hue} ${saturation}% ${lightness + lighter}%)`;
}

/**
 * Draws one tile about the origin, as a slab whose sides show only at the map's edge and at banks.
 * @param {CanvasRenderingContext2D} ctx
 * @param {Look} look
 * @param {{x: number, y: number}[]} corners The corners of a cell on the origin, clockwise.
 * @param {number} variant
 */
export function drawTile(ctx, look, corners, variant) {
  const top = corners.map(({ x, y }) => ({ x, y: y + (look.sunk ?? 0) }));
  corners.forEach((a, i) => {
    const next = (i + 1) % 6;
    const b = corners[next];
    if (b.x >= a.x) return; // this edge faces away
    const side = [top[i], top[next], { ...b, y: b.y + THICKNESS }, { ...a, y: a.y + THICKNESS }];
    const light = Math.sign(a.y - b.y) * 6;
    fill(
      ctx,
      look.sunk ? groundColour(look, light - 18) : `hsl(28 32% ${39 + light}%)`,
      polygon(side),
    );
  });

  // The stroke covers the hairline that rounding leaves between neighbours.
  line(ctx, groundColour(look, look.sunk ? -3 : -9), 1.6, polygon(top));
  const face = polygon(top.map(({ x, y }) => ({ x: x * 0.985, y: y * 0.985 })));
  fill(ctx, groundColour(look, (variant % 3) * 1.4 - 1.4), face);

  const { centre, scatter = [] } = look;
  if (centre)
    placed(ctx, 0, centre === scenery.planks ? 4 : 12, 1.04 - variant * 0.02, () => centre(ctx));
  scatter
    .map((piece, i) => {
      const angle = variant * 1.1 + (i / scatter.length) * 2 * Math.PI;
      const spread = 15 + (hash(`${variant}/${i}`) % 8);
      return { piece, x: Math.cos(angle) * spread, y: Math.sin(angle) * spread * 0.62 + 7 };
    })
    .filter(({ piece }) => piece !== flowers || variant === 1)
    .sort((a, b) => a.y - b.y)
    .forEach(({ piece, x, y }) => placed(ctx, x, y, 0.95 + y / 160, () => piece(ctx)));
}
