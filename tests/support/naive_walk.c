#include "support/naive.h"
#include "support/scene.h"

#include <stdlib.h>

naive_ground naive_ground_of(const naive_world *world, int32_t unit, naive_manner manner)
{
    const hx_unit_def *walker = &world->units[unit].def;
    size_t tiles = (size_t)world->tile_count;
    naive_ground ground = {world,
                           walker->move,
                           walker->movement,
                           zeroed(tiles, sizeof(int32_t)),
                           zeroed(tiles, sizeof(bool)),
                           zeroed(tiles, sizeof(bool)),
                           zeroed(tiles, sizeof(naive_range))};
    for (int32_t tile = 0; tile < world->tile_count; tile++)
        ground.cost[tile] = naive_cost(world, tile, walker->movement);
    if (manner == NAIVE_UNITS_IGNORED)
        return ground;

    for (int32_t other = 0; other < world->unit_count; other++) {
        if (!world->rules.zoc || walker->ignores_zoc || !world->units[other].def.zoc ||
            !naive_hostile(world, unit, other))
            continue;
        const naive_tile *tile = &world->tiles[naive_tile_of(world, other)];
        for (int direction = 0; direction < HX_DIRECTIONS; direction++)
            if (tile->neighbours[direction] != NAIVE_NONE)
                ground.zone[tile->neighbours[direction]] = true;
    }
    for (int32_t other = 0; other < world->unit_count; other++) {
        if (other == unit)
            continue;
        int32_t tile = naive_tile_of(world, other);
        ground.taken[tile] = true;
        if (!world->rules.pass_allies || manner == NAIVE_ALLIES_SOLID ||
            naive_hostile(world, unit, other) || ground.zone[tile])
            ground.cost[tile] = HX_NO_ENTRY;
    }
    return ground;
}

void naive_ground_free(naive_ground *ground)
{
    for (int32_t tile = 0; tile < ground->world->tile_count; tile++)
        naive_range_free(&ground->ranges[tile]);
    free(ground->cost);
    free(ground->zone);
    free(ground->taken);
    free(ground->ranges);
}

/* Tries every step from every cell found so far, until no cost falls. */
naive_range naive_range_from(const naive_ground *ground, int32_t tile, int32_t points)
{
    const naive_world *world = ground->world;
    int64_t room = 1 + 3 * (int64_t)points * (points + 1);
    room = room < world->tile_count ? room : world->tile_count;
    naive_range range = {zeroed((size_t)room, sizeof(int32_t)),
                         zeroed((size_t)room, sizeof(int32_t)), 1};
    int32_t *place = zeroed((size_t)world->tile_count, sizeof *place); /* 0: not found yet */
    range.tiles[0] = tile;
    for (bool fell = true; fell;) {
        fell = false;
        for (int32_t i = 0; i < range.count; i++) {
            if (i > 0 && ground->zone[range.tiles[i]])
                continue;
            for (int direction = 0; direction < HX_DIRECTIONS; direction++) {
                int32_t next = world->tiles[range.tiles[i]].neighbours[direction];
                if (next == NAIVE_NONE || next == tile || ground->cost[next] == HX_NO_ENTRY)
                    continue;
                int32_t cost = range.costs[i] + ground->cost[next];
                if (cost > points || (place[next] && range.costs[place[next]] <= cost))
                    continue;
                if (place[next])
                    fell = true;
                else
                    place[next] = range.count++;
                range.tiles[place[next]] = next;
                range.costs[place[next]] = cost;
            }
        }
    }
    free(place);
    return range;
}

void naive_range_free(naive_range *range)
{
    free(range->tiles);
    free(range->costs);
}

const naive_range *naive_whole_turn(naive_ground *ground, int32_t tile)
{
    if (ground->ranges[tile].count == 0)
        ground->ranges[tile] = naive_range_from(ground, tile, ground->move);
    return &ground->ranges[tile];
}

int32_t *naive_turns_from(naive_ground *ground, int32_t tile, int32_t most)
{
    int32_t tile_count = ground->world->tile_count;
    int32_t *turns = zeroed((size_t)tile_count, sizeof *turns);
    int32_t *queue = zeroed((size_t)tile_count, sizeof *queue);
    int32_t queued = 0;
    for (int32_t other = 0; other < tile_count; other++)
        turns[other] = NAIVE_NONE;
    turns[tile] = 0;
    queue[queued++] = tile;
    for (int32_t head = 0; head < queued && turns[queue[head]] < most; head++) {
        const naive_range *range = naive_whole_turn(ground, queue[head]);
        for (int32_t i = 0; i < range->count; i++) {
            int32_t next = range->tiles[i];
            if (turns[next] == NAIVE_NONE && !ground->taken[next]) {
                turns[next] = turns[queue[head]] + 1;
                queue[queued++] = next;
            }
        }
    }
    free(queue);
    return turns;
}

/* Why the tile cannot be entered, or stopped on if it is the last. */
static unsigned obstacles(const naive_ground *ground, int32_t tile, bool last)
{
    if (ground->cost[tile] != HX_NO_ENTRY)
        return last && ground->taken[tile] ? NAIVE_STATUS(HX_OCCUPIED) : 0;
    unsigned refusals = ground->taken[tile] ? NAIVE_STATUS(HX_OCCUPIED) : 0;
    if (naive_cost(ground->world, tile, ground->movement) == HX_NO_ENTRY)
        refusals |= NAIVE_STATUS(HX_IMPASSABLE);
    return refusals;
}

unsigned naive_check_walk(const naive_ground *ground, int32_t from, int32_t points,
                          const hx_cell *cells, int32_t count, int32_t *cost)
{
    const naive_world *world = ground->world;
    unsigned refusals = 0;
    *cost = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t tile = hx_cell_tile(world->map, cells[i]);
        if (naive_distance(world, from, tile) != 1)
            refusals |= NAIVE_STATUS(HX_NOT_ADJACENT);
        refusals |= obstacles(ground, tile, i == count - 1);
        *cost += ground->cost[tile];
        if (*cost > points || (i > 0 && ground->zone[from]))
            refusals |= NAIVE_STATUS(HX_OUT_OF_RANGE);
        from = tile;
    }
    return refusals;
}

unsigned naive_route(const naive_ground *ground, int32_t from, int32_t points, const hx_cell *stops,
                     int32_t count, int32_t *cost, int32_t *stop)
{
    *cost = 0;
    for (*stop = 0; *stop < count; ++*stop) {
        int32_t to = hx_cell_tile(ground->world->map, stops[*stop]);
        unsigned refusals = obstacles(ground, to, *stop == count - 1);
        /* A zone over an ally on the way can also be said to put it out of range. */
        if (refusals && *stop < count - 1 && ground->zone[to] && ground->world->rules.pass_allies)
            refusals |= NAIVE_STATUS(HX_OUT_OF_RANGE);
        if (refusals)
            return refusals;
        bool halted = *cost > 0 && ground->zone[from];
        naive_range range = naive_range_from(ground, from, halted ? 0 : points - *cost);
        int32_t price = NAIVE_NONE;
        for (int32_t i = 0; i < range.count; i++)
            if (range.tiles[i] == to)
                price = range.costs[i];
        naive_range_free(&range);
        if (price == NAIVE_NONE)
            return NAIVE_STATUS(HX_OUT_OF_RANGE);
        *cost += price;
        from = to;
    }
    return 0;
}
