// Talks to the daemon byte by byte, as no HTTP client would let a test do.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import { until } from '../support/until.js';

export const KEY = 'a-key-for-the-tests-0123456789';

/** A request's line and headers. */
export const head = (line, ...headers) =>
  [`${line} HTTP/1.1`, 'Host: localhost', ...headers, '', ''].join('\r\n');

/**
 * A connection that has sent `text`. `received` grows as replies come; `expect` waits for it to
 * match a pattern; `closed` gives all of it once the connection has ended.
 */
export async function open(daemon, text = '') {
  const socket = net.connect(daemon.port, '127.0.0.1');
  const wire = { socket, received: '', isClosed: false };
  socket.setEncoding('latin1').on('data', (chunk) => (wire.received += chunk));
  socket.on('error', (error) => (wire.error = error));
  wire.closed = new Promise((resolve) => {
    socket.on('close', () => {
      wire.isClosed = true;
      resolve(wire.received);
    });
  });
  wire.expect = async (pattern) => {
    await until(() => pattern.test(wire.received) || wire.isClosed, pattern);
    assert.match(wire.received, pattern);
  };
  await once(socket, 'connect');
  socket.write(text);
  return wire;
}

/** Opens many, a hundred at a time so that the listener's queue never overflows. */
export async function openMany(daemon, count, text) {
  const wires = [];
  while (wires.length < count) {
    const length = Math.min(100, count - wires.length);
    wires.push(...(await Promise.all(Array.from({ length }, () => open(daemon, text)))));
  }
  return wires;
}

/** One sample of /metrics, such as `streams`, or 0 if it is not there. */
export async function metric(daemon, name) {
  const { text } = await daemon.get('/metrics', { status: 200 });
  const line = text.split('\n').find((each) => each.startsWith(`hexturn_${name} `));
  return line ? Number(line.split(' ').at(-1)) : 0;
}

export const untilMetric = (daemon, name, value) =>
  until(async () => (await metric(daemon, name)) === value, `${name} to be ${value}`);

export const drops = (reason) => `dropped_connections_total{reason="${reason}"}`;

/** A setup whose `far` unit is walled in, so that a plan towards it floods the map. */
export function wideSetup(side) {
  const rows = Array.from({ length: side }, () => '.'.repeat(side));
  rows[side - 2] = '#'.repeat(side);
  return {
    map: { layout: 'odd-r', rows },
    units: [
      { id: 'near', team: 'blue', at: { col: 0, row: 0 }, speed: 50 },
      { id: 'far', team: 'red', at: { col: side - 1, row: side - 1 }, speed: 40 },
    ],
  };
}
