/* Queries about walking: range, path and plan. */
#include "routes/answer.h"

#include "json/plan.h"
#include "json/unit.h"

#define MAX_WAYPOINTS 256
/* The longest a cell of a range can be. */
#define REACHED_ROOM 104

static const hx_unit_def *walker(const struct query_call *call)
{
    return &hx_unit_get(call->battle, call->unit)->def;
}

struct range_text {
    const hx_map *map;
    hx_range range;
    struct snippet *hexes; /* {"q":1,"r":2 for each cell, for its own item and for each `from` */
    bool with_ids;
};

static inline char *put_own_cell(char *to, const struct range_text *text, int32_t index)
{
    to = put_snippet(to, &text->hexes[index]);
    return text->with_ids ? put_tile(to, text->map, text->range.cells[index].cell) : to;
}

/* The hottest loop of the server: it neither tests for room nor calls anything. */
static char *put_reached(char *to, struct range_text text, bool through)
{
    for (int32_t i = 1; i < text.range.count; i++) {
        hx_reached reached = text.range.cells[i];
        if (reached.through != through)
            continue;
        to = put_integer(PUT_TEXT(put_own_cell(to, &text, i), ",\"cost\":"), reached.cost);
        to = put_snippet(PUT_TEXT(to, ",\"from\":"), &text.hexes[reached.from]);
        to = reached.zoc ? PUT_TEXT(to, "},\"zoc\":true},") : PUT_TEXT(to, "}},");
    }
    return put_array_end(to);
}

static bool write_range(const struct query_call *call, hx_range range, bool with_ids)
{
    size_t room = (size_t)(range.count + 1) * REACHED_ROOM;
    if (!answer_open(call, room))
        return false;
    /* The snippets borrow room beyond the reply's, which saves an allocation. */
    char *to = buffer_reserve(call->out, room + (size_t)range.count * sizeof(struct snippet));
    if (!to)
        return problem_no_memory(call->problem);
    struct range_text text = {call->map, range, (struct snippet *)(to + room), with_ids};
    bool crosses = false;
    for (int32_t i = 0; i < range.count; i++) {
        struct snippet *hex = &text.hexes[i];
        crosses |= range.cells[i].through;
        hex->length = put_hex(hex->text, hx_cell_hex(text.map, range.cells[i].cell)) - hex->text;
    }

    to = put_own_cell(PUT_TEXT(to, ",\"origin\":"), &text, 0);
    to = put_reached(PUT_TEXT(to, "},\"cells\":["), text, false);
    to = PUT_TEXT(to, ",\"through\":[");
    to = crosses ? put_reached(to, text, true) : put_array_end(to);
    buffer_commit(call->out, PUT_TEXT(to, "}"));
    return true;
}

bool answer_range(const struct query_call *call)
{
    bool ids = false;
    static const struct field fields[] = {{"ids", FIELD_BOOLEAN, .size = sizeof ids}, {0}};
    hx_range range;
    return answer_read(call, fields, &ids) &&
           problem_check(call->problem,
                         hx_query_range(call->battle, call->scratch, call->unit, &range)) &&
           write_range(call, range, ids);
}

static bool read_waypoints(const struct query_call *call, const char *text, hx_cell *stops,
                           int32_t *count)
{
    for (*count = 0; *text; text += *text == ';') {
        if (*count == MAX_WAYPOINTS)
            return problem_set(call->problem, PROBLEM_OVER_LIMIT,
                               "A path may have %d waypoints. Give fewer.", MAX_WAYPOINTS);
        size_t length = strcspn(text, ";");
        if (!url_read_cell(text, length, call->map, &stops[(*count)++], call->problem))
            return false;
        text += length;
    }
    return true;
}

bool answer_path(const struct query_call *call)
{
    struct given {
        hx_cell to;
        const char *via;
        bool ids;
    } given = {.via = ""};
    static const struct field fields[] = {
        {"to", FIELD_CELL, FIELD_AT(struct given, to), .required = true},
        {"via", FIELD_ANY, FIELD_AT(struct given, via)},
        {"ids", FIELD_BOOLEAN, FIELD_AT(struct given, ids)},
        {0},
    };
    hx_cell stops[MAX_WAYPOINTS + 1];
    int32_t count;
    if (!answer_read(call, fields, &given))
        return false;
    if (!read_waypoints(call, given.via, stops, &count))
        return problem_in_parameter(call->problem, "via");
    stops[count++] = given.to;

    hx_walk walk;
    hx_fault fault;
    hx_status status =
        hx_query_path(call->battle, call->scratch, call->unit, stops, count, &walk, &fault);
    bool barred = status == HX_OUT_OF_RANGE || status == HX_OCCUPIED || status == HX_IMPASSABLE;
    if (status != HX_OK && !barred)
        return problem_from_fault(call->problem, &fault);
    if (!answer_open(call, barred ? 0 : (size_t)walk.count * STEP_ROOM))
        return false;

    if (barred) {
        buffer_string(call->out, ",\"reachable\":false,\"reason\":",
                      problem_code_name((enum problem_code)status));
        cell_write(call->out, ",\"at\":", call->map, stops[fault.index]);
    } else {
        buffer_text(call->out, ",\"reachable\":true,");
        cell_write_walk(call->out, call->map, walker(call)->at, &walk, given.ids);
    }
    buffer_text(call->out, "}");
    return true;
}

static bool write_plan(const struct query_call *call, const hx_plan *plan, bool with_ids)
{
    size_t steps = 0;
    for (int32_t turn = 0; turn < plan->turns; turn++)
        steps += (size_t)plan->legs[turn].count;
    if (!answer_open(call, steps * STEP_ROOM))
        return false;

    struct buffer *out = call->out;
    buffer_boolean(out, ",\"reachable\":", plan->outlook == HX_PLAN_REACHABLE);
    buffer_string(out, ",\"reason\":", plan_reason(plan));
    buffer_integer(out, ",\"turns\":", plan->turns);
    buffer_string(out, ",\"target\":", unit_id(call->battle, plan->target));
    buffer_integer(out, ",\"seed\":", plan->seed);
    buffer_text(out, ",\"legs\":[");
    hx_cell at = walker(call)->at;
    for (int32_t turn = 0; turn < plan->turns; turn++) {
        const hx_walk *leg = &plan->legs[turn];
        buffer_comma(out);
        buffer_text(out, "{");
        cell_write_walk(out, call->map, at, leg, with_ids);
        buffer_text(out, "}");
        at = leg->count ? leg->cells[leg->count - 1] : at;
    }
    buffer_text(out, "]}");
    return true;
}

bool answer_find_plan(const struct query_call *call, int32_t unit, const hx_plan_def *def,
                      hx_plan *plan)
{
    hx_fault fault;
    if (hx_query_plan(call->battle, call->scratch, unit, def, plan, &fault) == HX_OK)
        return true;
    problem_from_fault(call->problem, &fault);
    return problem_in_parameter(call->problem, fault.field);
}

bool answer_plan(const struct query_call *call)
{
    struct given {
        struct plan_request plan;
        bool ids;
    } given = {.plan.seed = PLAN_NO_SEED};
    static const struct field fields[] = {
        PLAN_FIELDS,
        {"ids", FIELD_BOOLEAN, FIELD_AT(struct given, ids)},
        {0},
    };
    if (!answer_read(call, fields, &given))
        return false;
    hx_plan_def def = plan_def(&given.plan);
    hx_plan plan;
    return answer_find_plan(call, call->unit, &def, &plan) && write_plan(call, &plan, given.ids);
}
