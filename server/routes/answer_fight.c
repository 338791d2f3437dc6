/* Queries about who acts and who can strike: order, targets, threat and danger. */
#include "routes/answer.h"

#include "json/unit.h"
#include "json/work.h"

#define DEFAULT_TURNS 10
#define PAIR_BYTES 32 /* about what a unit with a cell or a time takes */

bool answer_order(const struct query_call *call)
{
    struct given {
        int32_t n, weight;
    } given = {DEFAULT_TURNS, 0};
    static const struct field fields[] = {
        {"n", FIELD_INTEGER, FIELD_AT(struct given, n), .min = 1, .max = HX_MAX_TURNS},
        {"weight", FIELD_INTEGER, FIELD_AT(struct given, weight), .min = 1, .max = HX_MAX_PERCENT},
        {0},
    };
    hx_order order;
    if (!answer_read(call, fields, &given) ||
        !problem_check(call->problem, hx_query_order(call->battle, call->scratch, given.n,
                                                     given.weight, &order)) ||
        !answer_open(call, (size_t)order.count * PAIR_BYTES))
        return false;

    struct buffer *out = call->out;
    buffer_integer(out, ",\"time\":", hx_battle_progress(call->battle)->time);
    buffer_text(out, ",\"order\":[");
    for (int32_t i = 0; i < order.count; i++) {
        buffer_comma(out);
        buffer_string(out, "{\"unit\":", unit_id(call->battle, order.turns[i].unit));
        buffer_integer(out, ",\"time\":", order.turns[i].time);
        buffer_text(out, "}");
    }
    buffer_text(out, "]}");
    return true;
}

bool answer_targets(const struct query_call *call)
{
    hx_pairs targets;
    if (!answer_read(call, NULL, NULL) ||
        !problem_check(call->problem,
                       hx_query_targets(call->battle, call->scratch, call->unit, &targets)) ||
        !answer_open(call, (size_t)targets.count * PAIR_BYTES))
        return false;

    struct buffer *out = call->out;
    buffer_text(out, ",\"targets\":[");
    for (int32_t i = 0; i < targets.count;) {
        int32_t unit = targets.pairs[i].unit;
        buffer_comma(out);
        buffer_string(out, "{\"unit\":", unit_id(call->battle, unit));
        for (const char *before = ",\"from\":["; i < targets.count && targets.pairs[i].unit == unit;
             before = ",")
            cell_write(out, before, call->map, targets.pairs[i++].cell);
        buffer_text(out, "]}");
    }
    buffer_text(out, "]}");
    return true;
}

/* {"cells": [{"q", "r", "by"}]}, from pairs grouped by cell. */
static bool write_attackers(const struct query_call *call, hx_pairs found)
{
    struct buffer *out = call->out;
    if (!answer_open(call, (size_t)found.count * PAIR_BYTES))
        return false;
    buffer_text(out, ",\"cells\":[");
    for (int32_t i = 0; i < found.count; i++) {
        /* Long ids can make the reply many times what was charged for. */
        if (out->length > WORK_MAX_REPLY)
            return answer_afford(call, 0);
        char *to = buffer_reserve(out, CELL_ROOM + PUT_STRING_ROOM(HX_MAX_NAME));
        if (!to)
            return problem_no_memory(call->problem);
        hx_pair pair = found.pairs[i];
        if (i && pair.cell == found.pairs[i - 1].cell) {
            to = PUT_TEXT(to, ",");
        } else {
            to = i ? PUT_TEXT(to, "]},") : to;
            to = PUT_TEXT(put_cell(to, call->map, pair.cell, false), ",\"by\":[");
        }
        buffer_commit(out, put_string(to, unit_id(call->battle, pair.unit)));
    }
    buffer_text(out, found.count ? "]}]}" : "]}");
    return true;
}

bool answer_threat(const struct query_call *call)
{
    const char *team = NULL;
    static const struct field fields[] = {
        {"team", FIELD_NAME, .size = sizeof team, .required = true},
        {0},
    };
    hx_pairs threat;
    return answer_read(call, fields, &team) &&
           problem_check(call->problem,
                         hx_query_threat(call->battle, call->scratch, team, &threat)) &&
           write_attackers(call, threat);
}

bool answer_danger(const struct query_call *call)
{
    hx_pairs danger;
    return answer_read(call, NULL, NULL) &&
           problem_check(call->problem,
                         hx_query_danger(call->battle, call->scratch, call->unit, &danger)) &&
           write_attackers(call, danger);
}
