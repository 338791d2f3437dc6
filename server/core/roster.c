#include "roster.h"

#include "fault.h"

#define BYTES_A_UNIT (sizeof(hx_member) + sizeof(uint64_t) + sizeof(uint16_t))

/* Copies the arrays to a new block, and leaves the old one to the caller. */
static bool rehouse(hx_battle *battle, int32_t capacity)
{
    hx_member *members = malloc((size_t)capacity * BYTES_A_UNIT);
    if (!members)
        return false;
    uint64_t *by_cell = (uint64_t *)(members + capacity);
    uint16_t *by_id = (uint16_t *)(by_cell + capacity);
    size_t count = (size_t)battle->count;
    if (count > 0) {
        memcpy(members, battle->members, count * sizeof *members);
        memcpy(by_cell, battle->by_cell, count * sizeof *by_cell);
        memcpy(by_id, battle->by_id, count * sizeof *by_id);
    }
    battle->members = members;
    battle->by_cell = by_cell;
    battle->by_id = by_id;
    battle->capacity = capacity;
    return true;
}

bool hx_roster_reserve(hx_battle *battle, int32_t capacity)
{
    if (capacity <= battle->capacity)
        return true;
    hx_member *old = battle->members;
    if (!rehouse(battle, capacity))
        return false;
    free(old);
    return true;
}

bool hx_roster_detach(hx_battle *copy)
{
    if (!rehouse(copy, copy->count > 0 ? copy->count : 1)) {
        copy->members = NULL;
        copy->count = 0;
        return false;
    }
    for (int32_t unit = 0; unit < copy->count; unit++)
        share_take(&copy->members[unit].papers->share);
    return true;
}

static void drop_papers(hx_battle *battle, hx_papers *papers)
{
    battle->papers_bytes -= papers->bytes;
    battle->data_bytes -= papers->data_bytes;
    if (share_drop(&papers->share))
        free(papers);
}

void hx_roster_free(hx_battle *battle)
{
    for (int32_t unit = 0; unit < battle->count; unit++)
        drop_papers(battle, battle->members[unit].papers);
    free(battle->members);
}

size_t hx_roster_bytes(const hx_battle *battle)
{
    return (size_t)battle->capacity * BYTES_A_UNIT + battle->papers_bytes;
}

