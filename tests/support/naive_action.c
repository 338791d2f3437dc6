#include "support/naive.h"

#include <string.h>

static unsigned refuse_if(bool condition, hx_status status)
{
    return condition ? NAIVE_STATUS(status) : 0;
}

static bool one_team_is_left(const naive_world *world)
{
    for (int32_t unit = 1; unit < world->unit_count; unit++)
        if (naive_hostile(world, 0, unit))
            return false;
    return world->unit_count > 0;
}

static void remove_unit(naive_world *world, int32_t unit)
{
    world->unit_count--;
    for (int32_t later = unit; later < world->unit_count; later++)
        world->units[later] = world->units[later + 1];
    if (one_team_is_left(world))
        world->now.winner = world->units[0].def.team;
    if (world->now.active == unit)
        naive_begin_turn(world);
    else if (world->now.active > unit)
        world->now.active--;
}

static unsigned move(naive_world *world, int32_t unit, const hx_action *action)
{
    naive_ground ground = naive_ground_of(world, unit, NAIVE_BY_THE_RULES);
    int32_t from = naive_tile_of(world, unit);
    int32_t points = naive_move_left(world, unit);
    int32_t cost = 0;
    int32_t stop = 0;
    unsigned refusals =
        action->at != HX_NO_CELL
            ? naive_route(&ground, from, points, &action->at, 1, &cost, &stop)
            : naive_check_walk(&ground, from, points, action->path, action->path_count, &cost);
    if (!refusals && cost > 0) {
        hx_cell end = action->at != HX_NO_CELL ? action->at : action->path[action->path_count - 1];
        world->units[unit].def.at = end;
        world->now.spent += cost;
        world->now.halted = ground.zone[hx_cell_tile(world->map, end)];
    }
    naive_ground_free(&ground);
    return refusals;
}

static unsigned attack(naive_world *world, int32_t unit, const hx_action *action)
{
    int32_t target = naive_unit_named(world, action->target);
    unsigned refusals = refuse_if(world->now.attacked, HX_ALREADY_ATTACKED);
    if (target == NAIVE_NONE)
        return refusals | NAIVE_STATUS(HX_UNKNOWN_UNIT);
    const hx_unit_def *def = &world->units[unit].def;
    int32_t from = naive_tile_of(world, unit);
    int32_t to = naive_tile_of(world, target);
    int32_t distance = naive_distance(world, from, to);
    refusals |= refuse_if(!naive_hostile(world, unit, target), HX_NOT_HOSTILE) |
                refuse_if(distance < def->reach_min || distance > def->reach_max, HX_OUT_OF_REACH) |
                refuse_if(!naive_sees(world, from, to), HX_NOT_IN_SIGHT);
    if (refusals)
        return refusals;
    world->now.attacked = true;
    world->units[target].def.hp -= action->has_damage ? action->damage : def->power;
    if (world->units[target].def.hp <= 0)
        remove_unit(world, target);
    return 0;
}

static unsigned check_place(const naive_world *world, int32_t unit, const hx_unit_def *def)
{
    int32_t tile = hx_cell_tile(world->map, def->at);
    int32_t there = naive_unit_on(world, tile);
    return refuse_if(there != NAIVE_NONE && there != unit, HX_OCCUPIED) |
           refuse_if(naive_cost(world, tile, def->movement) == HX_NO_ENTRY, HX_IMPASSABLE);
}

static unsigned add_unit(naive_world *world, const hx_unit_def *def)
{
    unsigned refusals = check_place(world, NAIVE_NONE, def) |
                        refuse_if(naive_unit_named(world, def->id) != NAIVE_NONE, HX_DUPLICATE);
    if (refusals)
        return refusals;
    world->units[world->unit_count++] =
        (hx_unit){*def, {.left = naive_left_on_joining(&world->rules, def)}};
    if (world->now.winner && strcmp(world->now.winner, def->team) != 0)
        world->now.winner = NULL;
    if (world->now.active == HX_NO_UNIT)
        naive_begin_turn(world);
    return 0;
}

