#include "json/unit.h"

#define AT(member) FIELD_AT(hx_unit_def, member)

static const struct field fields[] = {
    {"id", FIELD_NAME, AT(id), .required = true}, /* first, so that changes can leave it out */
    {"team", FIELD_NAME, AT(team), .required = true},
    {"at", FIELD_CELL, AT(at), .required = true},
    {"move", FIELD_INTEGER, AT(move), .max = HX_MAX_MOVE},
    {"movement", FIELD_NAME, AT(movement)},
    {"zoc", FIELD_BOOLEAN, AT(zoc)},
    {"ignores_zoc", FIELD_BOOLEAN, AT(ignores_zoc)},
    {"speed", FIELD_INTEGER, AT(speed), .min = 1, .max = HX_MAX_AMOUNT},
    {"base_wait", FIELD_INTEGER, AT(base_wait), .min = 1, .max = HX_MAX_AMOUNT},
    {"charge", FIELD_INTEGER, AT(charge), .max = HX_MAX_AMOUNT},
    {"hp", FIELD_INTEGER, AT(hp), .min = 1, .max = HX_MAX_AMOUNT},
    {"power", FIELD_INTEGER, AT(power), .max = HX_MAX_AMOUNT},
    {"reach", FIELD_SPAN, .offset = offsetof(hx_unit_def, reach_min), .size = 2 * sizeof(int32_t),
     .min = 1, .max = HX_MAX_REACH},
    {"data", FIELD_SOURCE, AT(data), .max = HX_MAX_UNIT_DATA},
    {0},
};

_Static_assert(offsetof(hx_unit_def, reach_max) ==
                   offsetof(hx_unit_def, reach_min) + sizeof(int32_t),
               "reach is read as one span");

bool unit_read(const struct decoder *decoder, const cJSON *node, const hx_rules *rules,
               hx_unit_def *def)
{
    *def = hx_unit_default(rules);
    return decode_object(decoder, node, "A unit", fields, def);
}

bool unit_read_changes(const struct decoder *decoder, const cJSON *node, const hx_rules *rules,
                       hx_unit_def *def)
{
    hx_unit_def defaults = hx_unit_default(rules);
    return decode_changes(decoder, node, fields + 1, def, &defaults);
}

const char *unit_field_of(const char *member)
{
    if (member && strncmp(member, "reach", strlen("reach")) == 0)
        return "reach";
    return member && field_find(fields, member) ? member : NULL;
}

static void write_open(struct buffer *out, const hx_battle *battle, int32_t unit)
{
    const hx_unit_def *def = &hx_unit_get(battle, unit)->def;
    buffer_string(out, "{\"id\":", def->id);
    buffer_string(out, ",\"team\":", def->team);
    cell_write(out, ",\"at\":", hx_battle_map(battle), def->at);
    buffer_integer(out, ",\"move\":", def->move);
    buffer_string(out, ",\"movement\":", def->movement);
    buffer_boolean(out, ",\"zoc\":", def->zoc);
    buffer_boolean(out, ",\"ignores_zoc\":", def->ignores_zoc);
    buffer_integer(out, ",\"speed\":", def->speed);
    buffer_nonzero(out, ",\"base_wait\":", def->base_wait);
    buffer_integer(out, ",\"charge\":", def->charge);
    buffer_integer(out, ",\"hp\":", def->hp);
    buffer_integer(out, ",\"power\":", def->power);
    buffer_integer(out, ",\"reach\":[", def->reach_min);
    buffer_integer(out, ",", def->reach_max);
    buffer_text(out, "],\"data\":");
    buffer_text(out, def->data ? def->data : "null");
}

void unit_write_def(struct buffer *out, const hx_battle *battle, int32_t unit)
{
    write_open(out, battle, unit);
    buffer_text(out, "}");
}

void unit_write_haste(struct buffer *out, const hx_unit_progress *progress)
{
    if (!progress->haste_percent) {
        buffer_text(out, ",\"haste\":null");
        return;
    }
    buffer_integer(out, ",\"haste\":{\"percent\":", progress->haste_percent);
    buffer_integer(out, ",\"turns\":", progress->haste_turns);
    buffer_text(out, "}");
}

void unit_write(struct buffer *out, const hx_battle *battle, int32_t unit)
{
    const hx_progress *progress = hx_battle_progress(battle);
    write_open(out, battle, unit);
    buffer_integer(out, ",\"wait\":", hx_unit_wait(battle, unit));
    buffer_integer(out, ",\"move_left\":", hx_unit_move_left(battle, unit));
    buffer_boolean(out, ",\"attacked\":", progress->active == unit && progress->attacked);
    unit_write_haste(out, &hx_unit_get(battle, unit)->progress);
    buffer_text(out, "}");
}
