// Reads through HTTP, in server CPU a request, against Fastify, nginx and /healthz.
import assert from 'node:assert/strict';
import { seededDice, setupOf } from '../../../clients/load/scenery.js';
import { cellText, deploy, perUnit, scatterAll } from '../armies.js';
import { median, times } from '../measure.js';
import { generatedMap } from '../scenes.js';
import { compareCpu, startFastify, startHexturn, startNginx } from '../servers.js';

const JIT_SECONDS = 2;

const AGAINST = {
  typed: ['Fastify, typed arrays', 'faster'],
  honeycomb: ['Fastify, honeycomb-grid', 'faster'],
  nginx: ['nginx, fixed 1 KB', 'cost'],
  health: ['`/healthz`', 'cost'],
  range: ['a range reply of its size', 'cost'],
};

// A line for each side that `targets` names.
const linesOf = (label, cpu, targets) =>
  Object.entries(targets).map(([side, targets]) => {
    const [peer, sense] = AGAINST[side];
    return { label, sense, unit: 'µs', ours: cpu.ours, peer, theirs: cpu[side], targets };
  });

const health = (server) => ({ server, requests: [{ path: '/healthz' }] });
const nginx = async () => ({ server: await startNginx(), requests: [{ path: '/' }] });
const all = (count, make) => Promise.all(times(count, make));

// Nine units on open ground, each so far from the others and the edge that its range is whole.
const openGround = (servers, move, seed = 1) =>
  deploy(servers, {
    ...generatedMap(6 * move + 24, 'open'),
    move,
    seed,
    place: (dice) =>
      times(9, (i) => {
        const along = (slot) => slot * (2 * move + 8) + move + 1 + dice(6);
        return { col: along(i % 3), row: along(Math.floor(i / 3)) };
      }),
  });

// Equal ranges may differ in their order, and in which of two equal ways a cell is entered.
async function checkRanges({ ids, copies }, size) {
  for (const id of ids) {
    const [ours, ...theirs] = await all(copies.length, async (i) => {
      const { origin, cells } = await copies[i].read(`units/${id}/range`);
      return [origin, cells.map(({ q, r, cost, zoc }) => `${q},${r} ${cost} ${zoc}`).sort()];
    });
    for (const range of theirs) assert.deepEqual(range, ours, 'a peer gives another range');
    if (size) assert.equal(ours[1].length, size);
  }
}

const range = (cells, move, targets) => ({
  name: `http/range/${cells}`,
  async run(options) {
    const servers = [
      await startHexturn(),
      await startFastify('typed-arrays'),
      await startFastify('honeycomb'),
    ];
    const crowded = await deploy(servers, { ...generatedMap(32, 'mixed'), units: 60, move });
    const battles = await all(4, (seed) => openGround(servers, move, seed));
    await scatterAll([crowded, ...battles])();
    await checkRanges(crowded);
    await checkRanges(battles[0], cells);

    const side = (i) => ({ server: servers[i], requests: perUnit(battles, 'range', i) });
    const sides = {
      ours: side(0),
      typed: { ...side(1), warm: JIT_SECONDS },
      // Fewer connections leave fewer slow requests unanswered, and uncounted, at the end.
      honeycomb: { ...side(2), warm: JIT_SECONDS, connections: cells > 100 ? 4 : 64 },
      ...(targets.nginx && { nginx: await nginx() }),
      ...(targets.health && { health: health(servers[0]) }),
    };
    const cpu = await compareCpu(sides, { ...options, before: scatterAll(battles) });
    return linesOf(`range of ${cells} cells`, cpu, {
      typed: [`http${cells}`],
      honeycomb: [],
      ...targets,
    });
  },
});

// `routes(battle)` gives the queries that suit where its units now stand.
const small = (name, label, routes) => ({
  name: `http/${name}`,
  async run(options) {
    const server = await startHexturn();
    const map = generatedMap(32, 'mixed');
    const battles = await all(8, (seed) => deploy([server], { ...map, units: 12, seed }));
    const ours = { server };
    async function before() {
      await scatterAll(battles)();
      const lists = await all(battles.length, async (i) =>
        (await routes(battles[i])).map((route) => ({ path: `${battles[i].path}/${route}` })),
      );
      ours.requests = lists.flat();
    }
    await before();
    const cpu = await compareCpu({ ours, nginx: await nginx() }, { ...options, before });
    return linesOf(label, cpu, { nginx: ['nginx'] });
  },
});

const neighbors = async (battle) =>
  (await battle.read()).units.map(({ at }) => `neighbors?at=${cellText(at)}`);

async function paths(battle) {
  const lists = await all(battle.ids.length, async (i) => {
    const { cells } = await battle.read(`units/${battle.ids[i]}/range`);
    return cells.slice(-4).map((cell) => `units/${battle.ids[i]}/path?to=${cellText(cell)}`);
  });
  return lists.flat();
}

