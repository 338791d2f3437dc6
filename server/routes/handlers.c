#include "routes/handlers.h"

#include "routes/feed.h"
#include "routes/router.h"
#include "routes/stored.h"

#include <stdlib.h>

/* A handler of the battle as it stands: it appends the reply, or sets the problem. */
typedef bool battle_reader(route_call *call, const struct view *view, struct problem *problem);

static route_step read_battle(route_call *call, battle_reader *read)
{
    const store_battle *battle;
    store_status status = store_take(&call->stored, call->battle_id, &battle);
    if (status != STORE_OK)
        return route_store_step(call, status);
    struct view view = {battle->state, battle->id, battle->version, call->scratch};
    struct problem problem;
    call->reply.version = battle->version;
    return read(call, &view, &problem) ? ROUTE_DONE : route_refuse(call, &problem);
}

static bool has_no_parameters(const route_call *call, struct problem *problem)
{
    return url_read(call->url, NULL, NULL, NULL, problem);
}

static bool read_query(route_call *call, const struct view *view, struct problem *problem)
{
    const struct query *query = call->route->query;
    if (query->plain_text)
        call->reply.content_type = "text/plain; charset=utf-8";
    return query_run(&call->reply.body, query, view, call->url, ROUTE_BATTLE_SEGMENTS, problem);
}

route_step route_query(route_call *call)
{
    return read_battle(call, read_query);
}

static bool read_preview(route_call *call, const struct view *view, struct problem *problem)
{
    return has_no_parameters(call, problem) &&
           query_preview(&call->reply.body, view, call->request.body, call->request.body_length,
                         problem);
}

route_step route_preview(route_call *call)
{
    return read_battle(call, read_preview);
}

void route_append_tokens(route_call *call, const char *battle_id, const hx_battle *battle)
{
    if (!call->router->access.key)
        return;
    buffer_text(&call->reply.body, ",\"tokens\":");
    access_write_tokens(&call->reply.body, &call->router->access, battle_id, battle);
}

static bool read_tokens(route_call *call, const struct view *view, struct problem *problem)
{
    enum { CELLS_PER_TOKEN = 32 }; /* a hash takes about as long as searching this many */
    if (!has_no_parameters(call, problem))
        return false;
    if (!hx_scratch_spend(view->scratch, CELLS_PER_TOKEN * hx_unit_count(view->battle)))
        return problem_check(problem, HX_TOO_MUCH_WORK);
    buffer_integer(&call->reply.body, "{\"version\":", view->version);
    route_append_tokens(call, view->id, view->battle);
    buffer_text(&call->reply.body, call->router->access.key ? "}" : ",\"tokens\":null}");
    return true;
}

route_step route_tokens(route_call *call)
{
    return read_battle(call, read_tokens);
}

/* The version that a stream starts after: where the client left off, or else the present. */
static bool read_since(const route_call *call, int64_t version, int64_t *since,
                       struct problem *problem)
{
    static const struct field fields[] = {
        {"since", FIELD_INTEGER, .size = sizeof(int64_t), .max = HX_MAX_TIME},
        {0},
    };
    *since = version;
    if (!url_read(call->url, fields, NULL, since, problem))
        return false;
    const char *last = call->request.last_event_id;
    bool resumes = last && *last;
    if (resumes && last[strspn(last, "0123456789")])
        return problem_set(problem, PROBLEM_BAD_REQUEST,
                           "Last-Event-ID must be the id of a message, which is a version.") ||
               problem_in_parameter(problem, "Last-Event-ID");
    if (resumes)
        *since = strtoll(last, NULL, 10);
    return route_check_since(*since, version, resumes ? "Last-Event-ID" : "since", problem);
}

route_step route_events(route_call *call)
{
    const store_battle *battle;
    store_status status = store_take(&call->stored, call->battle_id, &battle);
    if (status != STORE_OK)
        return route_store_step(call, status);
    int64_t since;
    struct problem problem;
    if (!read_since(call, battle->version, &since, &problem))
        return route_refuse(call, &problem);
    status = feed_open(call, since, &call->reply.feed);
    if (status != STORE_OK)
        return route_store_step(call, status);
    call->reply.content_type = "text/event-stream";
    return ROUTE_DONE;
}

route_step route_health(route_call *call)
{
    struct problem problem;
    if (!has_no_parameters(call, &problem))
        return route_refuse(call, &problem);
    if (!store_is_healthy(call->router->store)) {
        problem_set(&problem, PROBLEM_UNAVAILABLE,
                    "The database cannot be reached. The server keeps trying to reconnect.");
        return route_refuse(call, &problem);
    }
    buffer_text(&call->reply.body, "{\"status\":\"ok\"}");
    return ROUTE_DONE;
}

route_step route_metrics(route_call *call)
{
    struct problem problem;
    if (!has_no_parameters(call, &problem))
        return route_refuse(call, &problem);
    call->reply.content_type = "text/plain; version=0.0.4; charset=utf-8";
    metrics_write(&call->reply.body, call->router);
    return ROUTE_DONE;
}

const struct embedded *route_find_file(const struct url *url)
{
    const struct embedded *file = embedded_files;
    while (file->path && !url_matches(url, 0, file->path))
        file++;
    return file->path ? file : NULL;
}

route_step route_file(route_call *call)
{
    call->reply.file = route_find_file(call->url);
    call->reply.content_type = call->reply.file->content_type;
    return ROUTE_DONE;
}
