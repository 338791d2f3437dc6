// Times the browser client's frames while the map is panned and zoomed, with the threat overlay on.
// Chromium draws without a GPU here, which is the slowest case.
import { launchChromium } from '../support/browser.js';
import { startDaemon } from '../support/daemon.js';
import { example } from '../support/files.js';
import { Player } from './player.js';

const FRAMES = 240;

/** The highlands, repeated to fill a square, with 20 units a side. */
function setupOf(side) {
  const { map, rules } = example('highlands');
  const rows = Array.from({ length: side }, (_, row) =>
    map.rows[row % map.rows.length].repeat(side).slice(0, side),
  );
  const units = Array.from({ length: 40 }, (_, i) => {
    const [col, row] = [20 + (i % 2) * 12, 10 + i];
    rows[row] = `${rows[row].slice(0, col)}.${rows[row].slice(col + 1)}`;
    return { id: `unit ${i}`, team: i % 2 ? 'red' : 'blue', at: { col, row }, move: 5 };
  });
  return { map: { ...map, rows }, units, rules };
}

/** Runs in the page: the milliseconds from each frame to the next. */
async function timeFrames(board, [gesture, frames]) {
  const { camera } = board;
  const start = camera.zoom;
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < frames; frame++) {
    const turn = (frame / frames) * 2 * Math.PI;
    if (gesture === 'pan') camera.pan(-24 * Math.sin(turn), -14 * Math.sin(2 * turn));
    else camera.zoomBy((start * (camera.fittedZoom / start) ** Math.sin(turn / 2)) / camera.zoom);
    board.redraw();
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps.sort((a, b) => a - b);
}

const daemon = await startDaemon({ flavour: 'release', store: 'memory' });
const browser = await launchChromium();
console.log(
  '| map | gesture | CPU ms a frame | median gap | p95 | worst |\n|---|---|---|---|---|---|',
);
for (const side of [60, 1024]) {
  const battle = await daemon.create(setupOf(side));
  const player = new Player(await browser.newPage({ viewport: { width: 1440, height: 900 } }));
  await player.page.goto(`${daemon.url}/#battle=${battle.id}&team=blue`);
  await player.settled();
  await player.check('Threat');
  // The page's own CPU time says what a frame costs even when the machine is busy.
  const session = await player.page.context().newCDPSession(player.page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function cpuMs() {
    const { metrics } = await session.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
  }
  for (const gesture of ['pan', 'zoom']) {
    const before = await cpuMs();
    const gaps = await player.board(timeFrames, [gesture, FRAMES]);
    const cpu = ((await cpuMs()) - before) / FRAMES;
    const figures = [0.5, 0.95, 1].map((share) =>
      gaps[Math.floor(share * (FRAMES - 1))].toFixed(1),
    );
    console.log(`| ${side}×${side} | ${gesture} | ${cpu.toFixed(1)} | ${figures.join(' | ')} |`);
  }
  await player.page.close();
}
await browser.close();
await daemon.stop();
