// Measures one and two nodes on PostgreSQL, and rewrites the table in docs/deploy.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { END_TURN } from '../support/actions.js';
import { median, ROUNDS } from '../bench/measure.js';
import { load, serverCpu, startHexturn, stopServers } from '../bench/servers.js';
import { example, root } from '../support/files.js';
import { startPostgres } from './postgres.js';
import { times } from './traffic.js';

const CONNECTIONS = 64;
const BATTLES = 1024;
const WORK = {
  'durable actions': (path) => ({ path: `${path}/actions`, body: END_TURN }),
  ranges: (path) => ({ path: `${path}/units/hero/range` }),
};

// Autovacuum is left on, but its workers come and go, so their time is not counted.
const postgres = await startPostgres([]);
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

function cpuOf(pid) {
  try {
    return serverCpu({ pid });
  } catch {
    return 0;
  }
}

/** Gives a function that says how many microseconds these processes have run since. */
function startCpuClock(pids) {
  const before = pids.map((pid) => [pid, cpuOf(pid)]);
  return () => sum(before, ([pid, then]) => Math.max(0, cpuOf(pid) - then));
}

/** Each node gets its share of the battles and connections, as if routed by id. */
async function deploy(count) {
  const store = await postgres.newDatabase();
  const nodes = await times(count, () => startHexturn({ store, wrapper: [] }));
  const shares = await times(count, (i) =>
    times(BATTLES / count, () => nodes[i].create(example('skirmish'))),
  );
  const options = { connections: CONNECTIONS / count, seconds: 2, wrapper: [] };

  return async function measure(request) {
    const clocks = [nodes.map(({ pid }) => pid), postgres.processes()].map(startCpuClock);
    const totals = await times(count, (i) => {
      const requests = shares[i].map(({ path }) => request(path));
      return load(nodes[i], requests, options);
    });
    return [
      sum(totals, ({ requests, micros }) => (requests / micros) * 1e6),
      ...clocks.map((clock) => clock() / sum(totals, ({ requests }) => requests)),
    ];
  };
}

const deployments = [await deploy(1), await deploy(2)];
const rows = [];
for (const [name, request] of Object.entries(WORK)) {
  console.error(`measuring ${name}`);
  const runs = deployments.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, measure] of deployments.entries()) runs[i].push(await measure(request));
  }
  for (const [i, taken] of runs.entries()) {
    const [rate, ...micros] = taken[0].map((_, column) => median(taken.map((run) => run[column])));
    const rounded = (Math.round(rate / 100) * 100).toLocaleString('en');
    rows.push([name, i + 1, rounded, ...micros.map((cpu) => `${Math.round(cpu)} µs`)]);
  }
}
await stopServers();

const [version] = (await postgres.sql('SHOW server_version')).split(/\s/);
const table = `| Requests | Nodes | A second | Node CPU for each | Database CPU for each |
|---|---|---|---|---|
${rows.map((row) => `| ${row.join(' | ')} |`).join('\n')}

Measured on ${cpus().length} cores (${cpus()[0].model.trim()}) with PostgreSQL ${version}.`;
console.log(table);

const page = join(root, 'docs/deploy.md');
const measured = /^\| Requests \|.*?^Measured on [^\n]*/ms;
writeFileSync(page, readFileSync(page, 'utf8').replace(measured, table));
