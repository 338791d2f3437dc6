#include "json/army.h"

#include "json/rules.h"
#include "json/unit.h"

#include <stdlib.h>

struct reading {
    const struct decoder *decoder;
    hx_battle_def def;
    hx_unit_def *units;
    hx_unit_progress *unit_progress;
    hx_progress progress;
    const char *active;
    const cJSON *progress_units;
};

static bool read_units(struct reading *army, const cJSON *array)
{
    army->def.units = army->units =
        decode_room(army->decoder, array, sizeof *army->units, &army->def.unit_count);
    if (!army->units)
        return false;
    int32_t index = 0;
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next, index++)
        if (!unit_read(army->decoder, item, &army->def.rules, &army->units[index]))
            return problem_in_item(army->decoder->problem, index);
    return true;
}

static bool read_unit_progress(const struct decoder *decoder, const cJSON *node,
                               hx_unit_progress *progress)
{
    struct given {
        hx_unit_progress progress;
        const cJSON *haste;
    } given = {0};
    static const struct field fields[] = {
        {"left", FIELD_INTEGER, FIELD_AT(struct given, progress.left), .required = true,
         .min = -HX_MAX_TIME, .max = HX_MAX_TIME},
        {"turns_taken", FIELD_INTEGER, FIELD_AT(struct given, progress.turns_taken),
         .max = FIELD_MAX_INTEGER},
        {"haste", FIELD_OBJECT, FIELD_AT(struct given, haste)},
        {0},
    };
    static const struct field haste[] = {
        {"percent", FIELD_INTEGER, FIELD_AT(hx_unit_progress, haste_percent), .required = true,
         .min = 1, .max = HX_MAX_PERCENT},
        {"turns", FIELD_INTEGER, FIELD_AT(hx_unit_progress, haste_turns), .required = true,
         .min = 1, .max = HX_MAX_TURNS},
        {0},
    };
    if (!decode_object(decoder, node, "A unit's progress", fields, &given))
        return false;
    *progress = given.progress;
    return !given.haste || decode_object(decoder, given.haste, "A haste", haste, progress) ||
           problem_in_field(decoder->problem, "haste");
}

static bool read_progress_units(struct reading *army)
{
    int32_t count, index = 0;
    army->def.unit_progress = army->unit_progress =
        decode_room(army->decoder, army->progress_units, sizeof *army->unit_progress, &count);
    if (!army->unit_progress)
        return false;
    if (count != army->def.unit_count)
        return problem_set(army->decoder->problem, PROBLEM_INVALID,
                           "The progress is of %d units, and the setup has %d. Give one item for "
                           "each, in order, or remove \"progress\" to start afresh.",
                           count, army->def.unit_count);
    for (const cJSON *item = army->progress_units->child; item; item = item->next, index++)
        if (!read_unit_progress(army->decoder, item, &army->unit_progress[index]))
            return problem_in_item(army->decoder->problem, index);
    return true;
}

#define AT(member) FIELD_AT(struct reading, member)

static bool read_progress(struct reading *army, const cJSON *node)
{
    static const struct field fields[] = {
        {"time", FIELD_INTEGER, AT(progress.time), .required = true, .max = HX_MAX_TIME},
        {"turn", FIELD_INTEGER, AT(progress.turn), .required = true, .max = FIELD_MAX_INTEGER},
        {"active", FIELD_NAME, AT(active)},
        {"winner", FIELD_NAME, AT(progress.winner)},
        {"spent", FIELD_INTEGER, AT(progress.spent), .max = HX_MAX_MOVE},
        {"halted", FIELD_BOOLEAN, AT(progress.halted)},
        {"attacked", FIELD_BOOLEAN, AT(progress.attacked)},
        {"new_haste", FIELD_BOOLEAN, AT(progress.new_haste)},
        {"units", FIELD_ARRAY, AT(progress_units), .required = true, .max = HX_MAX_UNITS},
        {0},
    };
    struct problem *problem = army->decoder->problem;
    if (!decode_object(army->decoder, node, "The progress", fields, army))
        return false;
    if (!read_progress_units(army))
        return problem_in_field(problem, "units");

    army->def.progress = &army->progress;
    army->progress.active = HX_NO_UNIT;
    for (int32_t unit = 0; army->active && unit < army->def.unit_count; unit++)
        if (strcmp(army->units[unit].id, army->active) == 0)
            army->progress.active = unit;
    if (army->progress.active != HX_NO_UNIT || (!army->active && !army->def.unit_count))
        return true;
    problem_set(problem, PROBLEM_UNKNOWN_UNIT,
                "\"active\" must be the id of one of the units, or null if there are none.");
    return problem_in_field(problem, "active");
}

