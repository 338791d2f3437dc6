// Every route, loading and import, at a usual size and at ten times it.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePlaces, seededDice } from '../../../clients/load/scenery.js';
import { root, tempDir } from '../../support/files.js';
import { cellText, deploy } from '../armies.js';
import { interleave, times } from '../measure.js';
import { generatedMap, toAxial } from '../scenes.js';
import { compareCpu, serverCpu, startHexturn } from '../servers.js';

const USUAL = { scale: 1, side: 60, units: 40, entries: 100 };
const TENFOLD = { scale: 10, side: 190, units: 400, entries: 1000 };
const ROUNDS = 3;
const REPEATS = 8;

const exports = new Map();

// A battle of this size that has been played for a while, as its export.
async function playedBattle(server, size) {
  if (!exports.has(size)) {
    const battle = await deploy([server], { ...generatedMap(size.side, 'mixed'), ...size });
    for (let i = 0; i < size.entries; i++) await battle.act({ type: 'auto' });
    exports.set(size, await battle.read('export'));
    await server.delete(battle.path, { status: 204 });
  }
  return exports.get(size);
}

async function stage(size) {
  const server = await startHexturn();
  const exported = await playedBattle(server, size);
  const battle = await server.create(exported);
  const dice = seededDice(1);
  const cells = freePlaces(dice, exported.map.rows, 64).map(toAxial);
  return { ...size, server, exported, battle, units: battle.state.units, cells };
}

const lineOf = (label, figures) => [
  { label, sense: 'cost', unit: 'µs', peer: 'the usual size', ...figures, targets: ['growth'] },
];

const bothSizes = async (make) => ({ ours: await make(TENFOLD), theirs: await make(USUAL) });

// Work that wrk can repeat. `requestsFor(stage)` gives requests, or routes of the battle.
const repeated = (name, label, requestsFor) => ({
  name: `growth/${name}`,
  async run({ perf }) {
    const sides = await bothSizes(async (size) => {
      const staged = await stage(size);
      const requests = [await requestsFor(staged)]
        .flat()
        .map((request) =>
          typeof request === 'string' ? { path: staged.battle.path + request } : request,
        );
      return { server: staged.server, requests, connections: 2, seconds: 0.15 };
    });
    return lineOf(label, await compareCpu(sides, { perf, rounds: ROUNDS }));
  },
});

// Work that needs preparing each time. `prepare(stage)` gives the function to time, and may
// replace the stage's server.
const prepared = (name, label, prepare) => ({
  name: `growth/${name}`,
  async run() {
    const sides = await bothSizes(async (size) => {
      const staged = await stage(size);
      return async () => {
        const work = await prepare(staged);
        const before = serverCpu(staged.server);
        for (let i = 0; i < REPEATS; i++) await work(i);
        return (serverCpu(staged.server) - before) / REPEATS;
      };
    });
    return lineOf(label, await interleave(sides, { rounds: ROUNDS }));
  },
});

const eachUnit =
  (route) =>
  ({ units, cells }) =>
    units.map(({ id }, i) => `/units/${id}/${route(cellText(cells[i % cells.length]))}`);
const eachCell =
  (route) =>
  ({ cells, scale }) =>
    cells.map((cell, i) => route(cellText(cell), cellText(cells.at(i - 1)), scale));
const post = (battle, route, body) => ({ path: `${battle.path}/${route}`, body });
const copies = ({ server, exported }) => Promise.all(times(REPEATS, () => server.create(exported)));

async function manyBattles({ server, scale }) {
  await Promise.all(times(100 * scale, () => server.create({ map: { rows: ['.'] } })));
}

async function pathsInRange({ battle, units }) {
  const routes = [];
  for (const { id } of units) {
    const { origin, cells } = await battle.read(`units/${id}/range`);
    routes.push(`/units/${id}/path?to=${cellText(cells.at(-1) ?? origin)}`);
  }
  return routes;
}

function tiledMap(side) {
  const dice = seededDice(1);
  const file = join(tempDir(), 'map.tmx');
  const size = `width="${side}" height="${side}"`;
  const tile = 'tilewidth="32" tileheight="28"';
  writeFileSync(
    file,
    `<map orientation="hexagonal" ${size} ${tile} hexsidelength="16" staggeraxis="x">
       <tileset firstgid="1" name="ground" ${tile} tilecount="8" columns="8"/>
       <layer name="ground" ${size}>
         <data encoding="csv">${times(side * side, () => 1 + dice(8))}</data>
       </layer>
     </map>`,
  );
  return file;
}

