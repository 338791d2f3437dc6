#include "json/event.h"

#include "json/terrain.h"
#include "json/unit.h"

const char *const event_names[HX_EVENT_COUNT + 1] = {
    [HX_MOVED] = "moved",
    [HX_ATTACKED] = "attacked",
    [HX_TURN_ENDED] = "turn_ended",
    [HX_TURN_BEGAN] = "turn_began",
    [HX_UNIT_ADDED] = "unit_added",
    [HX_UNIT_REMOVED] = "unit_removed",
    [HX_UNIT_UPDATED] = "unit_updated",
    [HX_DELAYED] = "delayed",
    [HX_HASTED] = "hasted",
    [HX_TERRAIN_SET] = "terrain_set",
    [HX_WON] = "won",
};

const char *const event_causes[] = {
    [EVENT_REMOVED] = "removed", [EVENT_DEFEATED] = "defeated", NULL};

static void write_unit_event(struct buffer *out, const hx_battle *battle, const hx_event *event)
{
    const hx_map *map = hx_battle_map(battle);
    const hx_unit *unit = hx_unit_get(battle, event->unit);
    buffer_string(out, ",\"unit\":", unit->def.id);
    switch (event->type) {
    case HX_MOVED:
        cell_write(out, ",\"from\":", map, event->at);
        cell_write(out, ",\"to\":", map, unit->def.at);
        buffer_text(out, ",");
        cell_write_walk(out, map, event->at, &event->walk, false);
        buffer_integer(out, ",\"move_left\":", hx_unit_move_left(battle, event->unit));
        break;
    case HX_ATTACKED:
        buffer_string(out, ",\"target\":", unit_id(battle, event->target));
        buffer_integer(out, ",\"damage\":", event->amount);
        buffer_integer(out, ",\"hp\":", hx_unit_get(battle, event->target)->def.hp);
        break;
    case HX_TURN_ENDED:
        buffer_integer(out, ",\"weight\":", event->amount);
        break;
    case HX_TURN_BEGAN:
        buffer_integer(out, ",\"time\":", hx_battle_progress(battle)->time);
        break;
    case HX_UNIT_REMOVED:
        cell_write(out, ",\"at\":", map, unit->def.at);
        buffer_string(out,
                      ",\"cause\":", event_causes[unit->def.hp ? EVENT_REMOVED : EVENT_DEFEATED]);
        break;
    case HX_DELAYED:
        buffer_integer(out, ",\"ticks\":", event->amount);
        buffer_integer(out, ",\"wait\":", hx_unit_wait(battle, event->unit));
        break;
    case HX_HASTED:
        buffer_integer(out, ",\"percent\":", unit->progress.haste_percent);
        buffer_integer(out, ",\"turns\":", unit->progress.haste_turns);
        break;
    default:
        buffer_text(out, ",\"state\":");
        unit_write(out, battle, event->unit);
    }
}

static void write_event(void *context, const hx_battle *battle, const hx_event *event)
{
    struct buffer *out = context;
    buffer_comma(out);
    buffer_string(out, "{\"type\":", event_names[event->type]);
    if (event->type == HX_WON) {
        buffer_string(out, ",\"team\":", hx_battle_progress(battle)->winner);
    } else if (event->type == HX_TERRAIN_SET) {
        buffer_text(out, ",");
        terrain_write_cell(out, battle, event->at);
    } else {
        write_unit_event(out, battle, event);
    }
    buffer_text(out, "}");
}

hx_listener event_writer(struct buffer *out)
{
    return (hx_listener){write_event, out};
}

size_t event_open_entry(struct buffer *out)
{
    size_t start = out->length;
    buffer_text(out, ",\"events\":[");
    return start;
}

void event_close_entry(struct buffer *out, size_t start, int64_t version, const hx_battle *battle)
{
    buffer_text(out, "]");

    /* The head is known last but read first, so it is written behind the events and moved. */
    char head[128 + PUT_STRING_ROOM(HX_MAX_NAME)];
    size_t events_end = out->length;
    buffer_integer(out, "{\"version\":", version);
    state_write_clock(out, battle);
    if (out->failed)
        return;
    size_t size = out->length - events_end;
    memcpy(head, out->bytes + events_end, size);
    memmove(out->bytes + start + size, out->bytes + start, events_end - start);
    memcpy(out->bytes + start, head, size);
}
