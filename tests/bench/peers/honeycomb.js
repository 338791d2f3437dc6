// A range as a bucket search over a honeycomb-grid, which has no search of its own. State is kept
// on the hexes, so that the library is asked only for neighbours.
import { defineHex, Direction, Grid, Orientation, rectangle } from 'honeycomb-grid';

const DIRECTIONS = ['N', 'NE', 'SE', 'S', 'SW', 'NW'].map((name) => Direction[name]);
const INSIDE = { allowOutside: false };

class Tile extends defineHex({ orientation: Orientation.FLAT, offset: -1 }) {
  cost = 0;
  solid = 0;
  stamp = 0;
  zones = { blue: 0, red: 0 };
}

export class Battle {
  constructor({ map, units }) {
    this.grid = new Grid(Tile, rectangle({ width: map.rows[0].length, height: map.rows.length }));
    this.grid.forEach((tile) => (tile.cost = map.terrain[map.rows[tile.row][tile.col]].cost ?? 0));
    this.epoch = 0;
    this.units = new Map(
      units.map(({ id, team, move, at }) => [id, { team, move, tile: this.grid.getHex(at) }]),
    );
    for (const unit of this.units.values()) this.mark(unit, 1);
  }

  mark({ team, tile }, change) {
    tile.solid += change;
    for (const direction of DIRECTIONS) {
      const next = this.grid.neighborOf(tile, direction, INSIDE);
      if (next) next.zones[team === 'red' ? 'blue' : 'red'] += change;
    }
  }

  relocate(id, place) {
    const unit = this.units.get(id);
    this.mark(unit, -1);
    unit.tile = this.grid.getHex(place);
    this.mark(unit, 1);
  }

  range({ team, move, tile: origin }) {
    const epoch = ++this.epoch;
    const buckets = [[origin]];
    const cells = [];
    for (let spent = 0; spent < move; spent++) {
      for (const from of buckets[spent] ?? []) {
        for (const direction of DIRECTIONS) {
          const to = this.grid.neighborOf(from, direction, INSIDE);
          if (!to?.cost || to.stamp === epoch || to.solid || spent + to.cost > move) continue;
          to.stamp = epoch;
          const cost = spent + to.cost;
          const zoc = to.zones[team] ? true : undefined;
          cells.push({ q: to.q, r: to.r, cost, from, zoc });
          if (!zoc) (buckets[cost] ??= []).push(to);
        }
      }
    }
    return { origin, cells };
  }
}
