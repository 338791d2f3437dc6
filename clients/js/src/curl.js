/** @import { RequestRecord } from './transport.js' */

/** @param {string} text */
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/**
 * Escapes what a terminal would act on or reorder. In JSON it can only be inside a string.
 * @param {string} json
 */
function visible(json) {
  return json.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/**
 * A shell command that sends a request anew. The token is left to `$HEXTURN_TOKEN`, so that the
 * command is safe to share.
 * @param {Pick<RequestRecord, 'method' | 'url' | 'headers' | 'body'>} request
 */
export function toCurl({ method, url, headers, body }) {
  const words = ['curl', quote(url)];
  if (method !== (body === undefined ? 'GET' : 'POST')) words.push('-X', quote(method));
  if (headers.Authorization) words.push('-H', '"Authorization: Bearer $HEXTURN_TOKEN"');
  if (headers['If-Match']) words.push('-H', quote(`If-Match: ${headers['If-Match']}`));
  if (body !== undefined) words.push('--data-raw', quote(visible(body)));
  return words.join(' ');
}