/* The place in `by_id` of the first id that is not before this one. */
static int32_t seek_id(const hx_battle *battle, const char *id)
{
    int32_t low = 0;
    for (int32_t high = battle->count; low < high;) {
        int32_t middle = (low + high) / 2;
        if (strcmp(battle_def(battle, battle->by_id[middle])->id, id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int32_t hx_unit_find(const hx_battle *battle, const char *id)
{
    int32_t place = seek_id(battle, id);
    if (place == battle->count || strcmp(battle_def(battle, battle->by_id[place])->id, id) != 0)
        return HX_NO_UNIT;
    return battle->by_id[place];
}

int32_t hx_unit_at(const hx_battle *battle, hx_cell cell)
{
    return sorted_find(battle->by_cell, battle->count, cell);
}

hx_status hx_roster_require(const hx_battle *battle, const char *field, const char *id,
                            int32_t *unit, hx_fault *fault)
{
    HX_TRY(hx_check_name(field, id, fault));
    *unit = hx_unit_find(battle, id);
    if (*unit == HX_NO_UNIT)
        return HX_FAIL(fault, HX_UNKNOWN_UNIT, field,
                       "There is no unit \"%s\" in this battle; its state lists the units.", id);
    return HX_OK;
}

hx_status hx_roster_require_hostile(const hx_battle *battle, int32_t attacker, const char *id,
                                    int32_t *target, hx_fault *fault)
{
    HX_TRY(hx_roster_require(battle, "target", id, target, fault));
    if (*target == attacker)
        return HX_FAIL(fault, HX_NOT_HOSTILE, "target",
                       "\"%s\" cannot be its own target; choose a unit of another team.", id);
    if (!battle_hostile(battle, attacker, *target))
        return HX_FAIL(fault, HX_NOT_HOSTILE, "target",
                       "\"%s\" is on the same team as \"%s\"; choose a unit of another team.", id,
                       battle_def(battle, attacker)->id);
    return HX_OK;
}

hx_status hx_roster_check_room(const hx_battle *battle, const hx_unit_def *def, int32_t self,
                               const char *field, hx_cell cell, hx_fault *fault)
{
    const hx_map *map = battle->map;
    int32_t there = hx_unit_at(battle, cell);
    if (there != HX_NO_UNIT && there != self)
        return HX_FAIL(fault, HX_OCCUPIED, field, "\"%s\" is on %d,%d; choose a free cell.",
                       battle_def(battle, there)->id, CELL_ARGUMENTS(map, cell));
    if (hx_battle_cost(battle, cell, def->movement) == HX_NO_ENTRY)
        return HX_FAIL(fault, HX_IMPASSABLE, field,
                       "%d,%d is terrain \"%s\", which \"%s\" cannot enter; choose another cell.",
                       CELL_ARGUMENTS(map, cell),
                       map->terrains.types[hx_battle_terrain(battle, cell)].key, def->id);
    return HX_OK;
}

static hx_status check_data(const hx_battle *battle, const hx_unit_def *def, int32_t self,
                            hx_fault *fault)
{
    size_t bytes = def->data ? strlen(def->data) : 0;
    if (bytes > HX_MAX_UNIT_DATA)
        return HX_FAIL(fault, HX_OVER_LIMIT, "data",
                       "\"data\" takes %zu bytes, but a unit may hold at most %d.", bytes,
                       HX_MAX_UNIT_DATA);
    size_t replaced = self == HX_NO_UNIT ? 0 : battle->members[self].papers->data_bytes;
    if (battle->data_bytes - replaced + bytes > HX_MAX_BATTLE_DATA)
        return HX_FAIL(fault, HX_OVER_LIMIT, "data",
                       "A battle's units may hold at most %d bytes of \"data\" in all.",
                       HX_MAX_BATTLE_DATA);
    return HX_OK;
}

static hx_status check_unit(const hx_battle *battle, const hx_unit_def *def, int32_t self,
                            hx_fault *fault)
{
    const hx_rules *rules = &battle->rules;
    HX_TRY(hx_check_name("team", def->team, fault));
    if (def->movement)
        HX_TRY(hx_check_name("movement", def->movement, fault));
    if (def->speed > rules->gauge || def->charge > rules->gauge) {
        const char *field = def->speed > rules->gauge ? "speed" : "charge";
        return HX_FAIL(fault, HX_INVALID, field,
                       "\"%s\" may be at most the battle's gauge, %d; lower it, or use a larger "
                       "gauge.",
                       field, rules->gauge);
    }
    if (def->base_wait != 0 && rules->order != HX_ORDER_WAIT)
        return HX_FAIL(fault, HX_INVALID, "base_wait",
                       "\"base_wait\" needs the \"wait\" order method; give \"speed\" instead.");
    if (def->reach_min > def->reach_max)
        return HX_FAIL(fault, HX_INVALID, "reach",
                       "\"reach\" is [%d, %d], but the least distance must come first.",
                       def->reach_min, def->reach_max);
    HX_TRY(HX_CHECK(
        fault, {"move", def->move, 0, HX_MAX_MOVE}, {"speed", def->speed, 1, rules->gauge},
        {"base_wait", def->base_wait, 0, HX_MAX_AMOUNT}, {"charge", def->charge, 0, rules->gauge},
        {"hp", def->hp, 1, HX_MAX_AMOUNT}, {"power", def->power, 0, HX_MAX_AMOUNT},
        {"reach", def->reach_min, 1, HX_MAX_REACH}, {"reach", def->reach_max, 1, HX_MAX_REACH}));
    HX_TRY(check_data(battle, def, self, fault));
    HX_TRY(hx_map_check_cell(battle->map, "at", def->at, fault));
    return hx_roster_check_room(battle, def, self, "at", def->at, fault);
}

static int64_t team_number(hx_battle *battle, const char *team)
{
    for (int32_t unit = battle->count - 1; unit >= 0; unit--)
        if (strcmp(battle_def(battle, unit)->team, team) == 0)
            return battle->members[unit].team;
    return battle->teams_seen++;
}

/* Checks `def` and makes `member`, which is not in the roster yet, that unit. */
static hx_status enrol(hx_battle *battle, hx_member *member, const hx_unit_def *def, int32_t self,
                       hx_fault *fault)
{
    HX_TRY(check_unit(battle, def, self, fault));
    size_t bytes = sizeof(hx_papers) + hx_text_size(def->id) + hx_text_size(def->team) +
                   hx_text_size(def->movement) + hx_text_size(def->data);
    hx_papers *papers = malloc(bytes);
    if (!papers)
        return fault_of_resources(fault, HX_NO_MEMORY);
    atomic_init(&papers->share, 0);
    papers->bytes = (uint32_t)bytes;
    papers->data_bytes = def->data ? (uint32_t)strlen(def->data) : 0;
    battle->papers_bytes += papers->bytes;
    battle->data_bytes += papers->data_bytes;

    char *text = papers->text;
    member->unit.def = *def;
    member->unit.def.id = hx_text_pack(&text, def->id);
    member->unit.def.team = hx_text_pack(&text, def->team);
    member->unit.def.movement = hx_text_pack(&text, def->movement);
    member->unit.def.data = hx_text_pack(&text, def->data);
    member->papers = papers;
    member->gait = hx_terrains_class(&battle->map->terrains, def->movement);
    member->team = team_number(battle, def->team);
    return HX_OK;
}

hx_status hx_roster_add(hx_battle *battle, const hx_unit_def *def, hx_fault *fault)
{
    HX_TRY(hx_check_name("id", def->id, fault));
    if (hx_unit_find(battle, def->id) != HX_NO_UNIT)
        return HX_FAIL(fault, HX_DUPLICATE, "id",
                       "There is already a unit \"%s\"; give each unit its own id.", def->id);
    if (battle->count == HX_MAX_UNITS)
        return HX_FAIL(fault, HX_OVER_LIMIT, NULL, "A battle may have at most %d units.",
                       HX_MAX_UNITS);
    if (battle->count == battle->capacity &&
        !hx_roster_reserve(battle, battle->count + battle->count / 8 + 1))
        return fault_of_resources(fault, HX_NO_MEMORY);
    hx_member member = {0};
    HX_TRY(enrol(battle, &member, def, HX_NO_UNIT, fault));

    int32_t unit = battle->count;
    uint16_t *place = battle->by_id + seek_id(battle, def->id);
    memmove(place + 1, place, (size_t)(battle->by_id + unit - place) * sizeof *place);
    *place = (uint16_t)unit;
    battle->members[unit] = member;
    battle->count = sorted_put(battle->by_cell, unit, key_make(def->at, (uint32_t)unit));
    return HX_OK;
}

hx_status hx_roster_update(hx_battle *battle, int32_t unit, const hx_unit_def *def, hx_fault *fault)
{
    hx_member member = battle->members[unit];
    hx_unit_def named = *def;
    named.id = member.unit.def.id;
    HX_TRY(enrol(battle, &member, &named, unit, fault));
    hx_roster_move(battle, unit, named.at);
    drop_papers(battle, battle->members[unit].papers);
    battle->members[unit] = member;
    return HX_OK;
}

void hx_roster_move(hx_battle *battle, int32_t unit, hx_cell to)
{
    hx_cell *at = &battle->members[unit].unit.def.at;
    sorted_remove(battle->by_cell, battle->count, *at);
    sorted_put(battle->by_cell, battle->count - 1, key_make(to, (uint32_t)unit));
    *at = to;
}

void hx_roster_remove(hx_battle *battle, int32_t unit)
{
    hx_member *member = &battle->members[unit];
    uint16_t *place = battle->by_id + seek_id(battle, member->unit.def.id);
    sorted_remove(battle->by_cell, battle->count, member->unit.def.at);
    drop_papers(battle, member->papers);
    int32_t count = --battle->count;
    memmove(place, place + 1, (size_t)(battle->by_id + count - place) * sizeof *place);
    memmove(member, member + 1, (size_t)(count - unit) * sizeof *member);
    for (int32_t index = 0; index < count; index++) {
        battle->by_id[index] -= battle->by_id[index] > unit;
        battle->by_cell[index] -= key_payload(battle->by_cell[index]) > (uint32_t)unit;
    }
}

bool hx_roster_is_sound(const hx_battle *battle)
{
    size_t data_bytes = 0;
    for (int32_t unit = 0; unit < battle->count; unit++) {
        const hx_member *member = &battle->members[unit];
        const hx_unit_def *def = &member->unit.def;
        int32_t other = unit / 2;
        hx_fault fault;
        if (check_unit(battle, def, unit, &fault) != HX_OK ||
            hx_unit_find(battle, def->id) != unit || hx_unit_at(battle, def->at) != unit ||
            member->gait != hx_terrains_class(&battle->map->terrains, def->movement) ||
            battle_hostile(battle, unit, other) !=
                (strcmp(def->team, battle_def(battle, other)->team) != 0))
            return false;
        data_bytes += member->papers->data_bytes;
    }
    return data_bytes == battle->data_bytes;
}
