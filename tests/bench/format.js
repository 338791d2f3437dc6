// Figures as text, the same in the terminal, the tables and the chart.
import { meets, scoreOf, SENSES, TARGETS } from './targets.js';

/** Three significant digits. */
export const figure = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const amount = (value, unit) => (Number.isFinite(value) ? `${figure(value)} ${unit}` : '');

export const suffixOf = (line) => SENSES[line.sense].suffix ?? ` ${line.unit}`;

export const boundText = (line, key) =>
  `${SENSES[line.sense].atLeast ? '≥' : '≤'} ${TARGETS[key].bound}`;

/** A measured line as the cells of a table row, by column heading. Empty cells are ''. */
export function cellsOf(line) {
  const compared = Number.isFinite(line.theirs);
  const verdict = (key) => `${boundText(line, key)}: ${meets(line, key) ? 'met' : '**missed**'}`;
  return {
    work: line.label,
    hexturn: amount(line.ours, line.unit),
    'without tables': amount(line.cold, line.unit),
    against: compared ? line.peer : '',
    'its figure': amount(line.theirs, line.unit),
    ratio: compared ? figure(scoreOf(line)) + suffixOf(line) : '',
    target: compared || !line.peer ? (line.targets ?? []).map(verdict).join('; ') : '',
  };
}

/** A measured line for the terminal. */
export function lineText(line) {
  const cells = cellsOf(line);
  const cold = line.cold ? `(${cells['without tables']} without tables)` : '';
  const columns = [
    cells.work.replaceAll('`', '').padEnd(46),
    cells.hexturn.padStart(10),
    `  ${cells.against} ${cells['its figure']}`.padEnd(38),
    cells.ratio.padStart(15),
    ` ${cells.target.replaceAll('**missed**', 'MISSED')}`,
    cold,
  ];
  return columns.join(' ').replaceAll('`', ' ').trimEnd();
}
