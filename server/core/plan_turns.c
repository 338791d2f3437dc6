/* The `turns` strategy: the fewest turns, with the first leg chosen by the stride rule. */
#include "nearest.h"
#include "plan.h"
#include "range.h"

/* The range's entry for whichever of these cells, which are in the range's order, draws the least
 * lot. */
static uint32_t draw(const hx_planner *planner, const hx_flood *range, const hx_cell *cells,
                     uint32_t count)
{
    hx_cell drawn = cells[0];
    uint64_t least = UINT64_MAX;
    for (uint32_t index = 0; count > 1 && index < count; index++) {
        uint64_t lot = plan_lot(planner, cells[index]);
        if (lot <= least) {
            least = lot;
            drawn = cells[index];
        }
    }
    uint32_t entry = range->count - 1;
    while (range->cells[entry].cell != drawn)
        entry--;
    return entry;
}

static hx_shortlist cheapest_goals(const hx_planner *planner, const hx_flood *range, hx_cell *room)
{
    hx_shortlist list = {room, 0, UINT32_MAX};
    for (uint32_t entry = 1; planner->search.goal_count > 0 && entry < range->count; entry++)
        if (planner->field.paint[range->cells[entry].cell] & ENTRY_GOAL)
            shortlist_offer(&list, range->cells[entry].cell, range->cells[entry].cost);
    return list;
}

/* The costliest cells of the range whose label is within `label`. */
static hx_shortlist longest_strides(const hx_planner *planner, const hx_flood *range,
                                    uint32_t label, hx_cell *room)
{
    hx_shortlist list = {room, 0, UINT32_MAX};
    for (const hx_reached *stop = range->cells + 1; stop < range->cells + range->count; stop++)
        if (search_label(&planner->search, stop->cell) <= label)
            shortlist_offer(&list, stop->cell, HX_MAX_MOVE - stop->cost);
    return list;
}

/* Picks the entry to end this turn on, given that the walker has its label. A fresh turn brings the
 * goal one turn nearer. What is left of a turn may not, and staying put is then one of the best. */
static bool choose_stride(hx_planner *planner, const hx_flood *range, hx_cell *room,
                          uint32_t *entry)
{
    hx_search *search = &planner->search;
    uint32_t move = (uint32_t)planner->def->move;
    uint32_t turns = (search_label(search, planner->def->at) + move - 1) / move;
    for (uint32_t label = (turns - 1) * move; label <= turns * move; label += move) {
        if (!hx_search_settle(search, label + (uint32_t)planner->points))
            return false;
        hx_shortlist list = longest_strides(planner, range, label, room);
        if (list.count == 0)
            continue;
        /* The search has found every goal that is fewer hexes from one of these cells than the
         * goal it leads to, since such a goal's estimate is within the bound just settled. */
        if (!hx_keep_nearest(planner->field.map, planner->scratch, room, &list.count,
                             planner->scratch->goals.items, search->goal_count))
            return false;
        *entry = draw(planner, range, room, list.count);
        return true;
    }
    *entry = 0;
    return true;
}

/* Extends the route from a settled cell down its labels to a goal. */
static bool descend(hx_planner *planner, hx_cell cell)
{
    const hx_search *search = &planner->search;
    hx_scratch *scratch = planner->scratch;
    for (uint32_t label; (label = search_label(search, cell)) > 0;) {
        uint32_t ways = search_ways_on(search, cell, label, 0);
        if (!ways) {
            hx_flood allies;
            if (!hx_flood_crossing(&allies, &planner->field, cell, search->move))
                return false;
            const hx_reached *ally = allies.cells;
            while (!ways) {
                cell = (++ally)->cell;
                ways = search_ways_on(search, cell, label, ally->cost);
            }
            if (!hx_flood_trace(&allies, scratch, (uint32_t)(ally - allies.cells),
                                &planner->length))
                return false;
        }
        cell += search->field.map->step[__builtin_ctz(ways)];
        hx_cell *route = SCRATCH_RESERVE(scratch, route, hx_cell, planner->length + 1);
        if (!route)
            return false;
        route[planner->length++] = cell;
    }
    return true;
}

bool hx_plan_turns(hx_planner *planner, const hx_goal *goal)
{
    hx_search *search = &planner->search;
    hx_scratch *scratch = planner->scratch;
    if (!hx_plan_begin(planner, goal, SEARCH_TURNS, planner->presence))
        return false;
    if (planner->found)
        return true;
    hx_flood range;
    if (!hx_flood_range(&range, &planner->field, planner->def->at, planner->points) ||
        !hx_search_find_goals(search, (uint32_t)planner->points))
        return false;
    hx_cell *room = SCRATCH_RESERVE(scratch, work, hx_cell, range.count);
    if (!room)
        return false;

    uint32_t entry;
    hx_shortlist goals = cheapest_goals(planner, &range, room);
    if (goals.count > 0) {
        entry = draw(planner, &range, room, goals.count);
    } else {
        if (!hx_plan_search(planner))
            return false;
        if (search_label(search, planner->def->at) == SEARCH_UNSEEN)
            return true;
        if (!choose_stride(planner, &range, room, &entry))
            return false;
    }
    planner->found = true;
    if (!hx_flood_trace(&range, scratch, entry, &planner->length))
        return false;
    planner->first_leg = planner->length;
    return descend(planner, range.cells[entry].cell);
}
