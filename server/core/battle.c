/* Creating, copying and reading a battle. */
#include "battle.h"

#include "clock.h"
#include "fault.h"
#include "roster.h"

hx_rules hx_rules_default(void)
{
    return (hx_rules){
        .zoc = true, .order = HX_ORDER_WAIT, .gauge = 1000000, .weights = {100, 100, 100, 100}};
}

hx_unit_def hx_unit_default(const hx_rules *rules)
{
    return (hx_unit_def){.move = 2,
                         .zoc = true,
                         .speed = rules->gauge < 100 ? rules->gauge : 100,
                         .hp = 10,
                         .power = 1,
                         .reach_min = 1,
                         .reach_max = 1};
}

void hx_battle_set_winner(hx_battle *battle, const char *team)
{
    char *space = battle->winner;
    battle->progress.winner = hx_text_pack(&space, team);
}

hx_status hx_battle_change_ground(hx_battle *battle, const hx_terrain_change *changes,
                                  int32_t count, hx_fault *fault)
{
    hx_ground *ground = hx_ground_change(battle->map, battle->ground, changes, count);
    if (!ground)
        return fault_of_resources(fault, HX_NO_MEMORY);
    hx_ground_release(battle->ground);
    battle->ground = ground;
    return HX_OK;
}

static hx_status check_def(const hx_map *map, const hx_battle_def *def, hx_fault *fault)
{
    const hx_rules *rules = &def->rules;
    if (def->unit_count > HX_MAX_UNITS)
        return HX_FAIL(fault, HX_OVER_LIMIT, "units",
                       "The battle has %d units, but may have at most %d.", def->unit_count,
                       HX_MAX_UNITS);
    HX_TRY(HX_CHECK(fault, {"order", rules->order, HX_ORDER_WAIT, HX_ORDER_GAUGE},
                    {"gauge", rules->gauge, 1, HX_MAX_AMOUNT},
                    {"weights", rules->weights.idle, 1, HX_MAX_PERCENT},
                    {"weights", rules->weights.move, 1, HX_MAX_PERCENT},
                    {"weights", rules->weights.attack, 1, HX_MAX_PERCENT},
                    {"weights", rules->weights.both, 1, HX_MAX_PERCENT},
                    {"unit_count", def->unit_count, 0, HX_MAX_UNITS},
                    {"change_count", def->change_count, 0, INT32_MAX}));
    if (def->progress && def->unit_count > 0 && !def->unit_progress)
        return HX_FAIL(fault, HX_INVALID, "progress",
                       "To resume a battle, give each unit's progress too.");
    for (int32_t index = 0; index < def->change_count; index++) {
        HX_TRY(hx_map_check_cell(map, "changes", def->changes[index].at, fault));
        HX_TRY(
            HX_CHECK(fault, {"changes", def->changes[index].terrain, 0, map->terrains.count - 1}));
    }
    return HX_OK;
}

static int32_t first_of_another_team(const hx_battle *battle, const char *team)
{
    for (int32_t unit = 0; unit < battle->count; unit++)
        if (strcmp(battle_def(battle, unit)->team, team) != 0)
            return unit;
    return HX_NO_UNIT;
}

static hx_status check_progress(const hx_battle *battle, const hx_progress *progress,
                                hx_fault *fault)
{
    HX_TRY(HX_CHECK(fault, {"time", progress->time, 0, HX_MAX_TIME},
                    {"turn", progress->turn, 0, INT64_MAX / 2},
                    {"active", progress->active, battle->count ? 0 : HX_NO_UNIT, battle->count - 1},
                    {"spent", progress->spent, 0, HX_MAX_MOVE}));
    if (!progress->winner)
        return HX_OK;
    HX_TRY(hx_check_name("winner", progress->winner, fault));
    if (first_of_another_team(battle, progress->winner) != HX_NO_UNIT)
        return HX_FAIL(fault, HX_INVALID, "winner",
                       "\"%s\" cannot be the winner while another team has units.",
                       progress->winner);
    return HX_OK;
}

static hx_status populate(hx_battle *battle, const hx_battle_def *def, hx_fault *fault)
{
    if (def->change_count > 0)
        HX_TRY(hx_battle_change_ground(battle, def->changes, def->change_count, fault));
    if (!hx_roster_reserve(battle, def->unit_count > 0 ? def->unit_count : 1))
        return fault_of_resources(fault, HX_NO_MEMORY);
    for (int32_t unit = 0; unit < def->unit_count; unit++)
        HX_TRY(fault_at(fault, unit, hx_roster_add(battle, &def->units[unit], fault)));

    if (!def->progress) {
        for (int32_t unit = 0; unit < battle->count; unit++)
            hx_clock_join(&battle->rules, &battle->members[unit]);
        hx_clock_begin_turn(battle);
        return HX_OK;
    }
    HX_TRY(check_progress(battle, def->progress, fault));
    battle->progress = *def->progress;
    hx_battle_set_winner(battle, def->progress->winner);
    for (int32_t unit = 0; unit < battle->count; unit++)
        HX_TRY(
            fault_at(fault, unit, hx_clock_resume(battle, unit, &def->unit_progress[unit], fault)));
    return HX_OK;
}

