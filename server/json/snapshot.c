#include "json/snapshot.h"

#include "json/army.h"
#include "json/terrain.h"

#include <stdlib.h>

void snapshot_write(struct buffer *out, const hx_battle *battle)
{
    buffer_text(out, "{\"terrain\":");
    terrain_write_changes(out, battle, NULL);
    army_write(out, battle, true);
    buffer_text(out, "}");
}

static hx_battle *read_root(const struct decoder *decoder)
{
    struct given {
        struct army army;
        const cJSON *terrain;
    } given = {0};
    static const struct field fields[] = {
        {"terrain", FIELD_ARRAY, FIELD_AT(struct given, terrain), .required = true},
        ARMY_FIELDS,
        {0},
    };
    if (!decode_object(decoder, decoder->document->root, "A snapshot", fields, &given))
        return NULL;
    int32_t count;
    hx_terrain_change *changes = terrain_read_changes(decoder, given.terrain, &count);
    if (!changes) {
        problem_in_field(decoder->problem, "terrain");
        return NULL;
    }
    hx_battle *battle = army_read(decoder, &given.army, changes, count);
    free(changes);
    return battle;
}

hx_battle *snapshot_read(const hx_map *map, const char *text, size_t length,
                         struct problem *problem)
{
    struct document document;
    hx_battle *battle = NULL;
    if (document_parse(&document, text, length, NULL, problem))
        battle = read_root(&(struct decoder){&document, map, problem, .lenient = false});
    document_free(&document);
    return battle;
}
