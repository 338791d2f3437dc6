// The battle in words, newest first.

import { byId, create, plural } from './dom.js';

const LINES_KEPT = 100;

/**
 * @param {import('../battle/scene.js').Scene} scene As it was before the event.
 * @param {import('../battle/scene.js').BattleEvent} event
 * @param {import('../battle/scene.js').BattleEvent} [previous]
 */
function sentence(scene, event, previous) {
  const name = 'unit' in event ? scene.nameOf(event.unit) : '';
  switch (event.type) {
    case 'moved':
      return `${name} moves ${plural(event.path.length, 'cell')}.`;
    case 'attacked':
      return `${name} hits ${scene.nameOf(event.target)} for ${event.damage}.`;
    case 'turn_ended':
      return !previous || previous.type === 'turn_began' ? `${name} waits.` : '';
    case 'unit_added':
      return `${name} joins.`;
    case 'unit_updated':
      return `${name} is changed.`;
    case 'unit_removed':
      return `${name} ${event.cause === 'defeated' ? 'falls' : 'leaves'}.`;
    case 'delayed':
      return `${name} is ${event.ticks < 0 ? 'brought forward' : 'delayed'}.`;
    case 'hasted':
      return `${name} goes at ${event.percent}% speed for ${plural(event.turns, 'turn')}.`;
    case 'terrain_set':
      return 'The ground changes.';
    case 'undone':
      return 'A step is taken back.';
    case 'won':
      return `Team ${event.team} wins.`;
    default:
      return '';
  }
}

export class Journal {
  /** @type {{text: string, colour: string}[]} */
  #lines = [];
  /** @type {import('../battle/scene.js').BattleEvent | undefined} */
  #previous;

  /**
   * @param {import('../battle/scene.js').Scene} scene As it was before the event.
   * @param {import('../battle/scene.js').BattleEvent} event
   */
  record(scene, event) {
    const text = sentence(scene, event, this.#previous);
    this.#previous = event;
    if (!text) return;
    const team = 'unit' in event ? scene.units.get(event.unit)?.team : undefined;
    this.#lines.unshift({ text, colour: team === undefined ? '' : scene.liveries.of(team).main });
    this.#lines.splice(LINES_KEPT);
  }

  show() {
    const items = this.#lines.map(({ text, colour }) => {
      const item = create('li', {}, text);
      item.style.setProperty('--team', colour);
      return item;
    });
    byId('journal').replaceChildren(...items);
  }
}
