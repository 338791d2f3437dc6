/* Who could attack a unit, on each cell it might stand on, before its next turn.
 *
 * Standing on a cell can only hinder a hostile, and only next to that cell. So each hostile is
 * flooded once with the unit off the map. A cell it cannot attack even then is safe from it, and a
 * cell it attacks by a walk that keeps clear is not. Only the few others need a flood of their own.
 */
#include "order.h"
#include "pairs.h"
#include "range.h"
#include "sight.h"

typedef struct {
    const hx_battle *battle;
    hx_scratch *scratch;
    int32_t unit, hostile, turns;
    hx_field field;
    hx_flood flood;
    uint32_t base; /* each cell the hostile can stop on has its first entry noted */
} hunt;

/* Floods all of the hostile's turns, with the unit on a cell or, given HX_NO_CELL, nowhere. */
static bool prowl(hunt *h, hx_cell unit_at)
{
    hx_scratch *scratch = h->scratch;
    const hx_unit_def *def = battle_def(h->battle, h->hostile);
    if (!hx_field_open(&h->field, h->battle, scratch, h->hostile, UNITS_RULED,
                       h->turns * def->move + def->reach_max, h->unit) ||
        !hx_flood_begin(&h->flood, &h->field, &scratch->range, def->at))
        return false;
    if (unit_at != HX_NO_CELL)
        hx_field_place(&h->field, h->unit, unit_at);
    h->base = hx_scratch_new_notes(scratch, (uint32_t)h->turns * h->field.map->size + 1);

    for (uint32_t turn = 0, entry = 0;; turn++) {
        uint32_t *sources = SCRATCH_RESERVE(scratch, route, uint32_t, h->flood.count - entry);
        if (!sources)
            return false;
        uint32_t count = 0;
        for (; entry < h->flood.count; entry++) {
            const hx_reached *stop = &h->flood.cells[entry];
            if (!stop->through && scratch->notes[stop->cell] < h->base) {
                scratch->notes[stop->cell] = h->base + entry;
                sources[count++] = entry;
            }
        }
        if (turn == (uint32_t)h->turns || count == 0)
            return true;
        if (!hx_flood_spread(&h->flood, &h->field, sources, count, def->move, 0))
            return false;
    }
}

#define NO_ENTRY UINT32_MAX

/* Finds the flood's first entry from which the hostile could attack a cell, or NO_ENTRY. */
static bool find_attack(const hunt *h, hx_cell cell, uint32_t *first)
{
    int32_t around = reach_area(&h->field, battle_def(h->battle, h->hostile), cell);
    const hx_cell *cells = h->scratch->area.items;
    *first = NO_ENTRY;
    for (int32_t index = 0; index < around; index++) {
        uint32_t note = h->scratch->notes[cells[index]];
        if (note >= h->base && note - h->base < *first &&
            sight_is_clear(&h->field, cell, cells[index]))
            *first = note - h->base;
    }
    return around >= 0;
}

/* Whether the walk to an entry stays legal with the unit on `cell`. */
static bool keeps_clear(const hunt *h, uint32_t entry, hx_cell cell)
{
    int32_t hindrance = h->field.zones && battle_def(h->battle, h->unit)->zoc ? 1 : 0;
    const hx_reached *cells = h->flood.cells;
    h->scratch->budget -= h->turns * battle_def(h->battle, h->hostile)->move / 16;
    for (entry = cells[entry].from; entry != 0; entry = cells[entry].from) {
        if (map_distance(h->field.map, cells[entry].cell, cell) <= hindrance)
            return false;
    }
    return true;
}

static bool add_hostile(hunt *h, const hx_cell *stands, uint32_t stand_count, int32_t *count)
{
    hx_scratch *scratch = h->scratch;
    const hx_unit_def *def = battle_def(h->battle, h->hostile);
    int32_t farthest = h->turns * def->move + def->reach_max;
    hx_cell *doubts = SCRATCH_RESERVE(scratch, goals, hx_cell, stand_count);
    if (!doubts || !scratch_spend(scratch, stand_count / 4) || !prowl(h, HX_NO_CELL))
        return false;
    uint32_t doubt_count = 0;
    uint32_t attack;
    for (const hx_cell *stand = stands; stand < stands + stand_count; stand++) {
        if (map_distance(h->field.map, def->at, *stand) > farthest)
            continue;
        if (!find_attack(h, *stand, &attack))
            return false;
        if (attack == NO_ENTRY)
            continue;
        if (!keeps_clear(h, attack, *stand))
            doubts[doubt_count++] = *stand;
        else if (!pairs_add(scratch, count, *stand, h->hostile))
            return false;
    }
    for (const hx_cell *stand = doubts; stand < doubts + doubt_count; stand++)
        if (!prowl(h, *stand) || !find_attack(h, *stand, &attack) ||
            (attack != NO_ENTRY && !pairs_add(scratch, count, *stand, h->hostile)))
            return false;
    return true;
}

hx_status hx_query_danger(const hx_battle *battle, hx_scratch *scratch, int32_t unit,
                          hx_pairs *danger)
{
    hunt h = {.battle = battle, .scratch = scratch, .unit = unit};
    scratch_begin(scratch);
    if (!hx_flood_unit(&h.flood, &h.field, battle, scratch, unit, 0))
        return scratch->status;
    hx_cell *stands = SCRATCH_RESERVE(scratch, picks, hx_cell, h.flood.count);
    if (!stands)
        return scratch->status;
    uint32_t stand_count = 0;
    for (uint32_t entry = 0; entry < h.flood.count; entry++)
        if (!h.flood.cells[entry].through)
            stands[stand_count++] = h.flood.cells[entry].cell;

    hx_cell at = battle_def(battle, unit)->at;
    int32_t points = hx_unit_move_left(battle, unit);
    hx_interval interval = hx_order_interval(battle, unit);
    int32_t count = 0;
    for (h.hostile = 0; h.hostile < battle->count; h.hostile++) {
        const hx_unit_def *def = battle_def(battle, h.hostile);
        int32_t gap = map_distance(battle->map, at, def->at) - points - def->reach_max;
        if (!battle_hostile(battle, unit, h.hostile) || gap > HX_MAX_DANGER_TURNS * def->move)
            continue;
        if (!scratch_spend(scratch, 1 + battle->members[h.hostile].unit.progress.haste_turns / 4))
            return scratch->status;
        h.turns = hx_order_turns_within(battle, &interval, h.hostile, HX_MAX_DANGER_TURNS);
        if (h.turns > 0 && gap <= h.turns * def->move &&
            !add_hostile(&h, stands, stand_count, &count))
            return scratch->status;
    }
    return hx_pairs_by_cell(scratch, count, danger);
}
