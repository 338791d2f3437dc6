/* Queries about the ground: the map, a cell, its neighbours, and sight. */
#include "routes/answer.h"

#include "json/map.h"
#include "json/terrain.h"
#include "json/unit.h"

#define PAGE_TILES 65536
/* What a tile and a terrain cost to write, in the bytes of a plain reply. */
#define TILE_BYTES 96
#define ROW_CELL_BYTES 32
#define TERRAIN_BYTES 256

static void open_cell(const struct query_call *call, hx_cell cell)
{
    char *to = buffer_reserve(call->out, CELL_ROOM);
    if (to)
        buffer_commit(call->out, put_cell(to, call->map, cell, true));
}

static void write_tile(const struct query_call *call, const char *before, hx_cell cell)
{
    struct buffer *out = call->out;
    hx_hex hex = hx_cell_hex(call->map, cell);
    hx_offset at = hx_hex_to_offset(hx_map_describe(call->map)->layout, hex);
    buffer_text(out, before);
    buffer_integer(out, "\"id\":", hx_cell_tile(call->map, cell));
    buffer_integer(out, ",\"q\":", hex.q);
    buffer_integer(out, ",\"r\":", hex.r);
    buffer_integer(out, ",\"col\":", at.col);
    buffer_integer(out, ",\"row\":", at.row);
    buffer_string(out, ",\"terrain\":", terrain_key(call->battle, cell));
}

static bool answer_rows(const struct query_call *call)
{
    const hx_map_info *info = hx_map_describe(call->map);
    if (!answer_open(call, (size_t)info->columns * info->rows * ROW_CELL_BYTES +
                               (size_t)info->terrain_count * TERRAIN_BYTES))
        return false;
    buffer_text(call->out, ",");
    map_write_rows(call->out, call->battle);
    buffer_text(call->out, "}");
    return true;
}

static bool answer_tiles(const struct query_call *call, int32_t first, int32_t limit)
{
    struct buffer *out = call->out;
    const hx_map_info *info = hx_map_describe(call->map);
    first = first < info->tile_count ? first : info->tile_count;
    int32_t end = limit < info->tile_count - first ? first + limit : info->tile_count;
    if (!answer_open(call, (size_t)(end - first) * TILE_BYTES +
                               (size_t)info->terrain_count * TERRAIN_BYTES))
        return false;
    buffer_text(out, ",");
    map_write_frame(out, call->map);
    buffer_integer(out, ",\"width\":", info->columns);
    buffer_integer(out, ",\"height\":", info->rows);
    buffer_integer(out, ",\"count\":", info->tile_count);
    buffer_text(out, ",\"terrain\":");
    map_write_terrains(out, call->map);
    buffer_text(out, ",\"tiles\":[");
    for (int32_t tile = first; tile < end; tile++) {
        write_tile(call, tile == first ? "{" : ",{", hx_cell_of_tile(call->map, tile));
        buffer_text(out, "}");
    }
    buffer_nonzero(out, "],\"next\":", end < info->tile_count ? end : 0);
    buffer_text(out, "}");
    return true;
}

bool answer_map(const struct query_call *call)
{
    struct given {
        enum { TILES, ROWS } form;
        int32_t offset, limit;
    } given = {TILES, -1, 0};
    static const char *const forms[] = {[TILES] = "tiles", [ROWS] = "rows", NULL};
    static const struct field fields[] = {
        {"form", FIELD_CHOICE, FIELD_AT(struct given, form), .choices = forms},
        {"offset", FIELD_INTEGER, FIELD_AT(struct given, offset), .max = INT32_MAX},
        {"limit", FIELD_INTEGER, FIELD_AT(struct given, limit), .min = 1, .max = PAGE_TILES},
        {0},
    };
    if (!answer_read(call, fields, &given))
        return false;
    if (given.form == TILES)
        return answer_tiles(call, given.offset < 0 ? 0 : given.offset,
                            given.limit ? given.limit : PAGE_TILES);
    if (given.offset >= 0 || given.limit)
        return answer_refuse(call, PROBLEM_INVALID, given.limit ? "limit" : "offset",
                             "form=rows is never paged. Remove \"offset\" and \"limit\".");
    return answer_rows(call);
}

/* The movement class of the unit that the parameter `unit` names; NULL with none. */
static bool find_movement(const struct query_call *call, const char *id, const char **movement)
{
    int32_t unit;
    if (!answer_find_unit(call, "unit", id, &unit))
        return false;
    *movement = id ? hx_unit_get(call->battle, unit)->def.movement : NULL;
    return true;
}

