#include "support/naive.h"
#include "support/scene.h"

#include <stdlib.h>
#include <string.h>

#define FAR INT32_MAX

typedef struct {
    const naive_world *world;
    int32_t unit, start;
    uint32_t seed;
    bool to_cell;
    int32_t *marks; /* the given tile, or the tiles of the units to attack */
    int32_t mark_count;
} errand;

static uint64_t lot(const errand *e, int32_t tile)
{
    return hx_plan_lot(e->seed, e->world->tiles[tile].hex);
}

static int32_t *tile_numbers(const naive_world *world, int32_t value)
{
    int32_t *numbers = zeroed((size_t)world->tile_count, sizeof *numbers);
    for (int32_t tile = 0; tile < world->tile_count; tile++)
        numbers[tile] = value;
    return numbers;
}

static bool can_enter(const naive_ground *ground, int32_t tile)
{
    return ground->cost[tile] != HX_NO_ENTRY && ground->cost[tile] <= ground->move;
}

static bool *goal_tiles(const errand *e, const naive_ground *ground)
{
    bool *goals = zeroed((size_t)e->world->tile_count, sizeof *goals);
    for (int32_t tile = 0; tile < e->world->tile_count; tile++) {
        if (tile != e->start && (!can_enter(ground, tile) || ground->taken[tile]))
            continue;
        for (int32_t i = 0; i < e->mark_count && !goals[tile]; i++)
            goals[tile] = e->to_cell ? tile == e->marks[i]
                                     : naive_can_hit(e->world, e->unit, tile, e->marks[i]);
    }
    return goals;
}

/* The cost of the cheapest route from each tile to a goal, with no thought for turns or zones. */
static int32_t *costs_to(const naive_ground *ground, const bool *goals)
{
    const naive_world *world = ground->world;
    int32_t *costs = tile_numbers(world, FAR);
    for (int32_t tile = 0; tile < world->tile_count; tile++)
        if (goals[tile])
            costs[tile] = 0;
    for (bool fell = true; fell;) {
        fell = false;
        for (int32_t tile = 0; tile < world->tile_count; tile++) {
            for (int direction = 0; direction < HX_DIRECTIONS; direction++) {
                int32_t next = world->tiles[tile].neighbours[direction];
                if (next != NAIVE_NONE && costs[next] != FAR && can_enter(ground, next) &&
                    costs[next] + ground->cost[next] < costs[tile]) {
                    costs[tile] = costs[next] + ground->cost[next];
                    fell = true;
                }
            }
        }
    }
    return costs;
}

/* The whole turns from each tile that the unit can get to, to a goal. */
static int32_t *turns_to(naive_ground *ground, const int32_t *turns_from, const bool *goals)
{
    int32_t tile_count = ground->world->tile_count;
    int32_t *turns = tile_numbers(ground->world, FAR);
    for (int32_t tile = 0; tile < tile_count; tile++)
        if (goals[tile])
            turns[tile] = 0;
    for (int32_t done = 0, found = 1; found; done++) {
        found = 0;
        for (int32_t tile = 0; tile < tile_count; tile++) {
            if (turns[tile] != FAR || turns_from[tile] == NAIVE_NONE)
                continue;
            const naive_range *range = naive_whole_turn(ground, tile);
            for (int32_t i = 0; i < range->count; i++)
                if (turns[range->tiles[i]] == done)
                    turns[tile] = done + 1;
            found += turns[tile] != FAR;
        }
    }
    return turns;
}

static int32_t hexes_to(const naive_world *world, int32_t from, const bool *goals)
{
    int32_t least = FAR;
    for (int32_t tile = 0; tile < world->tile_count; tile++)
        if (goals[tile] && naive_distance(world, from, tile) < least)
            least = naive_distance(world, from, tile);
    return least;
}

/* A place to end the first leg. The members are in the order in which they decide. */
typedef struct {
    int32_t turns, cost, hexes;
    uint64_t lot;
    int32_t tile;
} choice;

static bool is_better(choice a, choice b)
{
    if (a.turns != b.turns)
        return a.turns < b.turns;
    if (a.cost != b.cost)
        return a.turns == 0 ? a.cost < b.cost : a.cost > b.cost;
    return a.hexes != b.hexes ? a.hexes < b.hexes : a.lot < b.lot;
}

static void plan_turns(const errand *e, naive_ground *ground, const int32_t *turns_from,
                       naive_plan *plan)
{
    int32_t *turns = turns_to(ground, turns_from, plan->goals);
    naive_range range = naive_range_from(ground, e->start, naive_move_left(e->world, e->unit));
    choice best = {.turns = FAR};
    for (int32_t i = 0; i < range.count; i++) {
        int32_t tile = range.tiles[i];
        choice here = {turns[tile], range.costs[i], hexes_to(e->world, tile, plan->goals),
                       lot(e, tile), tile};
        if (here.turns != FAR && is_better(here, best))
            best = here;
    }
    plan->turns = best.turns + 1;
    plan->ends[0] = best.tile;
    plan->costs[0] = best.cost;
    plan->fixed_legs = 1;
    naive_range_free(&range);
    free(turns);
}

