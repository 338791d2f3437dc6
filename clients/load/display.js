// What the load test shows: progress on standard error, and the result as a table.

/** @import { Progress, Result } from './drive.js' */

const BAR = 24;

/**
 * On a terminal it redraws one line; in a log it writes a line for each fifth of a stage.
 * @returns {{progress: Progress, clear: () => void}}
 */
export function progressDisplay() {
  const { stderr } = process;
  const clear = () => void (stderr.isTTY && stderr.write('\r\x1b[K'));
  let shown = '';
  return {
    clear,
    progress(stage, done, total, note = '') {
      if (stderr.isTTY) {
        const bar = '█'.repeat(Math.floor((BAR * done) / total)).padEnd(BAR, '░');
        const line = `${stage.padEnd(16)} ${bar} ${done}/${total}  ${note}`;
        stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
        return;
      }
      const fifth = `${stage} ${Math.floor((5 * done) / total)}`;
      if (fifth !== shown) stderr.write(`${stage}: ${done}/${total}${note && `, ${note}`}\n`);
      shown = fifth;
    },
  };
}

/** @param {Result} result */
export function resultText({ ok, url, seconds, battles, size, units, endpoints, faults }) {
  /** @param {number} value */
  const count = (value) => value.toLocaleString('en-US');
  /** @param {'connections' | 'requests' | 'rate' | 'errors' | 'checked' | 'wrong'} field */
  const sum = (field) => count(endpoints.reduce((total, each) => total + each[field], 0));
  const rows = [
    ['endpoint', 'connections', 'requests', 'a second', 'p50 ms', 'p99 ms', 'errors'],
    ...endpoints.map((each) => [
      each.name,
      ...[each.connections, each.requests, each.rate].map(count),
      ...[each.p50_ms, each.p99_ms].map((ms) => ms.toFixed(2)),
      count(each.errors),
    ]),
    ['all', sum('connections'), sum('requests'), sum('rate'), '', '', sum('errors')],
  ];
  return [
    `${url} for ${seconds} s: ${count(battles)} battles of ${size}×${size}, ${units} units each`,
    '',
    ...rows.map(([name, ...cells]) => name.padEnd(8) + cells.map((c) => c.padStart(12)).join('')),
    '',
    `Checked ${sum('checked')} replies: ${sum('wrong')} wrong.${ok ? '' : ' The run FAILED.'}`,
    ...faults.map((fault) => `  ${printable(fault)}`),
  ].join('\n');
}

/**
 * A server's text, with nothing in it that a terminal would obey.
 * @param {string} text
 */
export const printable = (text) => text.replace(/\p{Cc}/gu, ' ');
