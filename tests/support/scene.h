/* Builds a battle from rows of characters:
 *
 *     scene s;
 *     scene_begin(&s, HX_ODD_R, (hx_offset){0, 0}, "..2.\n .#.");
 *     s.rules.pass_allies = true;
 *     scene_add(&s, "hero", "blue", (hx_hex){0, 0})->move = 3;
 *     hx_battle *battle = scene_finish(&s);
 *
 * A space is a hole. The other characters are the keys of scene_terrains:
 *
 *     . 2 3 9   cost 1, 2, 3 and 9; all 1 for "flying"
 *     #         impassable and opaque
 *     f         cost 2 and opaque; 1 for "flying", impassable for "horse"
 *     ~         impassable; 1 for "flying", 2 for "swimming"
 *     M         cost 1000
 *
 * A mistake in a scene aborts with a message. */
#ifndef SUPPORT_SCENE_H
#define SUPPORT_SCENE_H

#include "core/hexturn.h"

#define SCENE_TERRAIN_COUNT 8
extern const hx_terrain scene_terrains[SCENE_TERRAIN_COUNT];

typedef struct {
    hx_map *map;
    hx_rules rules; /* change them before adding units, whose defaults follow them */
    uint32_t seed;
    hx_unit_def *units;
    int32_t unit_count;
} scene;

void scene_begin(scene *s, hx_layout layout, hx_offset origin, const char *rows);
/* The unit, with default fields, is yours to change until the next call. Its text is borrowed. */
hx_unit_def *scene_add(scene *s, const char *id, const char *team, hx_hex at);
hx_battle_def scene_def(const scene *s);
/* Ends the scene. The battle is the caller's. */
hx_battle *scene_finish(scene *s);
/* Ends the scene without a battle. */
void scene_discard(scene *s);

/* Rows for a block of one character. The caller frees them. */
char *scene_rows(int32_t columns, int32_t rows, char fill);
/* calloc that aborts when out of memory. */
__attribute__((returns_nonnull)) void *zeroed(size_t count, size_t size);

#endif
