#include "ground.h"

#include "landmarks.h"

static size_t own_bytes(int32_t guides, int32_t edits)
{
    return sizeof(hx_ground) + (size_t)guides * sizeof(hx_guide) + (size_t)edits * sizeof(uint64_t);
}

static size_t sheet_bytes(const hx_map *map)
{
    return sizeof(hx_sheet) + map->size * sizeof(uint16_t);
}

static hx_ground *allocate(const hx_map *map, int32_t edits)
{
    int32_t guides = map->terrains.class_count;
    hx_ground *ground = calloc(1, own_bytes(guides, edits));
    if (ground) {
        ground->guide_count = guides;
        ground->edits = (uint64_t *)(ground->guides + guides);
    }
    return ground;
}

static void admit_cost(hx_guide *guide, int32_t cost)
{
    if (cost < guide->least_cost)
        guide->least_cost = cost;
}

hx_ground *hx_ground_create(const hx_map *map)
{
    hx_ground *ground = allocate(map, 0);
    if (!ground)
        return NULL;
    ground->kinds = map->kinds;
    bool used[HX_MAX_TERRAINS + 1] = {false};
    for (hx_cell cell = 0; cell < map->size; cell++)
        used[map->kinds[cell]] = true;
    for (int32_t gait = 0; gait < ground->guide_count; gait++) {
        ground->guides[gait].least_cost = HX_MAX_COST;
        for (int32_t kind = 1; kind <= map->terrains.count; kind++)
            if (used[kind])
                admit_cost(&ground->guides[gait],
                           entry_cost(terrains_entries(&map->terrains, gait)[kind]));
    }
    return ground;
}

/* Landmarks bound costs from below, so they stay true for as long as no cell gets cheaper. */
static void inherit_guide(const hx_map *map, hx_ground *ground, const hx_ground *old, int32_t gait,
                          const hx_terrain_change *changes, int32_t count)
{
    hx_guide *guide = &ground->guides[gait];
    guide->least_cost = old->guides[gait].least_cost;
    bool cheaper = false;
    for (const hx_terrain_change *change = changes; change < changes + count; change++) {
        int32_t cost = entry_cost(terrains_entries(&map->terrains, gait)[change->terrain + 1]);
        cheaper |= cost < entry_cost(ground_entry(map, old, gait, change->at));
        admit_cost(guide, cost);
    }
    if (cheaper)
        return;
    hx_landmarks *landmarks = old->guides[gait].landmarks;
    if (landmarks)
        share_take(&landmarks->share);
    atomic_init(&guide->landmarks, landmarks);
    atomic_init(&guide->detours, old->guides[gait].detours);
}

static bool fold(const hx_map *map, hx_ground *ground, const hx_ground *old,
                 const hx_terrain_change *changes, int32_t count)
{
    ground->sheet = malloc(sheet_bytes(map));
    if (!ground->sheet)
        return false;
    atomic_init(&ground->sheet->share, 0);
    uint16_t *kinds = memcpy(ground->sheet->kinds, old->kinds, map->size * sizeof *kinds);
    for (int32_t index = 0; index < old->edit_count; index++)
        kinds[key_rank(old->edits[index])] = (uint16_t)key_payload(old->edits[index]);
    for (int32_t index = 0; index < count; index++)
        kinds[changes[index].at] = (uint16_t)(changes[index].terrain + 1);
    ground->kinds = kinds;
    return true;
}

static void overlay(hx_ground *ground, const hx_ground *old, const hx_terrain_change *changes,
                    int32_t count)
{
    ground->kinds = old->kinds;
    ground->sheet = old->sheet;
    if (ground->sheet)
        share_take(&ground->sheet->share);
    ground->edit_count = old->edit_count;
    memcpy(ground->edits, old->edits, (size_t)old->edit_count * sizeof *old->edits);
    for (int32_t index = 0; index < count; index++)
        ground->edit_count =
            sorted_put(ground->edits, ground->edit_count,
                       key_make(changes[index].at, (uint32_t)changes[index].terrain + 1));
}

hx_ground *hx_ground_change(const hx_map *map, const hx_ground *old,
                            const hx_terrain_change *changes, int32_t count)
{
    /* Queries pay for each edit and a fold pays for the whole map; a list of about the map's
     * square root balances the two. */
    int64_t edits = (int64_t)old->edit_count + count;
    bool folds = edits * edits > map->size / 16;
    hx_ground *ground = allocate(map, folds ? 0 : (int32_t)edits);
    if (!ground)
        return NULL;
    if (!folds) {
        overlay(ground, old, changes, count);
    } else if (!fold(map, ground, old, changes, count)) {
        free(ground);
        return NULL;
    }
    for (int32_t gait = 0; gait < ground->guide_count; gait++)
        inherit_guide(map, ground, old, gait, changes, count);
    return ground;
}

void hx_ground_release(hx_ground *ground)
{
    if (!ground || !share_drop(&ground->share))
        return;
    for (int32_t gait = 0; gait < ground->guide_count; gait++) {
        hx_landmarks *landmarks = ground->guides[gait].landmarks;
        if (landmarks && share_drop(&landmarks->share))
            free(landmarks);
    }
    if (ground->sheet && share_drop(&ground->sheet->share))
        free(ground->sheet);
    free(ground);
}

size_t hx_ground_bytes(const hx_map *map, const hx_ground *ground)
{
    size_t bytes = own_bytes(ground->guide_count, ground->edit_count);
    if (ground->sheet)
        bytes += sheet_bytes(map);
    for (int32_t gait = 0; gait < ground->guide_count; gait++) {
        const hx_landmarks *landmarks = ground->guides[gait].landmarks;
        if (landmarks &&
            (ground == map->ground || landmarks != map->ground->guides[gait].landmarks))
            bytes += landmarks_bytes(map);
    }
    return bytes;
}

static hx_cell next_edit(const hx_ground *ground, hx_cell from, hx_cell limit)
{
    int32_t place = sorted_seek(ground->edits, ground->edit_count, from);
    hx_cell cell = place < ground->edit_count ? key_rank(ground->edits[place]) : limit;
    return cell < limit ? cell : limit;
}

hx_cell hx_ground_next_difference(const hx_map *map, const hx_ground *a, const hx_ground *b,
                                  hx_cell after)
{
    for (hx_cell cell = after + 1; cell < map->size; cell++) {
        hx_cell edited = next_edit(a, cell, next_edit(b, cell, map->size));
        if (a->kinds != b->kinds)
            for (; cell < edited; cell++)
                if (a->kinds[cell] != b->kinds[cell])
                    return cell;
        cell = edited;
        if (cell < map->size && ground_kind(a, cell) != ground_kind(b, cell))
            return cell;
    }
    return HX_NO_CELL;
}
