// Battles on running servers, and moving their units between rounds.
import { freePlaces, seededDice, setupOf } from '../../clients/load/scenery.js';

const AS_JSON = { headers: { 'Content-Type': 'application/json' } };

/**
 * The same battle on each server. `place(dice)` gives the units' places, by default `units` random
 * ones; `scatter()` draws them anew and moves every unit there.
 */
export async function deploy(servers, { rows, units, move, seed = 1, place }) {
  const dice = seededDice(seed);
  const draw = () => (place ? place(dice) : freePlaces(dice, rows, units));
  const setup = setupOf(dice, rows, draw(), move);
  const copies = await Promise.all(servers.map((server) => server.create(setup, AS_JSON)));
  const key = ({ col, row }) => `${col},${row}`;
  return {
    ...copies[0],
    copies,
    setup,
    ids: setup.units.map(({ id }) => id),
    async scatter() {
      const taken = new Set(setup.units.map(({ at }) => key(at)));
      const actions = draw().flatMap((at, i) => {
        if (taken.has(key(at))) return [];
        setup.units[i].at = at;
        return { type: 'update_unit', unit: setup.units[i].id, set: { at } };
      });
      if (actions.length) await Promise.all(copies.map((copy) => copy.act(actions, AS_JSON)));
    },
  };
}

export const scatterAll = (battles) => () => Promise.all(battles.map((battle) => battle.scatter()));

/** A request for each unit of each battle, to the copy on server number `server`. */
export const perUnit = (battles, route, server = 0) =>
  battles.flatMap(({ ids, copies }) =>
    ids.map((id) => ({ path: `${copies[server].path}/units/${id}/${route}` })),
  );

export const cellText = ({ q, r }) => `${q},${r}`;
