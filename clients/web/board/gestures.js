// Turns mouse, pen and touch input on the canvas into hovering, tapping, dragging and zooming.

/** @typedef {import("../../js/src/screen.js").Point} Point */
/**
 * @typedef {object} Gestures
 * @property {(at: Point | null) => void} hover
 * @property {(at: Point, touch: boolean) => void} tap
 * @property {(from: Point, to: Point) => boolean} stroke One finger, or the main button, has
 *   dragged. Returns false to have that pan instead.
 * @property {() => void} release
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, anchor: Point) => void} zoom
 */

/** How far a press may wander and still be a tap. */
const SLOP = 7;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {HTMLElement} element
 * @param {Gestures} on
 */
export function watchGestures(element, on) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let dragged = false;
  let mayStroke = false;

  /** @param {MouseEvent} event */
  const pointOf = (event) => ({ x: event.offsetX, y: event.offsetY });

  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    mayStroke = pressed.size === 1 && event.button === 0;
    dragged = !mayStroke;
  });

  element.addEventListener('pointermove', (event) => {
    const from = pressed.get(event.pointerId);
    const to = pointOf(event);
    if (!from) return on.hover(to);
    if (!dragged && distance(from, to) < SLOP) return;
    dragged = true;
    const other = [...pressed.values()].find((point) => point !== from);
    pressed.set(event.pointerId, to);
    if (other) {
      on.zoom(distance(to, other) / Math.max(distance(from, other), 1), other);
      on.pan((to.x - from.x) / 2, (to.y - from.y) / 2);
    } else if (!mayStroke || !on.stroke(from, to)) {
      on.pan(to.x - from.x, to.y - from.y);
    }
  });

  /** @param {PointerEvent} event */
  function lift(event) {
    if (!pressed.delete(event.pointerId)) return;
    if (!dragged && event.type === 'pointerup')
      on.tap(pointOf(event), event.pointerType === 'touch');
    on.release();
  }
  element.addEventListener('pointerup', lift);
  element.addEventListener('pointercancel', lift);

  element.addEventListener('pointerleave', (event) => {
    if (event.pointerType !== 'touch') on.hover(null);
  });
  element.addEventListener('contextmenu', (event) => event.preventDefault());

  element.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A trackpad pinch comes as a wheel with Ctrl held, in much smaller steps.
      const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.0015;
      on.zoom(Math.exp(-pixels * rate), pointOf(event));
    },
    { passive: false },
  );
}
