/* With no route to the goal, a unit goes to the nearest cell that it can get to. */
#include "nearest.h"
#include "plan.h"
#include "range.h"

/* Every cell that the unit could end some turn on. */
typedef struct {
    hx_cell *cells;
    uint32_t count;
    uint32_t seen; /* the note on each of them */
} region;

static void stride_from(region *within, const hx_field *field, hx_cell from, int32_t points)
{
    uint32_t *notes = field->scratch->notes;
    uint32_t count = within->count;
#pragma GCC unroll 6
    for (int direction = 0; direction < HX_DIRECTIONS; direction++) {
        hx_cell cell = from + field->map->step[direction];
        bool enters =
            (notes[cell] != within->seen) & entry_is_stop(field_entry(field, cell), points);
        notes[cell] = enters ? within->seen : notes[cell];
        within->cells[count] = cell;
        count += enters;
    }
    within->count = count;
}

static bool explore(const hx_planner *planner, region *within)
{
    const hx_field *field = &planner->field;
    hx_scratch *scratch = planner->scratch;
    int32_t move = planner->def->move;
    *within = (region){SCRATCH_RESERVE(scratch, picks, hx_cell, field->map->size), 1,
                       hx_scratch_new_notes(scratch, 1)};
    if (!within->cells)
        return false;
    within->cells[0] = planner->def->at;
    scratch->notes[planner->def->at] = within->seen;
    for (uint32_t index = 0; index < within->count; index++) {
        hx_flood allies = {0};
        if (!scratch_spend(scratch, 1) ||
            (field->crossable && !hx_flood_crossing(&allies, field, within->cells[index], move)))
            return false;
        stride_from(within, field, within->cells[index], move);
        for (uint32_t entry = 1; entry < allies.count; entry++)
            stride_from(within, field, allies.cells[entry].cell, move - allies.cells[entry].cost);
    }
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
