/* The `steps` strategy: the cheapest route, taking at each step the neighbour with the least lot of
 * those that keep it cheapest.
 *
 * On open ground there are many cheapest routes, and labelling them all would cost far more than
 * finding one. So the search stops at the first, and a walk from the unit tries the cells that the
 * search left open, backing out of dead ends. */
#include "plan.h"

/* Up to this many goal cells, each one's distance is checked to keep the walk from straying. With
 * more, the search settles all the cheapest routes instead. */
enum { FEW_GOALS = 24 };

typedef struct {
    const hx_planner *planner;
    uint32_t total; /* the cheapest route's cost */
    bool settled;   /* every cell on a cheapest route has its label */
    uint32_t dead;  /* the note on a dead end */
} trail;

static bool goal_within(const hx_search *search, hx_cell cell, uint32_t cost)
{
    const hx_cell *goals = search->field.scratch->goals.items;
    for (uint32_t index = 0; index < search->goal_count; index++)
        if ((uint32_t)(map_distance(search->field.map, cell, goals[index]) * search->least_cost) <=
            cost)
            return true;
    return false;
}

/* Whether a goal might be exactly `rest` from a cell. */
static bool may_lead_on(const trail *t, hx_cell cell, uint32_t entry, uint32_t rest)
{
    const hx_search *search = &t->planner->search;
    if (search_label(search, cell) == rest)
        return true;
    return !t->settled && rest > 0 && rest + search_bound(search, cell, entry) == t->total &&
           search->field.scratch->notes[cell] != t->dead && goal_within(search, cell, rest);
}

static hx_cell next_step(const trail *t, hx_cell from, uint32_t rest)
{
    const hx_planner *planner = t->planner;
    hx_cell best = HX_NO_CELL;
    uint64_t least = UINT64_MAX;
    for (int direction = 0; direction < HX_DIRECTIONS; direction++) {
        hx_cell cell = from + planner->field.map->step[direction];
        uint32_t entry = field_entry(&planner->field, cell);
        uint32_t cost = (uint32_t)entry_cost(entry);
        if (cost > (uint32_t)planner->def->move || cost > rest ||
            !may_lead_on(t, cell, entry, rest - cost))
            continue;
        uint64_t lot = plan_lot(planner, cell);
        best = lot <= least ? cell : best;
        least = lot <= least ? lot : least;
    }
    return best;
}

bool hx_plan_steps(hx_planner *planner, const hx_goal *goal)
{
    hx_search *search = &planner->search;
    hx_scratch *scratch = planner->scratch;
    hx_cell home = planner->def->at;
    if (!hx_plan_begin(planner, goal, SEARCH_STEPS) || !hx_search_reach_walker(search))
        return false;
    trail t = {planner, search_label(search, home), search->goal_count > FEW_GOALS,
               hx_scratch_new_notes(scratch, 1)};
    if (t.total == SEARCH_UNSEEN)
        return true;
    uint32_t longest = t.total < planner->field.map->size ? t.total : planner->field.map->size;
    hx_cell *route = SCRATCH_RESERVE(scratch, route, hx_cell, longest);
    if (!route || (t.settled && !hx_search_settle(search, t.total)))
        return false;

    int32_t length = 0;
    for (uint32_t rest = t.total; rest > 0;) {
        if (!scratch_spend(scratch, 1))
            return false;
        hx_cell here = length > 0 ? route[length - 1] : home;
        hx_cell next = next_step(&t, here, rest);
        if (next != HX_NO_CELL) {
            route[length++] = next;
            rest -= (uint32_t)entry_cost(field_entry(&planner->field, next));
        } else {
            scratch->notes[here] = t.dead;
            length--;
            rest += (uint32_t)entry_cost(field_entry(&planner->field, here));
        }
    }
    planner->found = true;
    planner->length = length;
    planner->first_leg = length;
    return true;
}
