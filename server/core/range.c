#include "range.h"

bool hx_flood_begin(hx_flood *flood, const hx_field *field, hx_buffer *buffer, hx_cell origin)
{
    *flood = (hx_flood){buffer, scratch_reserve(field->scratch, buffer, sizeof(hx_reached)), 1};
    if (!flood->cells)
        return false;
    flood->cells[0] = (hx_reached){.cell = origin};
    return true;
}

static uint16_t new_stamp(hx_scratch *scratch)
{
    if (++scratch->stamp == 0) {
        memset(scratch->stamps, 0, scratch->size * sizeof *scratch->stamps);
        scratch->stamp = 1;
    }
    return scratch->stamp;
}

/* Dijkstra's search with a bucket for each cost. A cell costs the same from every side, so the
 * first time it is seen is the cheapest and no entry is ever revised. */
bool hx_flood_spread(hx_flood *flood, const hx_field *field, const uint32_t *sources,
                     uint32_t source_count, int32_t points, uint32_t need)
{
    enum { END = UINT32_MAX };
    hx_scratch *scratch = field->scratch;
    size_t most = source_count * area_size(points);
    size_t room = flood->count + (most < field->map->size ? most : field->map->size) + 1;
    hx_reached *cells = scratch_reserve(scratch, flood->buffer, room * sizeof *cells);
    uint32_t *links = SCRATCH_RESERVE(scratch, links, uint32_t, room);
    if (!cells || !links)
        return false;
    flood->cells = cells;

    const hx_field view = *field; /* a copy that the compiler can keep in registers */
    const int32_t *step = field->map->step;
    uint16_t *stamps = scratch->stamps;
    uint16_t stamp = new_stamp(scratch);
    uint32_t *buckets = scratch->range_buckets;
    memset(buckets, 0xFF, (size_t)(points + 1) * sizeof *buckets);
    for (const uint32_t *source = sources; source < sources + source_count; source++) {
        stamps[cells[*source].cell] = stamp;
        links[*source] = buckets[0];
        buckets[0] = *source;
    }

    uint32_t count = flood->count;
    int64_t allowed = count + scratch->budget;
    for (int32_t cost = 0; cost < points && count <= allowed; cost++)
        for (uint32_t from = buckets[cost]; from != END; from = links[from]) {
            hx_cell here = cells[from].cell;
            uint32_t unseen = 0;
#pragma GCC unroll 6
            for (int direction = 0; direction < HX_DIRECTIONS; direction++)
                unseen |= (uint32_t)(stamps[here + step[direction]] != stamp) << direction;
            for (; unseen; unseen &= unseen - 1) {
                hx_cell cell = here + step[__builtin_ctz(unseen)];
                uint32_t entry = field_entry(&view, cell);
                int32_t total = cost + entry_cost(entry);
                bool enters = (total <= points) & ((entry & need) == need);
                /* Whether a cell is entered is hard to predict, so nothing branches on it. The
                 * last bucket takes every cell that the walk does not go on from. */
                int32_t bucket = (enters & !(entry & ENTRY_ZONE)) ? total : points;
                stamps[cell] = stamp;
                cells[count] = (hx_reached){cell, from, (uint16_t)total, entry & ENTRY_ZONE,
                                            entry & ENTRY_ALLY};
                links[count] = buckets[bucket];
                buckets[bucket] = count;
                count += enters;
            }
        }
    uint32_t added = count - flood->count;
    flood->count = count;
    return scratch_spend(scratch, 1 + added + points / 16);
}

static const uint32_t first_entry = 0;

bool hx_flood_range(hx_flood *flood, const hx_field *field, hx_cell origin, int32_t points)
{
    return hx_flood_begin(flood, field, &field->scratch->range, origin) &&
           hx_flood_spread(flood, field, &first_entry, 1, points, 0);
}

bool hx_flood_crossing(hx_flood *flood, const hx_field *field, hx_cell origin, int32_t points)
{
    if (!hx_flood_begin(flood, field, &field->scratch->crossing, origin))
        return false;
    uint32_t around = 0;
    if (field->crossable)
        for (int direction = 0; direction < HX_DIRECTIONS; direction++)
            around |= field->paint[origin + field->map->step[direction]];
    return !(around & ENTRY_ALLY) ||
           hx_flood_spread(flood, field, &first_entry, 1, points, ENTRY_ALLY);
}

bool hx_flood_unit(hx_flood *flood, hx_field *field, const hx_battle *battle, hx_scratch *scratch,
                   int32_t unit, int32_t margin)
{
    int32_t points = hx_unit_move_left(battle, unit);
    return hx_field_open(field, battle, scratch, unit, UNITS_RULED, points + margin, HX_NO_UNIT) &&
           hx_flood_range(flood, field, battle_def(battle, unit)->at, points);
}

bool hx_flood_trace(const hx_flood *flood, hx_scratch *scratch, uint32_t entry, int32_t *length)
{
    for (uint32_t back = entry; back != 0; back = flood->cells[back].from)
        ++*length;
    hx_cell *route = SCRATCH_RESERVE(scratch, route, hx_cell, *length);
    if (!route)
        return false;
    for (route += *length; entry != 0; entry = flood->cells[entry].from)
        *--route = flood->cells[entry].cell;
    return true;
}

hx_status hx_query_range(const hx_battle *battle, hx_scratch *scratch, int32_t unit,
                         hx_range *range)
{
    hx_field field;
    hx_flood flood;
    scratch_begin(scratch);
    if (!hx_flood_unit(&flood, &field, battle, scratch, unit, 0))
        return scratch->status;
    *range = (hx_range){flood.cells, (int32_t)flood.count};
    return HX_OK;
}
