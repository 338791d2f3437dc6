// The few strokes that all the art is made of. Shapes are SVG path data.

/** @typedef {CanvasRenderingContext2D} Context */

export const INK = '#20243a';
export const GOLD = '#ffd257';
export const FONT = 'system-ui, sans-serif';

/** @type {Map<string, Path2D>} */
const parsed = new Map();

/** @param {string} data */
function pathOf(data) {
  if (!parsed.has(data)) parsed.set(data, new Path2D(data));
  return /** @type {Path2D} */ (parsed.get(data));
}

/** @type {(x: number, y: number, rx: number, ry?: number) => string} */
export const oval = (x, y, rx, ry = rx) =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0z`;

/** @type {(points: {x: number, y: number}[]) => string} */
export const polygon = (points) => `M${points.map(({ x, y }) => `${x} ${y}`).join('L')}z`;

/** @type {(ctx: Context, colour: string, data: string) => void} */
export function fill(ctx, colour, data) {
  ctx.fillStyle = colour;
  ctx.fill(pathOf(data));
}

/** @type {(ctx: Context, colour: string, width: number, data: string) => void} */
export function line(ctx, colour, width, data) {
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.lineCap = ctx.lineJoin = 'round';
  ctx.stroke(pathOf(data));
}

/**
 * A filled shape with an outline.
 * @type {(ctx: Context, colour: string, data: string) => void}
 */
export function inked(ctx, colour, data) {
  line(ctx, INK, 3.2, data);
  fill(ctx, colour, data);
}

/**
 * A stroke with an outline.
 * @type {(ctx: Context, colour: string, width: number, data: string) => void}
 */
export function inkedLine(ctx, colour, width, data) {
  line(ctx, INK, width + 3, data);
  line(ctx, colour, width, data);
}

/**
 * Centred text, with a halo if `halo` is given.
 * @type {(ctx: Context, text: string, x: number, y: number, size: number, colour: string,
 *   halo?: string) => void}
 */
export function label(ctx, text, x, y, size, colour, halo) {
  ctx.font = `700 ${size}px ${FONT}`;
  ctx.textAlign = 'center';
  ctx.textBaseline = 'alphabetic';
  const baseline = y + size * 0.36;
  if (halo) {
    ctx.strokeStyle = halo;
    ctx.lineWidth = size / 4;
    ctx.lineJoin = 'round';
    ctx.strokeText(text, x, baseline);
  }
  ctx.fillStyle = colour;
  ctx.fillText(text, x, baseline);
}

/**
 * Runs `draw` with the origin moved and scaled.
 * @type {(ctx: Context, x: number, y: number, scale: number, draw: () => void) => void}
 */
export function placed(ctx, x, y, scale, draw) {
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(scale, scale);
  draw();
  ctx.restore();
}

/** @type {(width: number, height: number) => Context} */
export function newCanvas(width, height) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  return /** @type {Context} */ (canvas.getContext('2d'));
}

/**
 * A stable, well-mixed number for choosing among variants.
 * @param {string} text
 */
export function hash(text) {
  let value = 0;
  for (let i = 0; i < text.length; i++) {
    value = Math.imul(value ^ text.charCodeAt(i), 0x9e3779b1);
    value ^= value >>> 15;
  }
  return value >>> 0;
}