static void plan_steps(const errand *e, const naive_ground *ground, naive_plan *plan)
{
    int32_t *costs = costs_to(ground, plan->goals);
    int32_t points = naive_move_left(e->world, e->unit);
    plan->ends[0] = e->start;
    plan->turns = 1;
    for (int32_t at = e->start; !plan->goals[at];) {
        int32_t best = NAIVE_NONE;
        for (int direction = 0; direction < HX_DIRECTIONS; direction++) {
            int32_t next = e->world->tiles[at].neighbours[direction];
            if (next != NAIVE_NONE && can_enter(ground, next) &&
                costs[next] == costs[at] - ground->cost[next] &&
                (best == NAIVE_NONE || lot(e, next) < lot(e, best)))
                best = next;
        }
        if (best == NAIVE_NONE)
            abort();
        at = plan->steps[plan->step_count++] = best;
        if (ground->cost[at] > points) {
            plan->turns++;
            points = ground->move;
        }
        points = ground->zone[at] ? 0 : points - ground->cost[at];
        plan->ends[plan->turns - 1] = at;
        plan->costs[plan->turns - 1] += ground->cost[at];
    }
    plan->fixed_legs = plan->turns;
    free(costs);
}

/* Says why there is no route, and makes goals of the nearest tiles that the unit can get to. */
static void fall_back(const errand *e, const int32_t *turns_from, naive_plan *plan)
{
    const naive_world *world = e->world;
    naive_ground empty = naive_ground_of(world, e->unit, NAIVE_UNITS_IGNORED);
    bool *goals = goal_tiles(e, &empty);
    int32_t *away = costs_to(&empty, goals);
    plan->outlook = away[e->start] == FAR ? HX_PLAN_NO_ROUTE : HX_PLAN_BLOCKED;
    if (plan->outlook == HX_PLAN_NO_ROUTE) {
        memset(goals, 0, world->tile_count * sizeof *goals);
        for (int32_t i = 0; i < e->mark_count; i++)
            goals[e->marks[i]] = true;
        for (int32_t tile = 0; tile < world->tile_count; tile++)
            away[tile] = hexes_to(world, tile, goals);
    }
    int32_t least = FAR;
    for (int32_t tile = 0; tile < world->tile_count; tile++)
        if (turns_from[tile] != NAIVE_NONE && away[tile] < least)
            least = away[tile];
    for (int32_t tile = 0; tile < world->tile_count; tile++)
        plan->goals[tile] = turns_from[tile] != NAIVE_NONE && away[tile] == least;
    free(away);
    free(goals);
    naive_ground_free(&empty);
}

static errand errand_of(const naive_world *world, int32_t unit, const hx_plan_def *def)
{
    errand e = {.world = world,
                .unit = unit,
                .start = naive_tile_of(world, unit),
                .seed = def->seed,
                .to_cell = def->to != HX_NO_CELL,
                .marks = zeroed((size_t)world->unit_count, sizeof(int32_t))};
    if (e.to_cell)
        e.marks[e.mark_count++] = hx_cell_tile(world->map, def->to);
    for (int32_t other = 0; !e.to_cell && other < world->unit_count; other++)
        if (def->target ? other == naive_unit_named(world, def->target)
                        : naive_hostile(world, unit, other))
            e.marks[e.mark_count++] = naive_tile_of(world, other);
    return e;
}

naive_plan naive_plan_of(const naive_world *world, int32_t unit, const hx_plan_def *def)
{
    errand e = errand_of(world, unit, def);
    bool steps = def->strategy == HX_STRATEGY_STEPS;
    naive_ground ground =
        naive_ground_of(world, unit, steps ? NAIVE_ALLIES_SOLID : NAIVE_BY_THE_RULES);
    naive_plan plan = {.outlook = HX_PLAN_NO_TARGET,
                       .goals = goal_tiles(&e, &ground),
                       .ends = tile_numbers(world, 0),
                       .costs = tile_numbers(world, 0),
                       .steps = tile_numbers(world, 0)};
    if (e.mark_count > 0) {
        int32_t *turns_from = naive_turns_from(&ground, e.start, FAR);
        for (int32_t tile = 0; tile < world->tile_count; tile++)
            if (plan.goals[tile] && turns_from[tile] != NAIVE_NONE)
                plan.outlook = HX_PLAN_REACHABLE;
        if (plan.outlook != HX_PLAN_REACHABLE)
            fall_back(&e, turns_from, &plan);
        if (plan.goals[e.start])
            plan.turns = 0;
        else if (steps && plan.outlook == HX_PLAN_REACHABLE)
            plan_steps(&e, &ground, &plan);
        else
            plan_turns(&e, &ground, turns_from, &plan);
        free(turns_from);
    }
    naive_ground_free(&ground);
    free(e.marks);
    return plan;
}

void naive_plan_free(naive_plan *plan)
{
    free(plan->goals);
    free(plan->ends);
    free(plan->costs);
    free(plan->steps);
}
