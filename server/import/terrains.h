/* The terrain of each cell: from the tiles' classes and properties, and a legend over those. */
#ifndef IMPORT_TERRAINS_H
#define IMPORT_TERRAINS_H

#include "import/map.h"

typedef struct {
    const char *key;
    cJSON *fields;     /* as a setup has them */
    const char *image; /* the file name of its first tile's own picture, or NULL */
    char glyph[5];     /* its character in the rows, for the writer to fill */
    int32_t cells;
} import_terrain;

typedef struct {
    import_terrain *list; /* by rising GID */
    int32_t count;
    const import_terrain **cells; /* as the map's gids; NULL where there is no tile */
    const cJSON *unused;          /* the legend's entries that no tile took, or NULL */
} import_terrains;

/* Reads a legend file. NULL on failure. */
const cJSON *import_legend_read(import_job *job, const char *path);
/* `legend` may be NULL. */
void import_terrains_find(import_job *job, const import_map *map, const cJSON *legend,
                          import_terrains *terrains);

#endif
