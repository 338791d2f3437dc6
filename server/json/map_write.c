#include "json/map.h"

#include <unictype.h>
#include <unistr.h>

/* Below this, all are one or two bytes long, and there is a letter for each terrain there can be.
 */
#define STAND_IN_END 0x800

static bool is_glyph(ucs4_t character)
{
    return character < 0x80
               ? character > ' ' && character < 0x7f
               : uc_is_graph(character) && !uc_is_general_category(character, UC_MARK) &&
                     !uc_is_general_category(character, UC_FORMAT);
}

/* The key's only character, if it has just one and that can be seen; else 0. */
static ucs4_t own_glyph(const char *key)
{
    ucs4_t character;
    int size = u8_strmbtouc(&character, (const uint8_t *)key);
    return size > 0 && !key[size] && is_glyph(character) ? character : 0;
}

/* Gives the character to a terrain that has none, if it is a free letter or digit. */
static void offer(ucs4_t character, bool taken[STAND_IN_END], uint32_t *glyph)
{
    if (!taken[character] && uc_is_alnum(character) && is_glyph(character)) {
        taken[character] = true;
        *glyph = character;
    }
}

void map_choose_glyphs(const hx_map *map, uint32_t glyphs[HX_MAX_TERRAINS])
{
    const hx_map_info *info = hx_map_describe(map);
    bool taken[STAND_IN_END] = {false};
    for (int32_t i = 0; i < info->terrain_count; i++) {
        glyphs[i] = own_glyph(info->terrains[i].key);
        if (glyphs[i] < STAND_IN_END)
            taken[glyphs[i]] = true;
    }

    ucs4_t next = 0;
    for (int32_t i = 0; i < info->terrain_count; i++) {
        /* A letter of its own key is the easiest to read: f for forest. */
        for (const char *at = info->terrains[i].key; *at && !glyphs[i]; at++)
            if ((unsigned char)*at < 0x80)
                offer((ucs4_t)*at, taken, &glyphs[i]);
        while (!glyphs[i] && next < STAND_IN_END)
            offer(next++, taken, &glyphs[i]);
    }
}

void map_write_frame(struct buffer *out, const hx_map *map)
{
    const hx_map_info *info = hx_map_describe(map);
    buffer_string(out, "\"layout\":", hx_layout_name(info->layout));
    buffer_integer(out, ",\"origin\":{\"col\":", info->origin.col);
    buffer_integer(out, ",\"row\":", info->origin.row);
    buffer_text(out, "}");
}

#define GLYPH_ROOM 4

static char *put_glyph(char *to, ucs4_t glyph)
{
    if (glyph == '"' || glyph == '\\')
        *to++ = '\\';
    return to + u8_uctomb((uint8_t *)to, glyph, GLYPH_ROOM);
}

static void write_row(struct buffer *out, const hx_battle *battle, const uint32_t *glyphs,
                      int32_t row)
{
    const hx_map *map = hx_battle_map(battle);
    const hx_map_info *info = hx_map_describe(map);
    char *to = buffer_reserve(out, (size_t)info->columns * GLYPH_ROOM + 2);
    if (!to)
        return;
    char *end = to = PUT_TEXT(to, "\"");
    for (int32_t column = 0; column < info->columns; column++) {
        hx_offset at = {info->origin.col + column, info->origin.row + row};
        hx_cell cell = hx_cell_at(map, hx_hex_from_offset(info->layout, at));
        if (cell == HX_NO_CELL)
            *to++ = ' ';
        else
            end = to = put_glyph(to, glyphs[hx_battle_terrain(battle, cell)]);
    }
    buffer_commit(out, PUT_TEXT(end, "\""));
}

static void write_legend(struct buffer *out, const hx_map_info *info, const uint32_t *glyphs)
{
    bool open = false;
    for (int32_t i = 0; i < info->terrain_count; i++) {
        if (own_glyph(info->terrains[i].key))
            continue;
        char glyph[GLYPH_ROOM + 1] = "";
        put_glyph(glyph, glyphs[i]);
        buffer_string(out, open ? "," : ",\"legend\":{", glyph);
        buffer_string(out, ":", info->terrains[i].key);
        open = true;
    }
    if (open)
        buffer_text(out, "}");
}

void map_write_rows(struct buffer *out, const hx_battle *battle)
{
    const hx_map *map = hx_battle_map(battle);
    const hx_map_info *info = hx_map_describe(map);
    uint32_t glyphs[HX_MAX_TERRAINS] = {0};
    map_choose_glyphs(map, glyphs);

    map_write_frame(out, map);
    buffer_text(out, ",\"rows\":[");
    for (int32_t row = 0; row < info->rows; row++) {
        buffer_comma(out);
        write_row(out, battle, glyphs, row);
    }
    buffer_text(out, "]");
    write_legend(out, info, glyphs);
    buffer_text(out, ",\"terrain\":");
    map_write_terrains(out, map);
}
