/* A Tiled map flattened: the topmost tile of each cell, and the objects of all layers. */
#ifndef IMPORT_MAP_H
#define IMPORT_MAP_H

#include "core/hexturn.h"
#include "import/tilesets.h"

typedef struct {
    double x, y; /* pixels */
} import_point;

typedef struct import_objects {
    struct import_objects *next;
    const cJSON *list;
    import_point offset; /* of the layer and its groups */
} import_objects;

typedef struct {
    const cJSON *node;
    hx_layout layout;
    import_tilesets *tilesets;
    hx_offset origin; /* the box around the tiles */
    int32_t columns, rows;
    uint32_t *gids;             /* the box row by row; 0 where there is no tile */
    import_point ground_offset; /* of the lowest layer with a tile */
    import_objects *objects;    /* in the file's order */
} import_map;

/* Unless it fails, the map has a tile and is within the limits of a battle's map. */
void import_map_read(import_job *job, const char *path, import_map *map);

#endif
