/* A map's terrain types, and what each costs each movement class. */
#ifndef HX_TERRAIN_H
#define HX_TERRAIN_H

#include "hexturn.h"

/* A cell holds a kind: its terrain's index plus one, or this where there is no cell. */
#define KIND_NONE 0

/* An entry says what a cell is to a walker. Terrain gives the cost and ENTRY_OPAQUE, and a field
 * (field.h) paints the rest. */
enum {
    ENTRY_COST = 0x7FF,
    ENTRY_BLOCKED = ENTRY_COST, /* a cost that nobody can pay */
    ENTRY_OPAQUE = 0x800,
    ENTRY_ZONE = 0x1000, /* entering ends the walk */
    ENTRY_ALLY = 0x2000, /* may be crossed but not stopped on */
    ENTRY_BESIDE_ALLY = 0x4000,
    ENTRY_GOAL = 0x8000,
};

static inline int32_t entry_cost(uint32_t entry)
{
    return (int32_t)(entry & ENTRY_COST);
}

typedef struct {
    hx_terrain *types; /* owns the one block that holds all of this */
    int32_t count;
    const hx_terrain **by_key;
    const char **classes; /* class 0 stands for every class that no terrain names */
    int32_t class_count;
    uint16_t *entries; /* by class, then kind */
    size_t bytes;
} hx_terrains;

/* Checks and copies the types. Call hx_terrains_free after a failure too. */
hx_status hx_terrains_init(hx_terrains *terrains, const hx_terrain *types, int32_t count,
                           hx_fault *fault);
void hx_terrains_free(hx_terrains *terrains);
int32_t hx_terrains_find(const hx_terrains *terrains, const char *key); /* or -1 */
int32_t hx_terrains_class(const hx_terrains *terrains, const char *movement);

/* A class's entries, by kind. */
static inline const uint16_t *terrains_entries(const hx_terrains *terrains, int32_t gait)
{
    return terrains->entries + (size_t)gait * (size_t)(terrains->count + 1);
}

/* Copies text, if there is any, to the front of `*space` and moves that on. */
const char *hx_text_pack(char **space, const char *text);
size_t hx_text_size(const char *text); /* what that takes */

#endif
