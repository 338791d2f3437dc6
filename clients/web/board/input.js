// Mouse, touch and keyboard all come down to two things: pointing at a cell, and choosing it.

import { moveCursor } from '../../js/src/screen.js';
import { sameCell } from '../battle/tilemap.js';
import { watchGestures } from './gestures.js';

/** @typedef {import('../../js/src/screen.js').Hex} Hex */
/**
 * What a mode hears from the board.
 * @typedef {object} Listener
 * @property {(cell: Hex | null) => void} point
 * @property {(cell: Hex) => void} choose
 * @property {() => boolean} [isPainting] While true, a drag chooses each cell it crosses, the first
 *   touch chooses, and cells off the map count.
 * @property {() => void} [release] A press has ended.
 */

/** @type {Record<string, import('../../js/src/screen.js').Way>} */
const ARROWS = { ArrowUp: 'up', ArrowDown: 'down', ArrowLeft: 'left', ArrowRight: 'right' };

/**
 * @param {import('./board.js').Board} board
 * @param {() => Listener | undefined} listener
 */
export function watchInput(board, listener) {
  const { camera, canvas } = board;
  const isPainting = () => listener()?.isPainting?.() ?? false;

  /** @type {(cell: Hex | null, by?: import('./board.js').Pointer) => void} */
  function point(cell, by = 'mouse') {
    const meant = cell && (board.scene?.map.has(cell) || isPainting()) ? cell : null;
    if (meant === board.focus || (sameCell(meant, board.focus) && by !== 'keyboard')) return;
    board.setFocus(meant, by);
    listener()?.point(meant);
  }

  function choose() {
    if (board.focus) listener()?.choose(board.focus);
  }

  watchGestures(canvas, {
    hover: (at) => point(at && board.cellAt(at)),
    tap(at, touch) {
      const cell = board.cellAt(at);
      // A finger cannot hover, so its first tap on a cell only points.
      const confirmed = !touch || isPainting() || sameCell(cell, board.focus);
      point(cell, touch ? 'touch' : 'mouse');
      if (confirmed) choose();
    },
    stroke(from, to) {
      if (!isPainting()) return false;
      const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / (20 * camera.zoom)) || 1;
      for (let i = 0; i <= steps; i++) {
        const share = i / steps;
        point(
          board.cellAt({
            x: from.x + (to.x - from.x) * share,
            y: from.y + (to.y - from.y) * share,
          }),
        );
        choose();
      }
      return true;
    },
    release: () => listener()?.release?.(),
    pan(dx, dy) {
      camera.pan(dx, dy);
      board.redraw();
    },
    zoom: (factor, anchor) => board.zoomBy(factor, anchor),
  });

  addEventListener('keydown', (event) => {
    // The arrows come back to the board from any control that has no use for them.
    const isSpare = document.activeElement?.matches(
      'body, [type=checkbox], :not(dialog *):is(button)',
    );
    if (event.key in ARROWS && isSpare) canvas.focus();
    if (document.activeElement !== canvas) return;
    const { scene } = board;
    if (!scene || event.altKey || event.ctrlKey || event.metaKey) return;
    const home =
      scene.activeUnit?.at ?? board.cellAt({ x: camera.width / 2, y: camera.height / 2 });
    if (event.key in ARROWS || event.key === 'Escape') {
      const way = ARROWS[event.key];
      const cell = way ? moveCursor(scene.map, board.focus ?? home, way) : home;
      point(cell, 'keyboard');
      board.reveal(cell, 120);
    } else if (event.key === 'Enter' || event.key === ' ') {
      if (!board.focus) point(home, 'keyboard');
      else if (!event.repeat) choose();
      listener()?.release?.();
    } else {
      return;
    }
    event.preventDefault();
  });
}