const tiledImport = {
  name: 'growth/import',
  async run() {
    const sides = await bothSizes(({ side }) => {
      const file = tiledMap(5 * side);
      return () => {
        const start = performance.now();
        execFileSync(join(root, 'build/release/hexturn'), ['import', file], { stdio: 'ignore' });
        return 1000 * (performance.now() - start);
      };
    });
    return lineOf('`hexturn import`, 950×950 and 300×300, wall time', await interleave(sides));
  },
};

export const growth = {
  name: 'growth',
  rows: [
    repeated('state', 'state', () => ''),
    repeated('map', '`map`', () => '/map'),
    repeated('rows', '`map?form=rows`', () => '/map?form=rows'),
    repeated(
      'cells',
      '`cells`',
      eachCell((cell) => `/cells/${cell}`),
    ),
    repeated('board', '`board`', ({ units }) => units.map(({ id }) => `/board?range=${id}`)),
    repeated(
      'neighbors',
      '`neighbors`',
      eachCell((cell) => `/neighbors?at=${cell}`),
    ),
    repeated(
      'range',
      '`range`',
      eachUnit(() => 'range'),
    ),
    repeated('path', '`path`', pathsInRange),
    repeated(
      'targets',
      '`targets`',
      eachUnit(() => 'targets'),
    ),
    repeated(
      'plan',
      '`plan` to any hostile',
      eachUnit(() => 'plan'),
    ),
    repeated(
      'plan-to',
      '`plan` to a random cell',
      eachUnit((cell) => `plan?to=${cell}`),
    ),
    repeated('order', '`order`, the next 100 and 10', ({ scale }) => `/order?n=${10 * scale}`),
    repeated('threat', '`threat`', () => ['/threat?team=blue', '/threat?team=red']),
    repeated(
      'danger',
      '`danger`',
      eachUnit(() => 'danger'),
    ),
    repeated(
      'sight',
      '`sight`, a line',
      eachCell((from, to) => `/sight?from=${from}&to=${to}`),
    ),
    repeated(
      'view',
      '`sight`, radius 19 and 6',
      eachCell((from, _to, scale) => `/sight?from=${from}&radius=${Math.round(6 * scale ** 0.5)}`),
    ),
    repeated('preview', '`preview` of `auto` and an order', ({ battle }) =>
      post(battle, 'preview', { actions: [{ type: 'auto' }], queries: ['order?n=10'] }),
    ),
    repeated('actions', '`actions`: `auto`', ({ battle }) =>
      post(battle, 'actions', { type: 'auto' }),
    ),
    prepared(
      'undo',
      '`actions`: `undo`',
      ({ battle }) =>
        () =>
          battle.act({ type: 'undo' }),
    ),
    repeated('log', '`log`', () => '/log'),
    prepared(
      'events',
      '`events`, resumed from the start',
      ({ server, battle, entries }) =>
        async () => {
          const stream = await server.stream(`${battle.path}/events?since=0`);
          await stream.take(entries);
          stream.close();
        },
    ),
    repeated('export', '`export`', () => '/export'),
    repeated('snapshot', '`export?history=false`', () => '/export?history=false'),
    repeated('tokens', '`tokens`', () => '/tokens'),
    repeated('list', 'list of 1000 and 100 battles', async (staged) => {
      await manyBattles(staged);
      return { path: '/v1/battles?limit=1000' };
    }),
    repeated('metrics', '`/metrics` with 1000 and 100 battles', async (staged) => {
      await manyBattles(staged);
      return { path: '/metrics' };
    }),
    prepared('create', 'create from a setup', ({ server, exported: { map, units } }) => {
      return () => server.create({ map, units });
    }),
    prepared('restore', 'create from an export with history', ({ server, exported }) => {
      return () => server.create(exported);
    }),
    prepared('delete', 'delete', async (staged) => {
      const battles = await copies(staged);
      return (i) => staged.server.delete(battles[i].path, { status: 204 });
    }),
    prepared('load', 'load from the store after a restart', async (staged) => {
      const battles = await copies(staged);
      await staged.server.stop();
      staged.server = await startHexturn({ store: staged.server.store });
      return (i) => staged.server.get(`${battles[i].path}/order`, { status: 200 });
    }),
    tiledImport,
  ],
};
