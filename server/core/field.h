/* The map as one walker finds it: the single place that says what entering a cell costs and does.
 *
 * Terrain comes from the battle's shared ground. Edits, units and zones of control are painted over
 * it in the scratch, and only near the walker if it cannot go far. A scratch holds one field at a
 * time. */
#ifndef HX_FIELD_H
#define HX_FIELD_H

#include "battle.h"
#include "scratch.h"

typedef enum {
    UNITS_IGNORED,
    UNITS_SOLID, /* allies too */
    UNITS_RULED, /* allies can be crossed if the rules say so */
} hx_presence;

#define FIELD_WHOLE (4 * HX_MAX_SIDE) /* as a radius */

typedef struct {
    const hx_battle *battle;
    const hx_map *map;
    hx_scratch *scratch;
    const uint16_t *kinds, *entries;
    uint16_t *paint; /* a cell's whole entry, or 0 */
    uint16_t *stamps;
    int32_t walker; /* or HX_NO_UNIT */
    bool crossing;  /* whether the walker may cross allies */
    bool zones;     /* whether zones of control stop the walker */
} hx_field;

/* Opens a field that is right within `radius` of the walker. `absent` is a unit to leave out, or
 * HX_NO_UNIT. The walker's own cell counts as free. */
bool hx_field_open(hx_field *field, const hx_battle *battle, hx_scratch *scratch, int32_t walker,
                   hx_presence presence, int32_t radius, int32_t absent);
/* Opens a field with no walker and no units, for sight. */
bool hx_field_open_bare(hx_field *field, const hx_battle *battle, hx_scratch *scratch,
                        hx_cell centre, int32_t radius);
/* Puts a unit, with its zone, on a cell. */
void hx_field_place(const hx_field *field, int32_t unit, hx_cell cell);

static inline uint32_t field_entry(const hx_field *field, hx_cell cell)
{
    uint32_t painted = field->paint[cell];
    uint32_t plain = field->entries[field->kinds[cell]];
    return painted ? painted : plain;
}

static inline void field_set(const hx_field *field, hx_cell cell, uint32_t entry)
{
    hx_scratch *scratch = field->scratch;
    scratch->painted[scratch->painted_count] = cell;
    scratch->painted_count += !field->paint[cell];
    field->paint[cell] = (uint16_t)entry;
}

/* Whether a walker with `move` points a turn could ever end a turn on a cell of this entry. */
static inline bool entry_is_stop(uint32_t entry, int32_t move)
{
    return (int32_t)(entry & (ENTRY_COST | ENTRY_ALLY)) <= move;
}

#endif
