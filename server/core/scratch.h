/* A thread's working memory and work budget.
 *
 * Running out of either sets `status`, so the code that searches returns plain booleans and the
 * query reads the cause at its end. */
#ifndef HX_SCRATCH_H
#define HX_SCRATCH_H

#include "map.h"

typedef struct {
    void *items;
    size_t bytes;
} hx_buffer;

enum { SEARCH_BUCKETS = 4096 }; /* more than a step can raise a search's estimate by */

struct hx_scratch {
    hx_status status;
    int64_t budget;

    /* Arrays by cell, in one block. None is ever cleared whole for a query, so a query's cost does
     * not depend on the size of the map. */
    uint32_t size;
    uint32_t *labels; /* search.h */
    uint32_t labelled;
    hx_cell *painted; /* field.h: the cells that have paint */
    uint32_t painted_count;
    uint32_t *notes; /* see hx_scratch_new_notes */
    uint32_t notes_used;
    uint16_t *paint;
    uint16_t *stamps; /* range.c: `stamp` marks the cells that the current flood has seen */
    uint16_t stamp;

    uint32_t range_buckets[HX_MAX_MOVE + 2];
    uint32_t search_buckets[SEARCH_BUCKETS];
    uint64_t search_filled[SEARCH_BUCKETS / 64];

    union {
        struct {
            hx_buffer range, crossing, links; /* floods */
            hx_buffer queue, heap, goals;     /* searches */
            hx_buffer area;                   /* the cells around one */
            hx_buffer picks, work, route;     /* a query's own lists */
            hx_buffer answer;
        };
        hx_buffer buffers[11];
    };
};

/* Starts a query. */
static inline void scratch_begin(hx_scratch *scratch)
{
    scratch->status = HX_OK;
}

static inline bool scratch_spend(hx_scratch *scratch, int64_t cells)
{
    scratch->budget -= cells;
    if (scratch->budget >= 0)
        return true;
    scratch->status = HX_TOO_MUCH_WORK;
    return false;
}

/* Makes the arrays by cell large enough for a map. */
bool hx_scratch_fit(hx_scratch *scratch, const hx_map *map);

void *hx_scratch_grow(hx_scratch *scratch, hx_buffer *buffer, size_t bytes);

/* Room for at least `bytes`, keeping what was there; or NULL. It may move the buffer. */
static inline void *scratch_reserve(hx_scratch *scratch, hx_buffer *buffer, size_t bytes)
{
    return bytes < buffer->bytes ? buffer->items : hx_scratch_grow(scratch, buffer, bytes);
}

#define SCRATCH_RESERVE(scratch, buffer, type, count)                                              \
    ((type *)scratch_reserve(scratch, &(scratch)->buffer, (size_t)(count) * sizeof(type)))

/* Forgets all notes, and returns a base: noting n on a cell stores base + n, for n below `span`,
 * and a cell whose note is less than the base has none. */
uint32_t hx_scratch_new_notes(hx_scratch *scratch, uint32_t span);

#endif
