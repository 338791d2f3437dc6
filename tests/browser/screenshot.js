// Retakes the README's picture: the highlands a few turns in, with an attack being weighed.
import { join } from 'node:path';
import { launchChromium } from '../support/browser.js';
import { startDaemon } from '../support/daemon.js';
import { example, root } from '../support/files.js';
import { Player } from './player.js';

const daemon = await startDaemon({ flavour: 'release', store: 'memory' });
const battle = await daemon.create(example('highlands'));

async function findTarget() {
  const { active, units } = await battle.read();
  const unitOf = (id) => units.find((unit) => unit.id === id);
  const { targets } = await battle.read(`units/${active}/targets`);
  return unitOf(active).team === 'blue' && unitOf(targets[0]?.unit);
}
let target;
while (!(target = await findTarget())) await battle.act({ type: 'auto' });

const browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1280, height: 760 },
  reducedMotion: 'reduce',
});
const player = new Player(page);
await page.goto(`${daemon.url}/#battle=${battle.id}&team=blue&ai`);
await player.settled();
await player.check('Plans');
await player.hover(target.at);
await player.sees('#inspector', /Your attack[^]*It plans/);
await page.waitForTimeout(1000); // the terrain is painted over a few frames
await page.screenshot({ path: join(root, 'docs/screenshot.png') });
await browser.close();
await daemon.stop();
