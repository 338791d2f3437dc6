// Everything at once under ThreadSanitizer, with a stop in the middle of it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { END_TURN } from '../support/actions.js';
import { useDaemon } from '../support/daemon.js';
import { example } from '../support/files.js';
import { sized, until } from '../support/until.js';
import { KEY, head, open, wideSetup } from './wire.js';

for (let round = 0; round < sized(1, 5); round++) {
  test(`no thread races, and a stop keeps every acknowledged write (${round + 1})`, async (t) => {
    const args = ['--threads', '3', '--heartbeat', '1', '--access-log', '--memory', '1'];
    const daemon = await useDaemon(t, { flavour: 'tsan', key: KEY, args });
    const options = { check: false };
    const battle = await daemon.create(example('skirmish'), options);
    const wide = await daemon.create(wideSetup(100), options);
    const events = `${battle.path}/events`;
    const bearer = `Authorization: Bearer ${KEY}`;
    let acknowledged = 0;
    let stopping = false;

    const write = async () => {
      const { version } = await battle.act(END_TURN);
      acknowledged = Math.max(acknowledged, version);
    };
    const chores = [
      write,
      write,
      () => battle.read('units/orc/plan', { token: battle.state.tokens.spectator }),
      () => battle.read('log?limit=5'),
      () => wide.read('units/near/plan'),
      () => wide.act({ type: 'auto' }).then(() => wide.act({ type: 'undo' })),
      () => daemon.get('/metrics', options),
      async () => {
        const since = Math.max(0, acknowledged - 5);
        const stream = await daemon.stream(`${events}?since=${since}`);
        const seen = (await stream.take(8)).map(({ version }) => version - since);
        stream.close();
        assert.deepEqual(seen, [1, 2, 3, 4, 5, 6, 7, 8]);
      },
      async () => {
        const brief = await daemon.create(example('skirmish'), options);
        const stream = await daemon.stream(`${brief.path}/events`);
        await daemon.delete(brief.path, { status: 204 });
        assert.equal(await stream.next(), null);
      },
      async () => {
        const target = acknowledged % 2 ? `${events}?since=0` : `${wide.path}/units/near/plan`;
        (await open(daemon, head(`GET ${target}`, bearer))).socket.resetAndDestroy();
        await wide.read('units/near/plan');
      },
    ];
    const counts = chores.map(() => 0);
    const running = Promise.all(
      chores.map(async (chore, i) => {
        try {
          for (; ; counts[i]++) await chore();
        } catch (error) {
          if (!stopping) throw error;
        }
      }),
    );
    const idle = await open(daemon, head(`GET ${events}`, bearer));
    await Promise.race([running, until(() => Math.min(...counts) >= sized(10, 150))]);
    stopping = true;
    await daemon.stop();
    await running;
    assert.match(await idle.closed, /\r\n0\r\n\r\n$/);

    const again = await daemon.restart({ flavour: 'asan' });
    t.after(() => again.stop());
    const { version } = (await again.get(battle.path)).body;
    assert.equal(version, acknowledged, 'a write is kept if and only if it was answered');
  });
}
