// The terrain painted at one scale, in square chunks, so that a frame costs a few image copies
// however many cells show.

import { cellCorners, pixelToCell } from '../../js/src/screen.js';
import { newCanvas, placed } from '../art/brush.js';
import { TILE_REACH, VARIANTS, drawTile, groundColour, terrainLook } from '../art/terrain.js';
import { projectionOf, tilesIn } from './geometry.js';

/** @typedef {import("./geometry.js").Box} Box */
/** @typedef {{x: number, y: number, id: string}} Slot A chunk's place, counted in chunks. */

const CHUNK = 256;
const MAX_CHUNKS = 400;

/** Below this scale a cell is a few pixels, and is painted as a plain colour. */
const ART_SCALE = 0.08;

/** Moonlight, which every colour is multiplied by in the dark theme. */
const NIGHT = '#9cb2d8';

export class Sheet {
  /** @type {Map<string, {ctx: CanvasRenderingContext2D, stale: boolean}>} */
  #chunks = new Map();
  /** @type {Map<string, HTMLCanvasElement>} */
  #sprites = new Map();
  /** @type {Map<string, number>} */
  #colours = new Map();

  /**
   * @param {import("../battle/tilemap.js").TileMap} map
   * @param {number} scale Device pixels to one unit of the plane.
   * @param {boolean} night
   */
  constructor(map, scale, night) {
    this.map = map;
    this.scale = scale;
    this.night = night;
    this.projection = projectionOf(map.layout);
  }

