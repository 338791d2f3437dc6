#include "json/replay.h"

#include "json/action.h"
#include "json/event.h"

/* The action behind each event. Its fields have the same names in both. */
#define CONSEQUENCE HX_ACTION_COUNT /* it follows from other events, so it happens again itself */
static const hx_action_type actions[HX_EVENT_COUNT] = {
    [HX_MOVED] = HX_MOVE,
    [HX_ATTACKED] = HX_ATTACK,
    [HX_TURN_ENDED] = HX_END_TURN,
    [HX_TURN_BEGAN] = CONSEQUENCE,
    [HX_UNIT_ADDED] = HX_ADD_UNIT,
    [HX_UNIT_REMOVED] = HX_REMOVE_UNIT,
    [HX_UNIT_UPDATED] = HX_UPDATE_UNIT,
    [HX_DELAYED] = HX_DELAY,
    [HX_HASTED] = HX_HASTE,
    [HX_TERRAIN_SET] = HX_SET_TERRAIN,
    [HX_WON] = CONSEQUENCE,
};

static bool replay_one(const struct play *play, const cJSON *node)
{
    struct given {
        hx_event_type type;
        enum event_cause cause;
    } given = {0};
    static const struct field fields[] = {
        {"type", FIELD_CHOICE, FIELD_AT(struct given, type), .required = true,
         .choices = event_names},
        {"cause", FIELD_CHOICE, FIELD_AT(struct given, cause), .choices = event_causes},
        {0},
    };
    if (!decode_object(&play->decoder, node, "An event", fields, &given))
        return false;
    return actions[given.type] == CONSEQUENCE || given.cause == EVENT_DEFEATED ||
           action_replay(play, node, actions[given.type]);
}

bool replay_events(const struct decoder *decoder, const cJSON *events, hx_battle *battle,
                   hx_scratch *scratch, struct buffer *out)
{
    static const struct seat master = {.role = SEAT_MASTER};
    struct play play = {*decoder, battle, scratch, &master, out};
    play.decoder.lenient = true;
    int32_t index = 0;
    for (const cJSON *event = events->child; event; event = event->next, index++)
        if (!replay_one(&play, event))
            return problem_in_item(decoder->problem, index);
    return true;
}

bool replay_read_entry(const struct decoder *decoder, const cJSON *node, struct entry *entry)
{
    static const struct field fields[] = {
        {"version", FIELD_INTEGER, FIELD_AT(struct entry, version), .required = true, .min = 1,
         .max = FIELD_MAX_INTEGER},
        {"time", FIELD_INTEGER, FIELD_AT(struct entry, time), .max = HX_MAX_TIME},
        {"active", FIELD_NAME, FIELD_AT(struct entry, active)},
        {"events", FIELD_ARRAY, FIELD_AT(struct entry, events), .required = true},
        {"team", FIELD_NAME, FIELD_AT(struct entry, team)},
        {0},
    };
    *entry = (struct entry){0};
    return decode_object(decoder, node, "An entry", fields, entry);
}