/* A gauge's cycle never changes, so this leaves `left` as it is under that method. */
static void rescale(const naive_world *world, hx_unit *unit, int64_t old_cycle)
{
    if (unit->progress.left > 0)
        unit->progress.left =
            (unit->progress.left * naive_cycle(world, unit) + old_cycle - 1) / old_cycle;
}

static unsigned update_unit(naive_world *world, int32_t unit, hx_unit_def def)
{
    unsigned refusals = check_place(world, unit, &def);
    if (refusals)
        return refusals;
    hx_unit *updated = &world->units[unit];
    int64_t old_cycle = naive_cycle(world, updated);
    bool changes_team = strcmp(updated->def.team, def.team) != 0;
    def.id = updated->def.id;
    updated->def = def;
    rescale(world, updated, old_cycle);
    if (changes_team)
        world->now.winner = one_team_is_left(world) ? def.team : NULL;
    return 0;
}

static void delay(const naive_world *world, hx_unit *unit, int32_t ticks)
{
    int64_t left = unit->progress.left + ticks * naive_rate(world, unit);
    if (ticks >= 0 || left >= 0)
        unit->progress.left = left;
    else if (unit->progress.left > 0)
        unit->progress.left = 0;
}

static void haste(naive_world *world, int32_t unit, const hx_action *action)
{
    hx_unit *hasted = &world->units[unit];
    int64_t old_cycle = naive_cycle(world, hasted);
    hasted->progress.haste_percent = action->percent;
    hasted->progress.haste_turns = action->turns;
    rescale(world, hasted, old_cycle);
    if (unit == world->now.active)
        world->now.new_haste = true;
}

static unsigned set_terrain(naive_world *world, const hx_action *action)
{
    int32_t tile = hx_cell_tile(world->map, action->at);
    int32_t terrain = hx_map_find_terrain(world->map, action->terrain);
    if (terrain < 0)
        return NAIVE_STATUS(HX_UNKNOWN_TERRAIN);
    int32_t old = world->tiles[tile].terrain;
    int32_t unit = naive_unit_on(world, tile);
    world->tiles[tile].terrain = terrain;
    if (unit == NAIVE_NONE ||
        naive_cost(world, tile, world->units[unit].def.movement) != HX_NO_ENTRY)
        return 0;
    world->tiles[tile].terrain = old;
    return NAIVE_STATUS(HX_OCCUPIED);
}

unsigned naive_apply(naive_world *world, const hx_action *action)
{
    if (action->type == HX_ADD_UNIT)
        return add_unit(world, &action->def);
    if (action->type == HX_SET_TERRAIN)
        return set_terrain(world, action);

    int32_t unit = action->unit ? naive_unit_named(world, action->unit) : world->now.active;
    if (unit < 0)
        return NAIVE_STATUS(action->unit ? HX_UNKNOWN_UNIT : HX_NOT_ACTIVE);
    bool active = unit == world->now.active;
    switch (action->type) {
    case HX_MOVE:
        return active ? move(world, unit, action) : NAIVE_STATUS(HX_NOT_ACTIVE);
    case HX_ATTACK:
        return active ? attack(world, unit, action) : NAIVE_STATUS(HX_NOT_ACTIVE);
    case HX_END_TURN:
        if (active)
            naive_end_turn(world, action->weight);
        return refuse_if(!active, HX_NOT_ACTIVE);
    case HX_REMOVE_UNIT:
        remove_unit(world, unit);
        return 0;
    case HX_UPDATE_UNIT:
        return update_unit(world, unit, action->def);
    case HX_DELAY:
        if (!active)
            delay(world, &world->units[unit], action->ticks);
        return refuse_if(active, HX_NOT_WAITING);
    case HX_HASTE:
        haste(world, unit, action);
        return 0;
    default:
        return NAIVE_STATUS(HX_INVALID);
    }
}
