// A range as a bucket search over a padded flat grid with epoch stamps. For two teams.
import { STEPS, toAxial } from '../scenes.js';

export class Battle {
  constructor({ map, units }) {
    const columns = map.rows[0].length;
    this.top = -(columns >> 1) - 1;
    this.stride = map.rows.length + 1 - this.top;
    const size = (columns + 2) * this.stride;
    this.steps = Int32Array.from(STEPS, ([q, r]) => q * this.stride + r);
    this.cost = new Uint8Array(size);
    this.solid = new Uint8Array(size);
    this.zones = { blue: new Uint8Array(size), red: new Uint8Array(size) };
    this.stamps = new Uint32Array(size);
    this.epoch = 0;
    this.buckets = [];
    map.rows.forEach((keys, row) => {
      [...keys].forEach((key, col) => (this.cost[this.cell({ col, row })] = map.terrain[key].cost));
    });
    this.units = new Map(
      units.map(({ id, team, move, at }) => [id, { team, move, cell: this.cell(at) }]),
    );
    for (const unit of this.units.values()) this.mark(unit, 1);
  }

  cell(place) {
    const { q, r } = toAxial(place);
    return (q + 1) * this.stride + r - this.top;
  }

  hex(cell) {
    const column = (cell / this.stride) | 0;
    return { q: column - 1, r: cell - column * this.stride + this.top };
  }

  mark({ team, cell }, change) {
    this.solid[cell] += change;
    for (const step of this.steps)
      this.zones[team === 'red' ? 'blue' : 'red'][cell + step] += change;
  }

  relocate(id, place) {
    const unit = this.units.get(id);
    this.mark(unit, -1);
    unit.cell = this.cell(place);
    this.mark(unit, 1);
  }

  range({ team, move, cell: start }) {
    const { steps, cost, solid, stamps, buckets } = this;
    const zone = this.zones[team];
    const epoch = ++this.epoch;
    const cells = [];
    while (buckets.length <= move) buckets.push([]);
    buckets[0].push(start);
    for (let spent = 0; spent < move; spent++) {
      const bucket = buckets[spent];
      while (bucket.length) {
        const here = bucket.pop();
        const from = this.hex(here);
        for (let direction = 0; direction < 6; direction++) {
          const to = here + steps[direction];
          const total = spent + cost[to];
          if (stamps[to] === epoch || total === spent || total > move || solid[to]) continue;
          stamps[to] = epoch;
          const q = from.q + STEPS[direction][0];
          const r = from.r + STEPS[direction][1];
          cells.push({ q, r, cost: total, from, zoc: zone[to] ? true : undefined });
          if (!zone[to] && total < move) buckets[total].push(to);
        }
      }
    }
    return { origin: this.hex(start), cells };
  }
}