  /**
   * @param {Box} box
   * @returns {Slot[]}
   */
  #slots({ left, top, right, bottom }) {
    const index = (/** @type {number} */ value) => Math.floor((value * this.scale) / CHUNK);
    const slots = [];
    for (let y = index(top); y <= index(bottom); y++) {
      for (let x = index(left); x <= index(right); x++) slots.push({ x, y, id: `${x},${y}` });
    }
    return slots;
  }

  /**
   * Marks a box as out of date. It is still shown until it has been painted again.
   * @param {Box} box
   */
  invalidate(box) {
    for (const { id } of this.#slots(box)) {
      const chunk = this.#chunks.get(id);
      if (chunk) chunk.stale = true;
    }
  }

  /** @param {Box} box */
  covers(box) {
    return this.#slots(box).every(({ id }) => this.#chunks.has(id));
  }

  /**
   * Paints what a box lacks: one chunk at least, and more until the deadline.
   * @param {Box} box
   * @param {number} deadline On the clock of `performance.now()`.
   * @returns {boolean} Whether the box is now complete.
   */
  prepare(box, deadline) {
    const slots = this.#slots(box);
    if (this.#chunks.size > MAX_CHUNKS + slots.length) {
      const wanted = new Set(slots.map(({ id }) => id));
      for (const id of this.#chunks.keys()) if (!wanted.has(id)) this.#chunks.delete(id);
    }
    const lacking = slots.filter(({ id }) => this.#chunks.get(id)?.stale ?? true);
    for (const [done, slot] of lacking.entries()) {
      if (done > 0 && performance.now() > deadline) return false;
      this.#paint(slot);
    }
    return true;
  }

  /**
   * Copies the chunks it has of a box over whatever is there.
   * @param {CanvasRenderingContext2D} ctx With no transform.
   * @param {Box} box
   * @param {{x: number, y: number, scale: number}} frame Where the plane's origin is, and its scale.
   */
  draw(ctx, box, frame) {
    const side = (CHUNK * frame.scale) / this.scale;
    for (const { x, y, id } of this.#slots(box)) {
      const chunk = this.#chunks.get(id);
      if (!chunk) continue;
      // Whole-pixel edges, or seams would show between stretched chunks.
      const left = Math.round(frame.x + x * side);
      const top = Math.round(frame.y + y * side);
      const width = Math.round(frame.x + (x + 1) * side) - left;
      const height = Math.round(frame.y + (y + 1) * side) - top;
      ctx.clearRect(left, top, width, height);
      ctx.drawImage(chunk.ctx.canvas, left, top, width, height);
    }
  }

  /** @param {Slot} slot */
  #paint({ x, y, id }) {
    const ctx = this.#chunks.get(id)?.ctx ?? newCanvas(CHUNK, CHUNK);
    this.#chunks.set(id, { ctx, stale: false });
    if (this.scale < ART_SCALE) this.#paintColours(ctx, x * CHUNK, y * CHUNK);
    else this.#paintArt(ctx, x * CHUNK, y * CHUNK);
  }

  /** @type {(ctx: CanvasRenderingContext2D, left: number, top: number) => void} */
  #paintArt(ctx, left, top) {
    const { scale } = this;
    const tiles = tilesIn(this.map, {
      left: left / scale,
      top: top / scale,
      right: (left + CHUNK) / scale,
      bottom: (top + CHUNK) / scale,
    });
    ctx.clearRect(0, 0, CHUNK, CHUNK);
    for (const { cell, key, x, y } of tiles.sort((a, b) => a.y - b.y)) {
      const variant =
        (Math.imul(cell.q * 7919 + cell.r, cell.r * 104729 + 0x9e3779b1) >>> 9) % VARIANTS;
      const sprite = this.#sprite(key, variant);
      const half = sprite.width / 2;
      ctx.drawImage(
        sprite,
        Math.round(x * scale) - half - left,
        Math.round(y * scale) - half - top,
      );
    }
  }

  /** @type {(ctx: CanvasRenderingContext2D, left: number, top: number) => void} */
  #paintColours(ctx, left, top) {
    const image = ctx.createImageData(CHUNK, CHUNK);
    const pixels = new Uint32Array(image.data.buffer);
    for (let y = 0; y < CHUNK; y += 2) {
      for (let x = 0; x < CHUNK; x += 2) {
        const point = { x: (left + x) / this.scale, y: (top + y) / this.scale };
        const key = this.map.get(pixelToCell(this.projection, point));
        if (key === undefined) continue;
        const at = y * CHUNK + x;
        pixels[at] =
          pixels[at + 1] =
          pixels[at + CHUNK] =
          pixels[at + CHUNK + 1] =
            this.#colour(key);
      }
    }
    ctx.putImageData(image, 0, 0);
  }

  /** @param {string} key */
  #look(key) {
    return terrainLook(key, this.map.terrains);
  }

  /**
   * A terrain's ground colour as one pixel's four bytes.
   * @param {string} key
   */
  #colour(key) {
    let colour = this.#colours.get(key);
    if (colour === undefined) {
      const ctx = newCanvas(1, 1);
      ctx.fillStyle = groundColour(this.#look(key), -4);
      ctx.fillRect(0, 0, 1, 1);
      this.#darken(ctx);
      colour = new Uint32Array(ctx.getImageData(0, 0, 1, 1).data.buffer)[0];
      this.#colours.set(key, colour);
    }
    return colour;
  }

  /** @type {(key: string, variant: number) => HTMLCanvasElement} */
  #sprite(key, variant) {
    const id = variant + key;
    let sprite = this.#sprites.get(id);
    if (!sprite) {
      const half = Math.ceil(TILE_REACH * this.scale);
      const ctx = newCanvas(2 * half, 2 * half);
      const corners = cellCorners(this.projection, { q: 0, r: 0 });
      placed(ctx, half, half, this.scale, () => drawTile(ctx, this.#look(key), corners, variant));
      this.#darken(ctx);
      sprite = ctx.canvas;
      this.#sprites.set(id, sprite);
    }
    return sprite;
  }

  /** @param {CanvasRenderingContext2D} ctx */
  #darken(ctx) {
    if (!this.night) return;
    const { width, height } = ctx.canvas;
    const shade = newCanvas(width, height);
    shade.fillStyle = NIGHT;
    shade.fillRect(0, 0, width, height);
    shade.globalCompositeOperation = 'multiply';
    shade.drawImage(ctx.canvas, 0, 0);
    ctx.globalCompositeOperation = 'source-atop';
    ctx.drawImage(shade.canvas, 0, 0);
  }
}
