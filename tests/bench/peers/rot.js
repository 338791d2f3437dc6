// The turn order on rot-js.
import { EventQueue } from 'rot-js';

const GAUGE = 1_000_000;

/**
 * Units take turns by the `wait` method. A forecast must leave the battle as it is, so each one
 * fills a queue of its own. A key holds the time above the unit's number, which gives hexturn's
 * ties; the bare queue is used because the schedulers on top of it only add work.
 */
export function rotBattle(speeds) {
  const count = speeds.length;
  const cycles = speeds.map((speed) => Math.floor(GAUGE / speed) * count);
  const due = cycles.map((cycle, unit) => cycle + unit);
  return {
    endTurn() {
      const active = Math.min(...due) % count;
      due[active] += cycles[active];
    },
    forecast(n) {
      const queue = new EventQueue();
      for (let unit = 0; unit < count; unit++) queue.add(unit, due[unit]);
      const order = [];
      while (order.length < n) {
        const unit = queue.get();
        order.push([unit, (queue.getTime() - unit) / count]);
        queue.add(unit, cycles[unit]);
      }
      return order;
    },
  };
}
