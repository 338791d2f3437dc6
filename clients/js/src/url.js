// Writes values as they go in a URL.

/** @import { Cell, operations } from './schema.js' */

/** @typedef {Cell | number} UrlCell axial coordinates, or a tile id */
/** @typedef {string | number | boolean | UrlCell | UrlCell[]} UrlValue */

/**
 * An operation's query parameters, with cells as values instead of text.
 * @template {keyof operations} Id
 * @template [Given=NonNullable<operations[Id]['parameters']['query']>]
 * @typedef {{[Name in keyof Given]:
 *   Name extends 'at' | 'from' | 'to' ? UrlCell : Name extends 'via' ? UrlCell[] : Given[Name]
 * }} Query
 */

/**
 * @param {UrlValue} value
 * @returns {string}
 */
export function encode(value) {
  if (Array.isArray(value)) return value.map(encode).join(';');
  if (typeof value !== 'object') return encodeURIComponent(value);
  if (!('q' in value)) throw new TypeError('A cell in a query is {q, r} or a tile id.');
  return `${encode(value.q)},${encode(value.r)}`;
}

/**
 * @param {string} path
 * @param {Record<string, UrlValue | null | undefined>} [query]
 */
export function withQuery(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, value]) => {
    const text = value == null ? '' : encode(value);
    return text === '' ? [] : [`${encode(name)}=${text}`];
  });
  return pairs.length ? `${path}?${pairs.join('&')}` : path;
}
