// The example setups keep the promises that the README and the browser client rely on.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'node:test';
import { useDaemon } from '../support/daemon.js';
import { example, root } from '../support/files.js';
import { key, times, unitOf } from './scenes.js';

const daemon = await useDaemon(test);

test("in the skirmish, the orc's cheapest route takes a turn longer than its quickest", async () => {
  const battle = await daemon.create(example('skirmish'));
  const summary = async (query) => {
    const { turns, legs } = await battle.read(`units/orc/plan?${query}`);
    const cost = legs.reduce((sum, leg) => sum + leg.cost, 0);
    const rounds = legs.some(({ path }) => path.some((step) => key(step) === '5,-2'));
    return { turns, cost, rounds };
  };
  for (const seed of times(8, (i) => i)) {
    assert.deepEqual(await summary(`seed=${seed}`), { turns: 5, cost: 10, rounds: true });
    assert.deepEqual(await summary(`seed=${seed}&strategy=steps`), {
      turns: 6,
      cost: 9,
      rounds: false,
    });
  }
});

for (const file of readdirSync(join(root, 'api/examples'))) {
  test(`${file}: blue moves first, loses by standing still, and can win`, async () => {
    const setup = example(basename(file, '.json'));
    const idle = await daemon.create(setup);
    assert.equal(unitOf(idle.state, idle.state.active).team, 'blue');
    assert.ok(idle.state.rules.weights.idle < idle.state.rules.weights.attack);
    await idle.act(
      times(120, () => [{ type: 'end_turn' }, { type: 'auto', teams: ['red'] }]).flat(),
    );
    assert.equal((await idle.read()).winner, 'red');
  });
}
