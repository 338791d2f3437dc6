// kill -9 at random moments. HEXTURN_TEST_KILLS sets the number of rounds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch, startDaemon } from '../support/daemon.js';
import { Traffic } from './traffic.js';

const ROUNDS = Number(process.env.HEXTURN_TEST_KILLS ?? 6);

test(`every acknowledged action outlives ${ROUNDS} kills`, async (t) => {
  let daemon = await startDaemon();
  t.after(() => daemon.stop());
  const traffic = await new Traffic().open(daemon, 16);

  for (let round = 0; round < ROUNDS; round++) {
    const stop = traffic.start(t, [daemon], 24);
    await traffic.progress(1);
    await sleep(Math.random() * 150);
    await daemon.kill();
    await stop();

    // Now and then the next one dies too, while it starts or recovers the log.
    if (round % 3 === 2) {
      const { child, exited } = launch(['--port', '0', '--store', daemon.store]);
      await sleep(Math.random() * 60);
      child.kill('SIGKILL');
      await exited;
    }
    daemon = await daemon.restart({ port: 0 });
    await traffic.audit(daemon);
  }
  await traffic.settle([daemon]);
  assert.equal(String(execFileSync('sqlite3', [daemon.store, 'PRAGMA integrity_check'])), 'ok\n');
  t.diagnostic(`${traffic.acknowledged} writes were acknowledged`);
});

test('a clean stop under load answers or drops each write, and loses none', async (t) => {
  let daemon = await startDaemon();
  t.after(() => daemon.stop());
  const traffic = await new Traffic().open(daemon, 2);
  const stop = traffic.start(t, [daemon], 24);
  await traffic.progress(50);
  await daemon.stop();
  await stop();
  daemon = await daemon.restart({ port: 0 });
  await traffic.settle([daemon]);
});
