#include "routes/answer.h"

#include "json/work.h"

#define UNIT_PREFIX "units/{unit}/"

static bool answer_state(const struct query_call *call)
{
    if (!answer_read(call, NULL, NULL) || !answer_afford(call, state_size(call->battle)))
        return false;
    state_write(call->out, call->view);
    return true;
}

const struct query queries[QUERY_COUNT] = {
    {"range", UNIT_PREFIX "range", answer_range, .previewable = true},
    {"path", UNIT_PREFIX "path", answer_path, .previewable = true},
    {"plan", UNIT_PREFIX "plan", answer_plan, .previewable = true},
    {"neighbors", "neighbors", answer_neighbors, .previewable = true},
    {"order", "order", answer_order, .previewable = true},
    {"state", "", answer_state, .previewable = true},
    {"targets", UNIT_PREFIX "targets", answer_targets, .previewable = true},
    {"danger", UNIT_PREFIX "danger", answer_danger, .previewable = true},
    {"threat", "threat", answer_threat, .previewable = true},
    {"sight", "sight", answer_sight, .previewable = true},
    {"cell", "cells/{cell}", answer_cell, .previewable = true},
    {"map", "map", answer_map, .previewable = false},
    {"board", "board", answer_board, .plain_text = true},
};

const struct query *query_find(const struct url *url, int first)
{
    for (const struct query *query = queries; query < queries + QUERY_COUNT; query++)
        if (url_matches(url, first, query->pattern))
            return query;
    return NULL;
}

static bool find_unit(const struct query_call *call, const char *id, enum problem_code code,
                      int32_t *unit)
{
    *unit = hx_unit_find(call->battle, id);
    return *unit != HX_NO_UNIT ||
           problem_set(call->problem, code,
                       "The battle has no unit \"%.*s\". Its state lists those it has now.",
                       HX_MAX_NAME, id);
}

bool query_run(struct buffer *out, const struct query *query, const struct view *view,
               const struct url *url, int first, struct problem *problem)
{
    struct query_call call = {
        .out = out,
        .view = view,
        .battle = view->battle,
        .map = hx_battle_map(view->battle),
        .scratch = view->scratch,
        .url = url,
        .argument = url->segment_count > first + 1 ? url->segments[first + 1] : NULL,
        .unit = HX_NO_UNIT,
        .problem = problem,
    };
    if (strncmp(query->pattern, UNIT_PREFIX, strlen(UNIT_PREFIX)) == 0 &&
        !find_unit(&call, call.argument, PROBLEM_UNIT_NOT_FOUND, &call.unit))
        return false;

    size_t length = out->length;
    if (query->answer(&call) && (!out->failed || problem_no_memory(problem)))
        return true;
    buffer_rewind(out, length);
    return false;
}

bool answer_read(const struct query_call *call, const struct field *fields, void *into)
{
    return url_read(call->url, fields, call->map, into, call->problem);
}

bool answer_find_unit(const struct query_call *call, const char *parameter, const char *id,
                      int32_t *unit)
{
    *unit = HX_NO_UNIT;
    return !id || find_unit(call, id, PROBLEM_UNKNOWN_UNIT, unit) ||
           problem_in_parameter(call->problem, parameter);
}

bool answer_refuse(const struct query_call *call, enum problem_code code, const char *parameter,
                   const char *detail)
{
    problem_set(call->problem, code, "%s", detail);
    return problem_in_parameter(call->problem, parameter);
}

bool answer_afford(const struct query_call *call, size_t size)
{
    return work_write(call->scratch, size, call->out->length + size, call->problem);
}

bool answer_open(const struct query_call *call, size_t size)
{
    if (!answer_afford(call, size))
        return false;
    buffer_integer(call->out, "{\"version\":", call->view->version);
    return true;
}
