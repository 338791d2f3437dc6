/* A battle's state. */
#ifndef HX_BATTLE_H
#define HX_BATTLE_H

#include "ground.h"

/* A unit's text, shared by every copy of the battle. */
typedef struct {
    hx_share share;
    uint32_t bytes, data_bytes;
    char text[];
} hx_papers;

/* A unit, with what is worked out from it. */
typedef struct {
    hx_unit unit;
    hx_papers *papers;
    int64_t cycle; /* see clock.h */
    int32_t rate;
    int32_t gait; /* its movement class, as the map numbers them */
    int64_t team; /* the same for all units of a team */
} hx_member;

struct hx_battle {
    hx_map *map;
    hx_ground *ground;
    hx_rules rules;
    uint32_t seed;
    hx_progress progress;
    char winner[HX_MAX_NAME + 1];

    /* The roster (roster.h). `members` owns the block that holds all three arrays. */
    int32_t count, capacity;
    hx_member *members; /* in the order they joined */
    uint64_t *by_cell;  /* sorted keys: cell, unit */
    uint16_t *by_id;    /* units in the order of their ids */
    int64_t teams_seen;
    size_t papers_bytes, data_bytes;
};

static inline const hx_unit_def *battle_def(const hx_battle *battle, int32_t unit)
{
    return &battle->members[unit].unit.def;
}

static inline bool battle_hostile(const hx_battle *battle, int32_t a, int32_t b)
{
    return battle->members[a].team != battle->members[b].team;
}

static inline bool battle_has_attacked(const hx_battle *battle, int32_t unit)
{
    return unit == battle->progress.active && battle->progress.attacked;
}

void hx_battle_set_winner(hx_battle *battle, const char *team); /* takes NULL */

/* Sets cells' terrain. The cells and terrains must be the map's. */
hx_status hx_battle_change_ground(hx_battle *battle, const hx_terrain_change *changes,
                                  int32_t count, hx_fault *fault);

#endif
