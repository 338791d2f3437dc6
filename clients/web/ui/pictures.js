// The board's art as small canvases for the panels.

import { cellCorners } from '../../js/src/screen.js';
import { fill, line, newCanvas, placed } from '../art/brush.js';
import { drawFigure } from '../art/figures.js';
import { drawTile, terrainLook } from '../art/terrain.js';
import { mapBox, projectionOf } from '../board/geometry.js';
import { Sheet } from '../board/sheet.js';

const SIDE = 112;

/**
 * A square picture. `draw` has 100 units each way, about the middle.
 * @param {(ctx: CanvasRenderingContext2D) => void} draw
 */
export function picture(draw) {
  const ctx = newCanvas(SIDE, SIDE);
  placed(ctx, SIDE / 2, SIDE / 2, SIDE / 100, () => draw(ctx));
  ctx.canvas.ariaHidden = 'true';
  return ctx.canvas;
}

/**
 * @param {string} figure
 * @param {import('../art/teams.js').Livery} livery
 */
export function portrait(figure, livery) {
  const canvas = picture((ctx) => {
    fill(ctx, livery.light, 'M-50-50h100v100h-100z');
    placed(ctx, -3, 54, 1.58, () => drawFigure(ctx, figure, livery, 'right'));
    placed(ctx, 30, 30, 1.25, () => {
      line(ctx, '#ffffff', 5, livery.emblem);
      fill(ctx, livery.dark, livery.emblem);
    });
  });
  return Object.assign(canvas, { className: 'portrait' });
}

/** @type {(key: string, terrains: Map<string, import('../battle/tilemap.js').Terrain>) => HTMLCanvasElement} */
export function tilePicture(key, terrains) {
  const corners = cellCorners(projectionOf('odd-q'), { q: 0, r: 0 });
  return picture((ctx) => drawTile(ctx, terrainLook(key, terrains), corners, 0));
}

/** @param {import('../battle/tilemap.js').TileMap} map */
export function thumbnail(map) {
  const ctx = newCanvas(520, 300);
  const { width, height } = ctx.canvas;
  const box = mapBox(map);
  const scale = 0.92 * Math.min(width / (box.right - box.left), height / (box.bottom - box.top));
  const sheet = new Sheet(map, scale, false);
  sheet.prepare(box, Infinity);
  sheet.draw(ctx, box, {
    x: (width - (box.left + box.right) * scale) / 2,
    y: (height - (box.top + box.bottom) * scale) / 2,
    scale,
  });
  return ctx.canvas;
}
