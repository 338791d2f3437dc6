// Small setups whose answers can be worked out by hand, and checks that the API tests share.
import assert from 'node:assert/strict';

export const cell = (q, r = 0) => ({ q, r });
export const key = ({ q, r }) => `${q},${r}`;
export const keys = (cells) => cells.map(key).sort();
export const blue = (id, at, more) => ({ id, team: 'blue', at, ...more });
export const red = (id, at, more) => ({ id, team: 'red', at, ...more });
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const types = ({ events }) => events.map((event) => event.type);
export const unitOf = ({ units }, id) => units.find((unit) => unit.id === id);
export const turnsOf = ({ order }) => order.map(({ unit, time }) => unit + time).join(' ');

export function distance(a, b) {
  const [q, r] = [a.q - b.q, a.r - b.r];
  return Math.max(Math.abs(q), Math.abs(r), Math.abs(q + r));
}

const terrain = {
  f: { name: 'forest', cost: 2, costs: { flying: 1 } },
  '~': { name: 'water', cost: null, costs: { flying: 1 } },
};

/** The cells 0,0 to n,0, one for each character. A cell's tile id is its q. */
export function row(text, units, rules) {
  return { map: { layout: 'odd-r', rows: [text], terrain }, units, rules, seed: 1 };
}

/** Every cell within `radius` of 0,0, with flat tops. `special` gives terrain by "q,r". */
export function field(radius, units, { special = {}, rules } = {}) {
  const side = 2 * radius + 1;
  const cells = times(side * side, (i) => cell(Math.floor(i / side) - radius, (i % side) - radius))
    .filter((at) => distance(at, cell(0)) <= radius)
    .map((at) => ({ ...at, terrain: special[key(at)] }));
  return { map: { cells, terrain }, units, rules, seed: 1 };
}

/** Checks a problem: its status, its code, and the pointer ("/...") or parameter at fault. */
export async function refused(pending, status, code, place) {
  const { body, text } = await pending;
  const found = [body?.status, body?.code, body?.pointer ?? body?.parameter];
  const expected = [status, code, place];
  assert.deepEqual(found, expected, `expected ${expected.join(' ')}, got ${text.slice(0, 600)}`);
  return body;
}

/** Fails unless `actual` has each field of `expected`. */
export function assertHas(actual, expected) {
  const picked = Object.keys(expected).map((name) => [name, actual[name]]);
  assert.deepEqual(Object.fromEntries(picked), expected);
}

/** A reply with every `version` and battle id left out, to compare across versions and battles. */
export function unversioned(reply) {
  return JSON.parse(JSON.stringify(reply), function keep(name, value) {
    return name === 'version' || (name === 'id' && 'rules' in this) ? undefined : value;
  });
}