static bool refuse(const hx_fault *fault, struct problem *problem)
{
    problem_from_fault(problem, fault);
    problem_of_document(problem);
    const char *member = unit_field_of(fault->field);
    /* The rules were checked as they were read, so what is not of a unit is of the progress. */
    bool of_progress = fault->field && !member;
    problem_in_field(problem, member ? member : fault->field);
    problem_in_item(problem, fault->index);
    problem_in_field(problem, fault->index < 0 ? NULL : "units");
    return problem_in_field(problem, of_progress ? "progress" : NULL);
}

static bool build(struct reading *army, const struct army *given, hx_battle **battle)
{
    struct problem *problem = army->decoder->problem;
    if (!rules_read(army->decoder, given->rules, &army->def.rules))
        return problem_in_field(problem, "rules");
    if (!read_units(army, given->units))
        return problem_in_field(problem, "units");
    if (given->progress && !read_progress(army, given->progress))
        return problem_in_field(problem, "progress");
    hx_fault fault;
    return hx_battle_create(army->decoder->map, &army->def, battle, &fault) == HX_OK ||
           refuse(&fault, problem);
}

hx_battle *army_read(const struct decoder *decoder, const struct army *army,
                     const hx_terrain_change *changes, int32_t change_count)
{
    struct reading reading = {
        .decoder = decoder,
        .def = {.seed = (uint32_t)army->seed, .changes = changes, .change_count = change_count},
    };
    hx_battle *battle = NULL;
    bool built = build(&reading, army, &battle);
    free(reading.units);
    free(reading.unit_progress);
    return built ? battle : NULL;
}

static void write_progress(struct buffer *out, const hx_battle *battle)
{
    const hx_progress *progress = hx_battle_progress(battle);
    buffer_integer(out, ",\"progress\":{\"time\":", progress->time);
    buffer_integer(out, ",\"turn\":", progress->turn);
    buffer_string(out, ",\"active\":", unit_id(battle, progress->active));
    buffer_string(out, ",\"winner\":", progress->winner);
    buffer_integer(out, ",\"spent\":", progress->spent);
    buffer_boolean(out, ",\"halted\":", progress->halted);
    buffer_boolean(out, ",\"attacked\":", progress->attacked);
    buffer_boolean(out, ",\"new_haste\":", progress->new_haste);
    buffer_text(out, ",\"units\":[");
    for (int32_t unit = 0; unit < hx_unit_count(battle); unit++) {
        const hx_unit_progress *own = &hx_unit_get(battle, unit)->progress;
        buffer_comma(out);
        buffer_integer(out, "{\"left\":", own->left);
        buffer_integer(out, ",\"turns_taken\":", own->turns_taken);
        unit_write_haste(out, own);
        buffer_text(out, "}");
    }
    buffer_text(out, "]}");
}

void army_write(struct buffer *out, const hx_battle *battle, bool with_progress)
{
    buffer_text(out, ",\"units\":[");
    for (int32_t unit = 0; unit < hx_unit_count(battle); unit++) {
        buffer_comma(out);
        unit_write_def(out, battle, unit);
    }
    buffer_text(out, "]");
    rules_write(out, hx_battle_rules(battle));
    buffer_integer(out, ",\"seed\":", hx_battle_seed(battle));
    if (with_progress)
        write_progress(out, battle);
}
