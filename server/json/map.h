/* A battle's map, with its terrain as it stands. */
#ifndef JSON_MAP_H
#define JSON_MAP_H

#include "json/problem.h"

/* The members of a setup's `map`, without braces: "layout", "origin", "rows", "terrain", and
 * "legend" if some terrain's key is not one printable character. */
void map_write_rows(struct buffer *out, const hx_battle *battle);

/* The object of all its terrains, by key. */
void map_write_terrains(struct buffer *out, const hx_map *map);

#endif
