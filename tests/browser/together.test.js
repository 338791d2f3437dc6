// Several pages, the key, and a server that goes away.
import assert from 'node:assert/strict';
import test from 'node:test';
import { startDaemon, useDaemon } from '../support/daemon.js';
import { eventually, unitsIn } from './player.js';
import { duel, play, visit } from './visit.js';

const KEY = 'a+key/of=twenty&more%20characters';
const keyed = await useDaemon(test, { store: 'memory', key: KEY });
const keyField = `key=${encodeURIComponent(KEY)}`;

test('links seat an opponent and a spectator, and all three pages keep in step', async (t) => {
  const seat = `team=blue&ai&${keyField}`;
  const { battle, player: host, page } = await play(t, keyed, duel(), { seat });
  await host.button('Players').click();
  await page.getByLabel('Who plays red').selectOption('Another browser');
  const links = [];
  for (const name of ['red', 'spectators']) {
    links.push(await page.getByLabel(`Link for ${name}`).inputValue());
  }
  await host.button('Close').click();
  const { tokens } = battle.state;
  assert.deepEqual(
    links.map((link) => new URLSearchParams(link.split('#')[1]).get('token')),
    [tokens.teams.red, tokens.spectator],
  );

  const [guest, watcher] = [await visit(t, links[0]), await visit(t, links[1])];
  async function inStep(version) {
    for (const player of [host, guest, watcher]) {
      await player.settled(version);
      assert.deepEqual(await player.units(), unitsIn(await battle.read()));
    }
  }
  await inStep(0);
  await guest.sees('#status', /Waiting for blue/);
  await host.click({ q: 2, r: 0 });
  await inStep(1);
  await host.button('Wait').click();
  await inStep(2);
  assert.equal(await host.button('Wait').isDisabled(), true);
  assert.equal(await watcher.button('Wait').isDisabled(), true);
  assert.equal(await guest.button('Undo').isDisabled(), true);

  await guest.click({ q: 4, r: -1 });
  await inStep(3);
  await guest.button('Undo').click();
  await inStep(4);
  await battle.act({ type: 'set_terrain', at: { q: 3, r: 0 }, terrain: '#' });
  await inStep(5);
  assert.equal(await watcher.board(({ scene }) => scene.map.get({ q: 3, r: 0 })), '#');

  const secrets = [KEY, tokens.teams.red, tokens.spectator].map(encodeURIComponent);
  const sent = [host, guest, watcher].flatMap(({ requests }) => requests).join();
  assert.ok(secrets.every((secret) => !sent.includes(secret)));
});

test('the page asks for the key until it is right, and only once', async (t) => {
  const player = await visit(t, keyed.url, { expected: /status of 401/ });
  const field = player.page.getByLabel('API key');
  await field.fill('not-the-key');
  await player.keys('Enter');
  await player.sees('#key-reason', /That key was refused/);
  await field.fill(` ${KEY} `);
  await player.keys('Enter');
  await player.sees('#status', /or wait/);
  await player.page.reload();
  await player.sees('#status', /or wait/);
});

test('a key in the link opens a battle, and leaves the address', async (t) => {
  const player = await visit(t, `${keyed.url}/#${keyField}`);
  await player.sees('#status', /or wait/);
  assert.doesNotMatch(player.page.url(), /key/);
});

test('a battle goes on across a restart of the server', async (t) => {
  let daemon = await startDaemon();
  t.after(() => daemon.stop());
  const { battle, player, page } = await play(t, daemon, duel(), { expected: /net::ERR_/ });
  await player.click({ q: 1, r: 1 });
  await player.settled(1);

  await daemon.kill();
  await page.getByText('Connection lost').waitFor();
  assert.equal(await player.button('Wait').isDisabled(), true);
  daemon = await daemon.restart();
  await daemon.post(`${battle.path}/actions`, { type: 'move', unit: 'hero', to: { q: 2, r: 1 } });
  await page.getByText('Connection lost').waitFor({ state: 'hidden' });
  await eventually(async () => (await player.units()).hero, '2,1 10');

  await player.button('Wait').click();
  await player.settled(4);
  assert.deepEqual(await player.units(), unitsIn((await daemon.get(battle.path)).body));
});

test('a deleted battle is said to be gone, and a new one is offered', async (t) => {
  const options = { seat: `team=blue&${keyField}`, expected: /status of 404|net::ERR_/ };
  const { battle, player } = await play(t, keyed, duel(), options);
  await keyed.delete(battle.path);
  await player.sees('#new-reason', /no longer on this server/);
  await player.button('Skirmish').click();
  await player.sees('#status', /Hero: move or wait/);
});

test('a move made on a stale picture is dropped, and the page catches up', async (t) => {
  const battle = await keyed.create(duel());
  const player = await visit(t, `${keyed.url}/healthz`, { expected: /status of (404|412)/ });
  await player.page.route(/\/events\?/, () => {}); // a stream that never answers
  await player.page.goto(`${keyed.url}/#battle=${battle.id}&team=blue&${keyField}`);
  await player.settled(0);
  await player.hover({ q: 1, r: 1 });
  await player.sees('#order-caption', /If you move/);
  await battle.act({ type: 'move', unit: 'hero', to: { q: 0, r: 0 } });
  await player.click({ q: 1, r: 0 });
  await player.settled(1);
  assert.equal((await player.units()).hero, '0,0 10');
  assert.equal((await battle.read()).version, 1);
});

test('a hidden tab lets go of its stream, and catches up when shown', async (t) => {
  const { battle, player, page } = await play(t, keyed, duel(), { seat: keyField });
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await battle.act({ type: 'auto' });
  await player.settled(1);
  const dropped = page.waitForEvent('requestfailed', (request) => /events/.test(request.url()));
  await setHidden(true);
  await dropped;
  await battle.act({ type: 'auto' });
  await setHidden(false);
  await player.settled(2);
  assert.deepEqual(await player.units(), unitsIn(await battle.read()));
});
