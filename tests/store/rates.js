// Measures one and two nodes on PostgreSQL, and rewrites the table in docs/deploy.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { interleave } from '../bench/measure.js';
import { load, serverCpu, startHexturn, stopServers } from '../bench/servers.js';
import { example, root } from '../support/files.js';
import { startPostgres } from './postgres.js';
import { END_TURN, times } from './traffic.js';

const CONNECTIONS = 64;
const BATTLES = 1024;
const WORK = {
  actions: (path) => ({ path: `${path}/actions`, body: END_TURN }),
  ranges: (path) => ({ path: `${path}/units/hero/range` }),
};

const postgres = await startPostgres([]);

/** Each node gets its share of the battles and connections, as if routed by id. */
async function deploy(count) {
  const store = await postgres.newDatabase();
  const nodes = await times(count, () => startHexturn({ store, wrapper: [] }));
  const shares = await times(count, (i) =>
    times(BATTLES / count, () => nodes[i].create(example('skirmish'))),
  );
  const cpu = () => nodes.reduce((sum, node) => sum + serverCpu(node), 0);
  return async (request) => {
    const before = cpu();
    const totals = await times(count, (i) => {
      const requests = shares[i].map(({ path }) => request(path));
      return load(nodes[i], requests, {
        connections: CONNECTIONS / count,
        seconds: 2,
        wrapper: [],
      });
    });
    const sum = (of) => totals.reduce((all, one) => all + of(one), 0);
    return {
      rate: sum(({ requests, micros }) => (requests / micros) * 1e6),
      cpu: (cpu() - before) / sum(({ requests }) => requests),
    };
  };
}

const deployments = { 1: await deploy(1), 2: await deploy(2) };
const rows = { 1: [], 2: [] };
for (const [name, request] of Object.entries(WORK)) {
  console.error(`measuring ${name}`);
  const sides = {};
  for (const [count, run] of Object.entries(deployments)) {
    let last;
    sides[`rate${count}`] = async () => (last = await run(request)).rate;
    sides[`cpu${count}`] = () => last.cpu;
  }
  const medians = await interleave(sides);
  for (const [count, row] of Object.entries(rows)) {
    const rate = Math.round(medians[`rate${count}`] / 100) * 100;
    row.push(rate.toLocaleString('en'), `${Math.round(medians[`cpu${count}`])} µs`);
  }
}
await stopServers();

const version = (await postgres.sql('SHOW server_version')).split(/\s/)[0];
const table = `| Nodes | Durable actions a second | Node CPU for each | Ranges a second | Node CPU for each |
|---|---|---|---|---|
${Object.entries(rows)
  .map(([count, row]) => `| ${[count, ...row].join(' | ')} |`)
  .join('\n')}

Measured on ${cpus().length} cores (${cpus()[0].model.trim()}) with PostgreSQL ${version}.`;
console.log(table);

const page = join(root, 'docs/deploy.md');
const measured = /^\| Nodes \|.*?^Measured on [^\n]*/ms;
writeFileSync(page, readFileSync(page, 'utf8').replace(measured, table));