const plan = {
  name: 'http/plan',
  async run(options) {
    const server = await startHexturn();
    const dice = seededDice(1);
    const sides = {};
    for (const { rows, starts } of options.real.maps) {
      const places = starts.map(([col, row]) => ({ col, row }));
      const setup = setupOf(dice, rows, places);
      for (const unit of setup.units) unit.team = unit.id;
      const { path } = await server.create(setup);
      const requests = times(256, (seed) => {
        const from = dice(starts.length);
        const to = (from + 1 + dice(starts.length - 1)) % starts.length;
        return { path: `${path}/units/u${from}/plan?target=u${to}&seed=${seed}` };
      });
      sides[path] = { server, requests, seconds: 0.15 };
    }
    const mixed = { server, requests: Object.values(sides).flatMap(({ requests }) => requests) };
    const { health: theirs, ...maps } = await compareCpu(
      options.perf ? { mixed } : { ...sides, health: health(server) },
      options,
    );
    const each = Object.values(maps);
    const lines = (which, ours, targets) =>
      linesOf(
        `plan from start to start, ${which} of ${options.real.name}`,
        { ours, health: theirs },
        { health: targets },
      );
    return [
      ...lines('median', median(each), ['httpPlan']),
      ...lines('slowest', Math.max(...each), []),
    ];
  },
};

const armies = (server, { maps }) =>
  all(maps.length, (i) => deploy([server], { ...maps[i], units: 40, seed: i }));

async function meanBytes(server, requests) {
  const replies = await all(requests.length, (i) => server.get(requests[i].path, { status: 200 }));
  return replies.reduce((sum, { text }) => sum + text.length, 0) / requests.length;
}

// Ranges on open ground, of two neighbouring moves mixed so that the mean reply is `bytes` long.
async function rangesOfSize(server, bytes) {
  let smaller = { requests: [], bytes: 0 };
  for (let move = 1; ; move++) {
    const requests = perUnit([await openGround([server], move)], 'range');
    const size = await meanBytes(server, requests);
    if (size >= bytes) {
      const share = Math.round((requests.length * (size - bytes)) / (size - smaller.bytes));
      return [...smaller.requests.slice(0, share), ...requests.slice(share)];
    }
    smaller = { requests, bytes: size };
  }
}

const threat = {
  name: 'http/threat',
  async run(options) {
    const server = await startHexturn();
    const battles = await armies(server, options.real);
    const requests = battles.flatMap(({ path }) =>
      ['blue', 'red'].map((team) => ({ path: `${path}/threat?team=${team}` })),
    );
    const ranges = await rangesOfSize(server, await meanBytes(server, requests));
    const sides = { ours: { server, requests }, range: { server, requests: ranges } };
    const cpu = await compareCpu(sides, { ...options, before: scatterAll(battles) });
    return linesOf(`threat, 20 a side, ${options.real.name}`, cpu, { range: ['threat'] });
  },
};

const danger = {
  name: 'http/danger',
  async run(options) {
    const server = await startHexturn();
    const battles = await armies(server, options.real);
    const sides = {
      ours: { server, requests: perUnit(battles, 'danger') },
      health: health(server),
    };
    const cpu = await compareCpu(sides, { ...options, before: scatterAll(battles) });
    return linesOf(`danger, 20 a side, ${options.real.name}`, cpu, { health: ['danger'] });
  },
};

const preview = {
  name: 'http/preview',
  async run(options) {
    const server = await startHexturn();
    const battle = await deploy([server], { ...generatedMap(512, 'mixed'), units: 40 });
    const ours = { server };
    async function before() {
      await battle.scatter();
      const { active: unit } = await battle.act({ type: 'end_turn' });
      const { origin, cells } = await battle.read(`units/${unit}/range`);
      ours.requests = [origin, ...cells].map(({ q, r }) => ({
        path: `${battle.path}/preview`,
        body: { actions: [{ type: 'move', unit, to: { q, r } }] },
      }));
    }
    await before();
    const cpu = await compareCpu({ ours, health: health(server) }, { ...options, before });
    return linesOf('preview of a move, 512×512, 40 units', cpu, { health: ['preview'] });
  },
};

export const http = {
  name: 'http',
  rows: [
    range(18, 2, { nginx: ['nginx'] }),
    range(90, 5, { nginx: ['nginx'], health: ['httpRange'] }),
    range(918, 17, {}),
    small('neighbors', 'neighbours', neighbors),
    small('path', 'path', paths),
    small('order', 'next 10 of 12 units', () => ['order?n=10']),
    plan,
    threat,
    danger,
    preview,
  ],
};
