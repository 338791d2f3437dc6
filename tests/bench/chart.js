// The chart: speed as a multiple of each peer's, on a logarithmic scale.
import { figure } from './format.js';

const WIDTH = 860;
const [LEFT, RIGHT, TOP, ROW] = [270, 775, 76, 40];
const TICKS = [0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10000];

const STYLE = `
    text { font: 13px system-ui, sans-serif; fill: #1f2933 }
    .title { font-size: 17px; font-weight: 600 }
    .quiet { font-size: 11px; fill: #616e7c }
    .value { font-weight: 600 }
    .grid { stroke: #e4e7eb }
    .met { fill: #6cc4b4 }
    .missed { fill: #f5b971 }
    .spread { stroke: #323f4b; stroke-width: 1.5 }
    .target { fill: #1f2933 }`;

const plain = (text) => text.replaceAll('`', '');
const text = (x, y, content, kind = '', anchor = 'start') =>
  `<text x="${x}" y="${y}" class="${kind}" text-anchor="${anchor}">${plain(content)}</text>`;
const box = (x, y, width, height, kind) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="2" class="${kind}"/>`;
const spread = (from, to, y) =>
  `<path d="M${from} ${y - 4}v8m0 -4H${to}m0 -4v8" fill="none" class="spread"/>`;
const pointer = (x, y) => `<path d="M${x} ${y}l4 7h-8z" class="target"/>`;

function legend(y) {
  return [
    box(20, y - 9, 18, 10, 'met'),
    text(44, y, 'median scene; target met in all', 'quiet'),
    box(240, y - 9, 18, 10, 'missed'),
    text(264, y, 'target missed in one or more', 'quiet'),
    spread(450, 472, y - 4),
    text(480, y, 'worst to best scene', 'quiet'),
    pointer(620, y - 8),
    text(630, y, 'target', 'quiet'),
    text(WIDTH - 20, y, 'median', 'quiet', 'end'),
  ];
}

/** `rows` come from `summarise`. */
export function chart(rows) {
  const least = Math.min(1, ...rows.map((row) => row.least));
  const most = Math.max(...rows.flatMap((row) => [row.most, row.bound]));
  const x = (value) =>
    Math.round(LEFT + ((RIGHT - LEFT) * Math.log(value / least)) / Math.log(most / least));
  const bottom = TOP + rows.length * ROW;
  const title = 'Speed as a multiple of each peer’s, measured side by side';

  const grid = TICKS.filter((tick) => tick >= least && tick <= most).flatMap((tick) => [
    `<path d="M${x(tick)} ${TOP - 4}V${bottom}" class="grid"/>`,
    text(x(tick), bottom + 16, `${tick}×`, 'quiet', 'middle'),
  ]);
  const bars = rows.flatMap((row, i) => {
    const y = TOP + i * ROW;
    const [from, to] = [x(1), x(row.middle)].sort((a, b) => a - b);
    return [
      text(LEFT - 12, y + 12, row.work, '', 'end'),
      text(LEFT - 12, y + 26, row.against, 'quiet', 'end'),
      box(from, y + 4, to - from, 20, row.missed ? 'missed' : 'met'),
      row.count > 1 ? spread(x(row.least), x(row.most), y + 14) : [],
      pointer(x(row.bound), y + 25),
      text(WIDTH - 20, y + 19, `${figure(row.middle)}×`, 'value', 'end'),
    ].flat();
  });
  const parts = [
    `<title>${title}</title>`,
    `<style>${STYLE}\n  </style>`,
    '<rect width="100%" height="100%" rx="8" fill="#fff"/>',
    text(20, 30, title, 'title'),
    ...legend(54),
    ...grid,
    ...bars,
  ];
  const size = `viewBox="0 0 ${WIDTH} ${bottom + 30}" width="${WIDTH}" height="${bottom + 30}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img">\n  ${parts.join('\n  ')}\n</svg>\n`;
}