hx_status hx_battle_create(const hx_map *map, const hx_battle_def *def, hx_battle **battle,
                           hx_fault *fault)
{
    *battle = NULL;
    HX_TRY(check_def(map, def, fault));
    hx_battle *made = malloc(sizeof *made);
    if (!made)
        return fault_of_resources(fault, HX_NO_MEMORY);
    *made = (hx_battle){.map = (hx_map *)map, /* only its count of owners changes */
                        .ground = map->ground,
                        .rules = def->rules,
                        .seed = def->seed,
                        .progress.active = HX_NO_UNIT};
    share_take(&made->map->share);
    share_take(&made->ground->share);
    hx_status status = populate(made, def, fault);
    if (status == HX_OK)
        *battle = made;
    else
        hx_battle_free(made);
    return status;
}

hx_battle *hx_battle_copy(const hx_battle *battle)
{
    hx_battle *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *battle;
    if (!hx_roster_detach(copy)) {
        free(copy);
        return NULL;
    }
    share_take(&copy->map->share);
    share_take(&copy->ground->share);
    hx_battle_set_winner(copy, battle->progress.winner);
    return copy;
}

void hx_battle_free(hx_battle *battle)
{
    if (!battle)
        return;
    hx_roster_free(battle);
    hx_ground_release(battle->ground);
    hx_map_release(battle->map);
    free(battle);
}

size_t hx_battle_bytes(const hx_battle *battle)
{
    const hx_map *map = battle->map;
    return sizeof *battle + hx_roster_bytes(battle) + map->bytes +
           hx_ground_bytes(map, map->ground) +
           (battle->ground == map->ground ? 0 : hx_ground_bytes(map, battle->ground));
}

bool hx_battle_is_sound(const hx_battle *battle)
{
    hx_fault fault;
    return hx_roster_is_sound(battle) &&
           check_progress(battle, &battle->progress, &fault) == HX_OK && hx_clock_is_sound(battle);
}

const hx_map *hx_battle_map(const hx_battle *battle)
{
    return battle->map;
}

const hx_rules *hx_battle_rules(const hx_battle *battle)
{
    return &battle->rules;
}

const hx_progress *hx_battle_progress(const hx_battle *battle)
{
    return &battle->progress;
}

uint32_t hx_battle_seed(const hx_battle *battle)
{
    return battle->seed;
}

int32_t hx_battle_terrain(const hx_battle *battle, hx_cell cell)
{
    return ground_kind(battle->ground, cell) - 1;
}

int32_t hx_battle_cost(const hx_battle *battle, hx_cell cell, const char *movement)
{
    int32_t gait = hx_terrains_class(&battle->map->terrains, movement);
    int32_t cost = entry_cost(ground_entry(battle->map, battle->ground, gait, cell));
    return cost == ENTRY_BLOCKED ? HX_NO_ENTRY : cost;
}

bool hx_battle_walkable(const hx_battle *battle, hx_cell cell, const char *movement)
{
    return map_has(battle->map, cell) && hx_battle_cost(battle, cell, movement) != HX_NO_ENTRY &&
           hx_unit_at(battle, cell) == HX_NO_UNIT;
}

hx_cell hx_battle_next_change(const hx_battle *battle, const hx_battle *other, hx_cell after)
{
    return hx_ground_next_difference(battle->map, battle->ground,
                                     other ? other->ground : battle->map->ground, after);
}

int32_t hx_unit_count(const hx_battle *battle)
{
    return battle->count;
}

const hx_unit *hx_unit_get(const hx_battle *battle, int32_t unit)
{
    return &battle->members[unit].unit;
}

int32_t hx_unit_move_left(const hx_battle *battle, int32_t unit)
{
    const hx_progress *progress = &battle->progress;
    int32_t move = battle_def(battle, unit)->move;
    if (unit != progress->active)
        return move;
    return progress->halted || progress->attacked || progress->spent > move
               ? 0
               : move - progress->spent;
}

int64_t hx_unit_wait(const hx_battle *battle, int32_t unit)
{
    return pace_wait(battle->members[unit].unit.progress.left, battle->members[unit].rate);
}
