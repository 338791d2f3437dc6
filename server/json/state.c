#include "json/state.h"

#include "json/rules.h"
#include "json/unit.h"

#define UNIT_BYTES 256 /* about what a unit takes, its data aside */

void state_write_clock(struct buffer *out, const hx_battle *battle)
{
    const hx_progress *progress = hx_battle_progress(battle);
    buffer_integer(out, ",\"time\":", progress->time);
    buffer_string(out, ",\"active\":", unit_id(battle, progress->active));
}

void state_write_open(struct buffer *out, const struct view *view)
{
    const hx_battle *battle = view->battle;
    buffer_string(out, "{\"id\":", view->id);
    buffer_integer(out, ",\"version\":", view->version);
    buffer_integer(out, ",\"seed\":", hx_battle_seed(battle));
    state_write_clock(out, battle);
    buffer_string(out, ",\"winner\":", hx_battle_progress(battle)->winner);
    rules_write(out, hx_battle_rules(battle));
    buffer_text(out, ",\"units\":[");
    for (int32_t unit = 0; unit < hx_unit_count(battle); unit++) {
        buffer_comma(out);
        unit_write(out, battle, unit);
    }
    buffer_text(out, "]");
}

void state_write(struct buffer *out, const struct view *view)
{
    state_write_open(out, view);
    buffer_text(out, "}");
}

size_t state_size(const hx_battle *battle)
{
    size_t size = 0;
    for (int32_t unit = 0; unit < hx_unit_count(battle); unit++) {
        const char *data = hx_unit_get(battle, unit)->def.data;
        size += UNIT_BYTES + (data ? strlen(data) : 0);
    }
    return size;
}
