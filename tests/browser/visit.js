// Opens pages for tests, in one Chromium for the whole file.
import assert from 'node:assert/strict';
import test from 'node:test';
import { launchChromium } from '../support/browser.js';
import { Player } from './player.js';

const browser = await launchChromium();
test.after(() => browser.close());

/**
 * Opens a page in a browser profile of its own. The test fails if the page logs an error that
 * `expected` does not match, or asks anything of another origin. Other options are Playwright's.
 */
export async function visit(t, url, { expected, ...options } = {}) {
  const context = await browser.newContext({
    viewport: { width: 1000, height: 700 },
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const player = new Player(await context.newPage());
  const faults = [];
  player.page.on('pageerror', (error) => faults.push(error.stack));
  player.page.on('console', (message) => {
    if (message.type() === 'error' && !expected?.test(message.text())) faults.push(message.text());
  });
  t.after(async () => {
    const strangers = player.requests.filter(
      (sent) => new URL(sent).origin !== new URL(url).origin,
    );
    const found = [...faults, ...strangers];
    await context.close();
    assert.deepEqual(found, []);
  });
  await player.page.goto(url);
  return player;
}

/** Creates a battle and opens it, by default as blue against the server. */
export async function play(t, daemon, setup, { seat = 'team=blue&ai', ...options } = {}) {
  const battle = await daemon.create(setup);
  const player = await visit(t, `${daemon.url}/#battle=${battle.id}&${seat}`, options);
  await player.settled();
  return { battle, player, page: player.page };
}

/** Blue's hero on (0, 1) and red's orc on (6, -2), at the two ends of a field of 7 by 3. */
export function duel({ hero, orc, ...rest } = {}) {
  return {
    map: { rows: ['.......', '.......', '.......'] },
    units: [
      { id: 'hero', team: 'blue', at: { q: 0, r: 1 }, speed: 50, power: 5, ...hero },
      { id: 'orc', team: 'red', at: { q: 6, r: -2 }, speed: 49, ...orc },
    ],
    rules: { gauge: 10_000 },
    seed: 1,
    ...rest,
  };
}

export const unitOf = (state, id) => state.units.find((unit) => unit.id === id);
