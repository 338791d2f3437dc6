// Axial cells, and the columns and rows that a map's layout gives them.

/** @typedef {"odd-q" | "even-q" | "odd-r" | "even-r"} Layout */
/** @typedef {{q: number, r: number}} Hex */
/** @typedef {{col: number, row: number}} Offset */

/** @param {Layout} layout */
export function isFlatTop(layout) {
  return layout.endsWith('q');
}

/**
 * How far the axial axis has drifted from the offset one after `line` columns (or rows).
 * @param {Layout} layout
 * @param {number} line
 */
function drift(layout, line) {
  return (line + (layout.startsWith('odd') ? -(line & 1) : line & 1)) / 2;
}

/**
 * @param {Layout} layout
 * @param {Hex} cell
 * @returns {Offset}
 */
export function cellToOffset(layout, { q, r }) {
  return isFlatTop(layout)
    ? { col: q, row: r + drift(layout, q) }
    : { col: q + drift(layout, r), row: r };
}

/**
 * @param {Layout} layout
 * @param {Offset} offset
 * @returns {Hex}
 */
export function offsetToCell(layout, { col, row }) {
  return isFlatTop(layout)
    ? { q: col, r: row - drift(layout, col) }
    : { q: col - drift(layout, row), r: row };
}
