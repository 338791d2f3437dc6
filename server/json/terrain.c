#include "json/terrain.h"

#include "json/map.h"

#include <stdlib.h>

static const hx_terrain built_in[] = {
    {.key = TERRAIN_DEFAULT, .cost = 1},
    {.key = "#", .cost = HX_NO_ENTRY, .opaque = true},
};
#define BUILT_IN_COUNT ((int32_t)(sizeof built_in / sizeof *built_in))

const hx_terrain *terrain_built_in(const char *key)
{
    for (int32_t i = 0; i < BUILT_IN_COUNT; i++)
        if (strcmp(built_in[i].key, key) == 0)
            return &built_in[i];
    return NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct name *)a)->text, ((const struct name *)b)->text);
}

void names_sort(struct names *names)
{
    qsort(names->items, (size_t)names->count, sizeof *names->items, compare_names);
}

int32_t names_find(const struct names *names, const char *text)
{
    const struct name *found = bsearch(&(struct name){.text = text}, names->items,
                                       (size_t)names->count, sizeof *names->items, compare_names);
    return found ? found->index : -1;
}

static bool read_cost(const struct decoder *decoder, const cJSON *node, int32_t *cost)
{
    const struct field field = {node->string, FIELD_INTEGER,      .size = sizeof *cost,
                                .min = 1,     .max = HX_MAX_COST, .takes_null = true};
    *cost = HX_NO_ENTRY;
    return cJSON_IsNull(node) || decode_value(decoder, node, &field, cost);
}

static bool read_costs(const struct decoder *decoder, const cJSON *node, hx_terrain *terrain)
{
    hx_class_cost *cost = decode_room(decoder, node, sizeof *cost, &terrain->cost_count);
    if (!(terrain->costs = cost))
        return false;
    for (const cJSON *member = node->child; member; member = member->next, cost++) {
        cost->movement = member->string;
        if (!decode_key(decoder, member, "A movement class") ||
            !read_cost(decoder, member, &cost->cost))
            return problem_in_field(decoder->problem, member->string);
    }
    return true;
}

static bool read_terrain(const struct decoder *decoder, const cJSON *node, hx_terrain *terrain)
{
    struct given {
        const char *name;
        const cJSON *cost, *costs;
        bool opaque;
    } given = {0};
    static const struct field fields[] = {
        {"name", FIELD_NAME, FIELD_AT(struct given, name)},
        {"cost", FIELD_ANY, FIELD_AT(struct given, cost), .takes_null = true},
        {"costs", FIELD_OBJECT, FIELD_AT(struct given, costs)},
        {"opaque", FIELD_BOOLEAN, FIELD_AT(struct given, opaque)},
        {0},
    };
    if (!decode_key(decoder, node, "A terrain key") ||
        !decode_object(decoder, node, "A terrain", fields, &given))
        return false;
    *terrain =
        (hx_terrain){.key = node->string, .name = given.name, .cost = 1, .opaque = given.opaque};
    if (given.cost && !read_cost(decoder, given.cost, &terrain->cost))
        return problem_in_field(decoder->problem, "cost");
    if (given.costs && !read_costs(decoder, given.costs, terrain))
        return problem_in_field(decoder->problem, "costs");
    return true;
}

