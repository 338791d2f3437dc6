// A battle's first setup and its log, as the server exports them.

/** @import { BattleClient, Entry, Setup } from '../../js/src/index.js' */
/**
 * The server always writes a setup one way: its map as rows, and its units on axial cells.
 * @typedef {object} PlainSetup
 * @property {import('./tilemap.js').RowsMap} map
 * @property {import('./scene.js').Piece[]} units
 * @property {Setup['rules']} [rules]
 * @property {Setup['seed']} [seed]
 */

/** @param {BattleClient} api */
export async function fetchHistory(api) {
  const exported = /** @type {PlainSetup & {log?: Entry[]}} */ (await api.export());
  const { map, units, rules, seed, log = [] } = exported;
  return { setup: /** @type {PlainSetup} */ ({ map, units, rules, seed }), log };
}
