// Sprites on the move: which way they face, where they are each frame, and which is in front.

import { cellToPixel } from './projection.js';

/**
 * Which of four ways a sprite on `from` faces to look at `to`, at any distance: along the axis with
 * the larger distance in pixels. A tie is sideways; the same cell is "down", towards the viewer.
 * @param {import("./projection.js").Projection} projection
 * @param {import("./offset.js").Hex} from
 * @param {import("./offset.js").Hex} to
 * @returns {import("./cursor.js").Way}
 */
export function facing(projection, from, to) {
  const step = { q: to.q - from.q, r: to.r - from.r };
  const { x, y } = cellToPixel({ ...projection, left: 0, top: 0 }, step);
  if (x !== 0 && Math.abs(x) >= Math.abs(y)) return x < 0 ? 'left' : 'right';
  return y < 0 ? 'up' : 'down';
}

/**
 * The whole pixels to move in each frame: the quotient, with the remainder spread evenly.
 * @param {number} distance A whole number; it may be negative.
 * @param {number} frames A whole number, 1 or more.
 * @returns {number[]} Its sum is `distance`.
 */
export function pixelSteps(distance, frames) {
  if (!Number.isInteger(distance) || !Number.isInteger(frames) || frames < 1) {
    throw new RangeError(
      `Cannot move ${distance} pixels in ${frames} frames: give whole numbers, and 1 frame or more.`,
    );
  }
  const covered = (/** @type {number} */ frame) => Math.trunc((distance * frame) / frames) + 0;
  return Array.from({ length: frames }, (_, frame) => covered(frame + 1) - covered(frame));
}

/**
 * A sprite's position after each frame, in whole pixels. The last is `to`, rounded.
 * @param {import("./projection.js").Point} from
 * @param {import("./projection.js").Point} to
 * @param {number} frames
 * @returns {import("./projection.js").Point[]}
 */
export function pixelWalk(from, to, frames) {
  let x = Math.round(from.x);
  let y = Math.round(from.y);
  const down = pixelSteps(Math.round(to.y) - y, frames);
  return pixelSteps(Math.round(to.x) - x, frames).map((across, frame) => {
    x += across;
    y += down[frame];
    return { x, y };
  });
}

/**
 * A copy of `sprites` from back to front. Those level with each other go by id, never by x or by
 * their place in the list, so two of them swap only when one really passes the other.
 * @template {{id: string, y: number}} Sprite
 * @param {Iterable<Sprite>} sprites `y` is where the feet are, without any hop or bob.
 * @returns {Sprite[]}
 */
export function drawOrder(sprites) {
  return [...sprites].sort((a, b) => a.y - b.y || Number(a.id > b.id) - Number(a.id < b.id));
}