bool terrains_read(const struct decoder *decoder, const cJSON *node, struct terrains *terrains)
{
    *terrains = (struct terrains){0};
    size_t most = BUILT_IN_COUNT + (size_t)cJSON_GetArraySize(node);
    most = most < HX_MAX_TERRAINS ? most : HX_MAX_TERRAINS;
    terrains->items = calloc(most, sizeof *terrains->items);
    terrains->keys.items = calloc(most, sizeof *terrains->keys.items);
    if (!terrains->items || !terrains->keys.items)
        return problem_no_memory(decoder->problem);
    memcpy(terrains->items, built_in, sizeof built_in);
    terrains->count = BUILT_IN_COUNT;

    for (const cJSON *member = node ? node->child : NULL; member; member = member->next) {
        const hx_terrain *redefined = terrain_built_in(member->string);
        if (!redefined && terrains->count == HX_MAX_TERRAINS)
            return problem_set(decoder->problem, PROBLEM_OVER_LIMIT,
                               "A map may have %d terrains, the %d built in among them. Use fewer.",
                               HX_MAX_TERRAINS, BUILT_IN_COUNT);
        int32_t index = redefined ? (int32_t)(redefined - built_in) : terrains->count++;
        if (!read_terrain(decoder, member, &terrains->items[index]))
            return problem_in_field(decoder->problem, member->string);
    }

    for (int32_t i = 0; i < terrains->count; i++)
        terrains->keys.items[terrains->keys.count++] = (struct name){terrains->items[i].key, i};
    names_sort(&terrains->keys);
    return true;
}

void terrains_free(struct terrains *terrains)
{
    for (int32_t i = 0; i < terrains->count; i++)
        free((void *)terrains->items[i].costs);
    free(terrains->items);
    free(terrains->keys.items);
}

void map_write_terrains(struct buffer *out, const hx_map *map)
{
    const hx_map_info *info = hx_map_describe(map);
    buffer_text(out, "{");
    for (int32_t i = 0; i < info->terrain_count; i++) {
        const hx_terrain *terrain = &info->terrains[i];
        buffer_string(out, i ? "," : "", terrain->key);
        buffer_string(out, ":{\"name\":", terrain->name);
        buffer_nonzero(out, ",\"cost\":", terrain->cost);
        buffer_boolean(out, ",\"opaque\":", terrain->opaque);
        buffer_text(out, ",\"costs\":{");
        for (int32_t j = 0; j < terrain->cost_count; j++) {
            buffer_string(out, j ? "," : "", terrain->costs[j].movement);
            buffer_nonzero(out, ":", terrain->costs[j].cost);
        }
        buffer_text(out, "}}");
    }
    buffer_text(out, "}");
}

void terrain_write_cell(struct buffer *out, const hx_battle *battle, hx_cell cell)
{
    cell_write(out, "\"at\":", hx_battle_map(battle), cell);
    buffer_string(out, ",\"terrain\":", terrain_key(battle, cell));
}

void terrain_write_changes(struct buffer *out, const hx_battle *battle, const hx_battle *other)
{
    buffer_text(out, "[");
    for (hx_cell cell = HX_NO_CELL; (cell = hx_battle_next_change(battle, other, cell));) {
        buffer_comma(out);
        buffer_text(out, "{");
        terrain_write_cell(out, battle, cell);
        buffer_text(out, "}");
    }
    buffer_text(out, "]");
}

static bool read_change(const struct decoder *decoder, const cJSON *node, hx_terrain_change *change)
{
    struct given {
        hx_cell at;
        const char *terrain;
    } given = {0};
    static const struct field fields[] = {
        {"at", FIELD_CELL, FIELD_AT(struct given, at), .required = true},
        {"terrain", FIELD_NAME, FIELD_AT(struct given, terrain), .required = true},
        {0},
    };
    if (!decode_object(decoder, node, "A change of terrain", fields, &given))
        return false;
    /* The core refuses the -1 of an unknown key. */
    *change = (hx_terrain_change){hx_map_find_terrain(decoder->map, given.terrain), given.at};
    return true;
}

hx_terrain_change *terrain_read_changes(const struct decoder *decoder, const cJSON *array,
                                        int32_t *count)
{
    hx_terrain_change *changes = decode_room(decoder, array, sizeof *changes, count);
    int32_t index = 0;
    for (const cJSON *item = array->child; changes && item; item = item->next, index++) {
        if (!read_change(decoder, item, &changes[index])) {
            problem_in_item(decoder->problem, index);
            free(changes);
            return NULL;
        }
    }
    return changes;
}
