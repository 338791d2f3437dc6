// Touch, small screens, the camera and the themes.
import assert from 'node:assert/strict';
import test from 'node:test';
import { useDaemon } from '../support/daemon.js';
import { eventually } from './player.js';
import { duel, play, unitOf } from './visit.js';

const daemon = await useDaemon(test, { store: 'memory' });

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const zoomOf = (player) => player.board(({ camera }) => camera.zoom);

/** The red, green and blue drawn near the middle of a cell. */
const colourAt = (player, cell) =>
  player.board((board, cell) => {
    const { x, y } = board.pointOf(cell);
    return [...board.ctx.getImageData(x, y, 1, 1).data.slice(0, 3)];
  }, cell);

test('on a phone a first tap shows, a second acts, and every control fits', async (t) => {
  const { battle, player, page } = await play(t, daemon, duel(), PHONE);
  await player.tap({ q: 2, r: 0 });
  await player.sees('#order-caption', /If you move/);
  await player.tap({ q: 1, r: 1 });
  await player.sees('#inspector', /The walk costs 1/);
  assert.equal((await battle.read()).version, 0);
  await player.tap({ q: 1, r: 1 });
  await player.settled(1);
  assert.deepEqual(unitOf(await battle.read(), 'hero').at, { q: 1, r: 1 });
  await player.tap({ q: 1, r: 1 });
  await player.sees('#order-caption', /If you wait/);
  await player.button('Wait').tap();
  await player.settled(3);

  for (const [mode, control] of [
    [/^Play$/, 'Wait'],
    ['Edit', 'Save setup'],
    ['Replay', 'Run'],
  ]) {
    await player.check(mode);
    await player.button(control).waitFor();
    const cutOff = await page.locator('button, label, output, #order li').evaluateAll((all) =>
      all
        .filter((element) => {
          const { left, right } = element.getBoundingClientRect();
          return left < 0 || right > 360;
        })
        .map(({ outerHTML }) => outerHTML),
    );
    assert.deepEqual(cutOff, []);
  }
});

test('two fingers zoom and one pans, without acting', async (t) => {
  const { battle, player, page } = await play(t, daemon, duel(), PHONE);
  const session = await page.context().newCDPSession(page);
  async function swipe(from, to) {
    const send = (type, xs) =>
      session.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: xs.map((x, id) => ({ x, y: 300, id })),
      });
    await send('touchStart', from);
    await send('touchMove', to);
    await send('touchEnd', []);
  }
  const zoom = await zoomOf(player);
  await swipe([140, 220], [100, 260]);
  await eventually(async () => ((await zoomOf(player)) / zoom).toFixed(2), '2.00');
  const [x] = await player.pointOf({ q: 3, r: 0 });
  await swipe([200], [140]);
  await eventually(async () => Math.round(x - (await player.pointOf({ q: 3, r: 0 }))[0]), 60);
  assert.equal((await battle.read()).version, 0);
});

test('a large map zooms about the pointer, pans, and is drawn to its far corner', async (t) => {
  const rows = Array.from({ length: 300 }, (_, row) => (row < 200 ? '.' : '~').repeat(300));
  const map = { rows, terrain: { '~': { name: 'water' } } };
  const hero = { at: { q: 40, r: 20 } };
  const { battle, player, page } = await play(t, daemon, duel({ map, hero }));
  const near = { q: 42, r: 20 };
  const at = async () => (await player.pointOf(near)).map(Math.round);
  const [[x, y], zoom] = [await at(), await zoomOf(player)];
  await page.mouse.move(x, y);
  await page.mouse.wheel(0, -300);
  await eventually(async () => (await zoomOf(player)) > zoom * 1.3, true);
  assert.ok(Math.hypot((await at())[0] - x, (await at())[1] - y) <= 1.5);

  const before = await at();
  await page.mouse.down();
  await page.mouse.move(x - 90, y + 40);
  await page.mouse.up();
  await eventually(at, [before[0] - 90, before[1] + 40]);
  assert.equal((await battle.read()).version, 0);

  await player.button('Show the whole map').click();
  await eventually(async () => {
    const [red, , blue] = await colourAt(player, { q: 290, r: 145 });
    return blue > 2 * red;
  }, true);
});

test('the theme follows the system until it is switched, and darkens the map', async (t) => {
  const { player, page } = await play(t, daemon, duel(), { colorScheme: 'dark' });
  const theme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  const green = async () => (await colourAt(player, { q: 4, r: 0 }))[1];
  assert.equal(await theme(), 'dark');
  await eventually(async () => (await green()) > 0, true);
  const night = await green();
  await player.button('Light or dark').click();
  await eventually(async () => (await green()) > night + 20, true);
  await page.reload();
  await player.settled();
  assert.equal(await theme(), 'light');
});

test('teams differ in emblem as well as in colour, whatever they are called', async (t) => {
  const teams = ['wolves', 'blue', 'Red', 'red', 'toString', '青'];
  const units = teams.map((team, q) => ({ id: team, team, at: { col: q, row: 0 } }));
  const { player } = await play(t, daemon, duel({ units }), { seat: '' });
  const liveries = await player.board(({ scene }) =>
    scene.teams.map((team) => scene.liveries.of(team)),
  );
  for (const part of ['main', 'emblem']) {
    assert.equal(new Set(liveries.map((livery) => livery[part])).size, teams.length);
  }
});

test('terrains with no art, as an imported map has, are told apart by colour', async (t) => {
  const legend = { a: '11', b: '12', c: '13', d: '14', e: '15', f: '16', g: '17' };
  const terrain = Object.fromEntries(Object.values(legend).map((key) => [key, {}]));
  const map = { layout: 'odd-r', rows: ['abcdefg'], legend, terrain };
  const { player } = await play(t, daemon, { map });
  const gap = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
  await eventually(async () => {
    const colours = await Promise.all(
      Object.keys(legend).map((_, q) => colourAt(player, { q, r: 0 })),
    );
    return colours.every((a, i) => colours.slice(0, i).every((b) => gap(a, b) > 25));
  }, true);
});
