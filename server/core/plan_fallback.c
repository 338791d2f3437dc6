/* With no route to the goal, a unit goes to the nearest cell that it can get to. */
#include "nearest.h"
#include "plan.h"
#include "range.h"

/* Every cell that the unit could end some turn on. */
typedef struct {
    hx_cell *cells;
    uint32_t count;
} region;

/* Notes the new cells ahead of a heading that `points` pay for, appends them, and returns the new
 * end. */
static inline hx_heading *stride(hx_heading *end, const hx_field *field, uint32_t *notes,
                                 uint32_t seen, hx_heading heading, int32_t points)
{
    const int32_t *fan = map_fan(field->map, heading);
#pragma GCC unroll 3
    for (int blade = 0; blade < FAN; blade++) {
        hx_heading ahead = heading + (uint32_t)fan[blade];
        hx_cell cell = heading_cell(ahead);
        uint32_t news =
            (notes[cell] ^ seen) & -(uint32_t)entry_is_stop(field_entry(field, cell), points);
        notes[cell] ^= news;
        *end = ahead;
        end += news != 0;
    }
    return end;
}

static bool explore(const hx_planner *planner, region *within)
{
    const hx_field field = planner->field; /* a copy that the compiler can keep in registers */
    hx_scratch *scratch = planner->scratch;
    int32_t move = planner->def->move;
    hx_heading *list = SCRATCH_RESERVE(scratch, picks, hx_heading, field.map->size);
    if (!list)
        return false;
    uint32_t *notes = scratch->notes;
    uint32_t seen = hx_scratch_new_notes(scratch, 1);
    hx_heading *end = list;
    notes[planner->def->at] = seen;
    *end++ = heading_make(planner->def->at, 0);
    end = stride(end, &field, notes, seen, heading_make(planner->def->at, FAN), move);

    for (hx_heading *next = list; next < end; next++) {
        end = stride(end, &field, notes, seen, *next, move);
        hx_cell cell = *next = heading_cell(*next);
        if ((next - list) % 64 == 0 && !scratch_spend(scratch, 16))
            return false;
        if (!(field.paint[cell] & ENTRY_BESIDE_ALLY))
            continue;
        hx_flood allies;
        if (!hx_flood_crossing(&allies, &planner->field, cell, move))
            return false;
        for (const hx_reached *from = allies.cells; from < allies.cells + allies.count; from++)
            FOR_BOTH_HEADINGS(heading, from->cell)
        end = stride(end, &field, notes, seen, heading, move - from->cost);
    }
    *within = (region){list, (uint32_t)(end - list)};
    return true;
}

/* Keeps the cells with the cheapest walk to the goal, units ignored, if any has one. */
static bool keep_cheapest(hx_planner *planner, const hx_goal *goal, region *within, bool *any)
{
    hx_search *search = &planner->search;
    if (!hx_plan_begin(planner, goal, SEARCH_SPREAD))
        return false;
    /* The nearest cells are usually just outside a crowd, so look close to the goal first. */
    for (uint32_t bound = 4;; bound = bound < UINT32_MAX / 8 ? bound * 4 : SEARCH_NO_BOUND) {
        if (!hx_search_settle(search, bound) ||
            !scratch_spend(planner->scratch, within->count / 16))
            return false;
        hx_shortlist list = {within->cells, 0, bound};
        for (const hx_cell *cell = within->cells; cell < within->cells + within->count; cell++)
            shortlist_offer(&list, *cell, search_label(search, *cell));
        *any = list.count > 0;
        if (*any)
            within->count = list.count;
        if (*any || hx_search_is_spent(search))
            return true;
    }
}

/* Keeps the cells fewest hexes from the goal's cell, its target, or any hostile. */
static bool keep_closest(const hx_planner *planner, const hx_goal *goal, region *within)
{
    const hx_battle *battle = planner->battle;
    const hx_cell *marks = goal->cells;
    uint32_t count = goal->cell_count;
    if (!marks) {
        hx_cell *targets = SCRATCH_RESERVE(planner->scratch, work, hx_cell, battle->count);
        if (!targets)
            return false;
        for (int32_t unit = 0; unit < battle->count; unit++)
            if (goal->target == HX_NO_UNIT ? battle_hostile(battle, planner->unit, unit)
                                           : unit == goal->target)
                targets[count++] = battle_def(battle, unit)->at;
        marks = targets;
    }
    return hx_keep_nearest(battle->map, planner->scratch, within->cells, &within->count, marks,
                           count);
}

bool hx_plan_fallback(hx_planner *planner, const hx_goal *goal, hx_outlook *outlook)
{
    region within;
    bool blocked;
    if (!explore(planner, &within) || !keep_cheapest(planner, goal, &within, &blocked) ||
        (!blocked && !keep_closest(planner, goal, &within)))
        return false;
    *outlook = blocked ? HX_PLAN_BLOCKED : HX_PLAN_NO_ROUTE;
    return hx_plan_turns(planner, &(hx_goal){within.cells, within.count, HX_NO_UNIT});
}
