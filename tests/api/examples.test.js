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

/** Plays blue against the server's red until one has won. `choose` gives a turn's action. */
async function winner(setup, choose) {
  const battle = await daemon.create(setup);
  for (let turn = 0; turn < 200; turn++) {
    const state = await battle.read();
    if (state.winner) return state.winner;
    assert.equal(unitOf(state, state.active).team, 'blue');
    const { targets } = await battle.read(`units/${state.active}/targets`);
    const [weakest] = targets.map(({ unit }) => unitOf(state, unit)).sort((a, b) => a.hp - b.hp);
    await battle.act([choose(weakest), { type: 'auto', teams: ['red'] }]);
  }
}

const standStill = () => ({ type: 'end_turn' });
const ambush = (weakest) => (weakest ? { type: 'auto', target: weakest.id } : standStill());

for (const file of readdirSync(join(root, 'api/examples'))) {
  test(`${file}: blue moves first, loses by standing still, and wins by an ambush`, async () => {
    const setup = example(basename(file, '.json'));
    assert.ok(setup.rules.weights.idle < setup.rules.weights.attack);
    assert.equal(await winner(setup, standStill), 'red');
    assert.equal(await winner(setup, ambush), 'blue');
  });
}