bool answer_cell(const struct query_call *call)
{
    const char *id = NULL, *movement;
    static const struct field fields[] = {{"unit", FIELD_NAME, .size = sizeof id}, {0}};
    hx_cell cell;
    if (!url_read_cell(call->argument, strlen(call->argument), call->map, &cell, call->problem))
        return problem_in_parameter(call->problem, "cell");
    if (!answer_read(call, fields, &id) || !find_movement(call, id, &movement) ||
        !answer_open(call, TILE_BYTES))
        return false;

    struct buffer *out = call->out;
    write_tile(call, ",", cell);
    buffer_string(out, ",\"unit\":", unit_id(call->battle, hx_unit_at(call->battle, cell)));
    buffer_boolean(out, ",\"walkable\":", hx_battle_walkable(call->battle, cell, movement));
    buffer_nonzero(out, ",\"cost\":", hx_battle_cost(call->battle, cell, movement));
    buffer_text(out, "}");
    return true;
}

bool answer_neighbors(const struct query_call *call)
{
    struct given {
        hx_cell at;
        bool all;
        const char *unit;
    } given = {0};
    static const struct field fields[] = {
        {"at", FIELD_CELL, FIELD_AT(struct given, at), .required = true},
        {"all", FIELD_BOOLEAN, FIELD_AT(struct given, all)},
        {"unit", FIELD_NAME, FIELD_AT(struct given, unit)},
        {0},
    };
    const char *movement;
    if (!answer_read(call, fields, &given) || !find_movement(call, given.unit, &movement) ||
        !answer_open(call, HX_DIRECTIONS * TILE_BYTES))
        return false;

    struct buffer *out = call->out;
    hx_layout layout = hx_map_describe(call->map)->layout;
    hx_hex centre = hx_cell_hex(call->map, given.at);
    buffer_text(out, ",\"neighbors\":[");
    for (int direction = 0; direction < HX_DIRECTIONS; direction++) {
        hx_cell cell = hx_cell_at(call->map, hx_hex_step(centre, direction));
        bool walkable = cell != HX_NO_CELL && hx_battle_walkable(call->battle, cell, movement);
        if (cell == HX_NO_CELL || !(walkable || given.all))
            continue;
        buffer_comma(out);
        open_cell(call, cell);
        buffer_string(out, ",\"dir\":", hx_direction_name(layout, direction));
        buffer_boolean(out, ",\"walkable\":", walkable);
        buffer_text(out, "}");
    }
    buffer_text(out, "]}");
    return true;
}

static bool answer_line(const struct query_call *call, hx_cell from, hx_cell to)
{
    hx_sight sight;
    if (!problem_check(call->problem,
                       hx_query_sight(call->battle, call->scratch, from, to, &sight)) ||
        !answer_open(call, (size_t)sight.count * CELL_ROOM))
        return false;
    buffer_boolean(call->out, ",\"visible\":", sight.visible);
    buffer_integer(call->out, ",\"distance\":", sight.count - 1);
    buffer_text(call->out, ",\"line\":[");
    for (int32_t i = 0; i < sight.count; i++)
        cell_write_hex(call->out, i ? "," : "", sight.line[i]);
    buffer_text(call->out, "]}");
    return true;
}

static bool answer_view(const struct query_call *call, hx_cell from, int32_t radius)
{
    hx_cells view;
    if (!problem_check(call->problem,
                       hx_query_view(call->battle, call->scratch, from, radius, &view)) ||
        !answer_open(call, (size_t)view.count * CELL_ROOM))
        return false;
    buffer_text(call->out, ",\"cells\":[");
    for (int32_t i = 0; i < view.count; i++)
        cell_write(call->out, i ? "," : "", call->map, view.cells[i]);
    buffer_text(call->out, "]}");
    return true;
}

bool answer_sight(const struct query_call *call)
{
    struct given {
        hx_cell from, to;
        int32_t radius;
    } given = {.radius = -1};
    static const struct field fields[] = {
        {"from", FIELD_CELL, FIELD_AT(struct given, from), .required = true},
        {"to", FIELD_CELL, FIELD_AT(struct given, to)},
        {"radius", FIELD_INTEGER, FIELD_AT(struct given, radius), .max = HX_MAX_REACH},
        {0},
    };
    if (!answer_read(call, fields, &given))
        return false;
    if (given.to == HX_NO_CELL && given.radius < 0)
        return answer_refuse(call, PROBLEM_MISSING_PARAMETER, "to",
                             "Add to=q,r for a line, or radius=N for a field of view.");
    if (given.to != HX_NO_CELL && given.radius >= 0)
        return answer_refuse(call, PROBLEM_INVALID, "radius",
                             "Give \"to\" or \"radius\", not both.");
    return given.radius < 0 ? answer_line(call, given.from, given.to)
                            : answer_view(call, given.from, given.radius);
}
