// Writes the results into docs/performance.md, between its markers, and draws its chart.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { root } from '../support/files.js';
import { chart } from './chart.js';
import { amount, boundText, cellsOf, figure, suffixOf } from './format.js';
import { summarise } from './summary.js';

const PAGE = join(root, 'docs/performance.md');

// A column that is empty throughout is left out, and so is one that only repeats the peer's name:
// that becomes the heading of the peer's figures.
function table(records) {
  if (!records.length) return 'None.';
  const peers = new Set(records.map((record) => record.against));
  const onePeer = peers.size === 1 && 'its figure' in records[0];
  const columns = Object.keys(records[0]).filter(
    (column) => records.some((record) => record[column]) && !(onePeer && column === 'against'),
  );
  const heading = (column) => (onePeer && column === 'its figure' ? [...peers][0] : column);
  const rows = [
    columns.map(heading),
    columns.map(() => '---'),
    ...records.map((record) => columns.map((column) => record[column])),
  ];
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function summaryRecord({ key, work, against = '', line, count, missed, least, most }) {
  const miss = count > 1 ? `**missed** in ${missed} of ${count}` : '**missed**';
  return {
    work,
    against,
    measured: [...new Set([least, most].map(figure))].join(' to ') + suffixOf(line),
    target: boundText(line, key),
    result: missed ? miss : 'met',
  };
}

const tablesRecord = ({ tables }) => ({
  scene: tables.scene,
  'plans before': figure(tables.plans),
  'the plan that builds them': amount(tables.time, 'ms'),
  'bytes a cell': figure(tables.bytes),
});

const growthRecord = (line) => {
  const cells = cellsOf(line);
  const { work, ratio, target } = cells;
  return { work, usual: cells['its figure'], 'ten times the size': cells.hexturn, ratio, target };
};

function machine() {
  const output = (script) => execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trim();
  const { dependencies } = JSON.parse(readFileSync(new URL('package.json', import.meta.url)));
  const boost = `echo BOOST_LIB_VERSION | c++ -x c++ -include boost/version.hpp -E -P - | tail -1`;
  const software = [
    output('cc -v 2>&1')
      .match(/\w+ version [\d.]+/)[0]
      .replace(' version', ''),
    `Boost ${output(boost).replaceAll('"', '').replace('_', '.')}`,
    `Node ${process.versions.node}`,
    ...Object.entries(dependencies).map((pair) => pair.join(' ')),
    `nginx ${/[\d.]+/.exec(output('PATH=$PATH:/usr/sbin nginx -v 2>&1'))}`,
  ];
  return `Measured on ${availableParallelism()} cores of ${cpus()[0].model}, with\n${software.join(', ')}.`;
}

/** `sections` maps each section's name to its lines. Gives the summary. */
export function writeReport(sections) {
  const lines = Object.values(sections).flat();
  const summary = summarise(lines);
  const own = Object.entries(sections).map(([name, held]) => [name, table(held.map(cellsOf))]);
  const blocks = {
    ...Object.fromEntries(own),
    growth: table(sections.growth.map(growthRecord)),
    summary: table(summary.map(summaryRecord)),
    tables: table(lines.filter((line) => line.tables).map(tablesRecord)),
    machine: machine(),
  };
  let page = readFileSync(PAGE, 'utf8');
  for (const [name, block] of Object.entries(blocks)) {
    const marked = new RegExp(`(<!-- ${name} -->)[^]*?(<!-- end -->)`);
    if (!marked.test(page)) throw new Error(`${PAGE} lacks the marker <!-- ${name} -->`);
    page = page.replace(marked, (_, start, end) => `${start}\n\n${block}\n\n${end}`);
  }
  writeFileSync(PAGE, page);

  // The floor for `turns` plans would repeat the bar above it.
  const bars = summary.filter(({ line, key }) => line.sense === 'faster' && key !== 'turnsFloor');
  writeFileSync(join(root, 'docs/performance.svg'), chart(bars));
  return summary;
}
