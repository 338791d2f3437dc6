#include "routes/stored.h"

#include "store/history.h"
#include "store/write.h"
#include "json/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_PAGE 1000                    /* battles, or entries */
#define LOG_PAGE_BYTES ((size_t)1 << 20) /* a page ends with the entry that passes it */

route_step route_store_step(route_call *call, store_status status)
{
    struct problem problem;
    switch (status) {
    case STORE_PENDING:
        return ROUTE_PARKED;
    case STORE_WOULD_BLOCK:
        return ROUTE_NEEDS_WAITING;
    case STORE_MISSING:
        problem_set(
            &problem, PROBLEM_BATTLE_NOT_FOUND,
            "There is no such battle. Check the id; GET /v1/battles lists those there are.");
        break;
    case STORE_FULL:
        problem_set(&problem, PROBLEM_FULL,
                    "The store is full, so nothing was changed. Delete battles or give the server "
                    "more room, then try again.");
        break;
    case STORE_DAMAGED:
        problem_set(&problem, PROBLEM_INTERNAL,
                    "What is stored for this battle cannot be read back; the server's log says "
                    "why. Restore it from a backup, or delete it.");
        break;
    default:
        problem_set(&problem, PROBLEM_UNAVAILABLE,
                    "The store cannot be used just now; the server's log says why. Try again, a "
                    "write with the same Idempotency-Key.");
    }
    return route_refuse(call, &problem);
}

static route_step finish(route_call *call, store_status status, const struct problem *problem)
{
    if (status == STORE_OK)
        return ROUTE_DONE;
    return status == STORE_REFUSED ? route_refuse(call, problem) : route_store_step(call, status);
}

/* ---- Writes ---- */

/* A proxy that compresses replies weakens their ETags, and a shell eats quotes: both are taken. */
static bool read_if_match(const char *text, store_request *request, struct problem *problem)
{
    if (!text || strcmp(text, "*") == 0)
        return true;
    while (request->expected_count < STORE_MAX_EXPECTED) {
        text += strspn(text, " \t");
        text += strncmp(text, "W/\"", 3) == 0 ? 2 : 0;
        bool quoted = *text == '"';
        text += quoted;
        size_t digits = strspn(text, "0123456789"), length = quoted ? strcspn(text, "\"") : digits;
        if (quoted ? !text[length] : !length)
            break;
        /* A tag that is not a version matches none. */
        request->expected[request->expected_count++] =
            digits && digits == length ? strtoll(text, NULL, 10) : -1;
        text += length + quoted;
        text += strspn(text, " \t");
        if (!*text)
            return true;
        if (*text++ != ',')
            break;
    }
    problem_set(problem, PROBLEM_BAD_REQUEST,
                "If-Match must be a version as the ETag gives it, such as \"7\"; a list of "
                "up to %d of them; or *.",
                STORE_MAX_EXPECTED);
    return problem_in_parameter(problem, "If-Match");
}

static bool check_key(const char *key, struct problem *problem)
{
    if (!key || (*key && strlen(key) <= STORE_MAX_KEY))
        return true;
    problem_set(problem, PROBLEM_BAD_REQUEST,
                "An Idempotency-Key must be 1 to %d bytes; a UUID serves well.", STORE_MAX_KEY);
    return problem_in_parameter(problem, "Idempotency-Key");
}

static bool hold_reply(void *call, size_t size, struct problem *problem)
{
    return route_hold_reply(call, size, problem);
}

typedef store_status writer(store_call *call, const store_request *request, store_result *result);

static store_status run_write(route_call *call, writer *write, store_result *result)
{
    const route_request *sent = &call->request;
    store_request request = {.id = call->battle_id,
                             .body = sent->body,
                             .length = sent->body_length,
                             .seat = &call->seat,
                             .key = sent->idempotency_key,
                             .credential = call->credential,
                             .scratch = call->scratch,
                             .hold_reply = hold_reply,
                             .context = call};
    result->reply = &call->reply.body;
    if (!url_read(call->url, NULL, NULL, NULL, &result->problem) ||
        !read_if_match(sent->if_match, &request, &result->problem) ||
        !check_key(request.key, &result->problem))
        return STORE_REFUSED;
    return write(&call->stored, &request, result);
}

route_step route_create(route_call *call)
{
    store_result result;
    store_status status = run_write(call, store_create, &result);
    if (status == STORE_OK) {
        call->reply.status = 201;
        call->reply.version = result.version;
        snprintf(call->reply.location, sizeof call->reply.location, "/v1/battles/%s", result.id);
        route_append_tokens(call, result.id, result.created);
        buffer_text(&call->reply.body, "}");
    }
    return finish(call, status, &result.problem);
}

route_step route_actions(route_call *call)
{
    store_result result;
    store_status status = run_write(call, store_act, &result);
    if (status == STORE_OK)
        call->reply.version = result.version;
    return finish(call, status, &result.problem);
}

route_step route_delete(route_call *call)
{
    store_result result;
    store_status status = run_write(call, store_delete, &result);
    if (status == STORE_OK)
        call->reply.status = 204;
    return finish(call, status, &result.problem);
}

/* ---- Reads ---- */

struct listing {
    const char *after;
    int32_t limit, count;
    char last[STORE_ID_LENGTH + 1];
    struct buffer *out;
};

/* One more than the limit is asked for, to learn whether another page follows. */
static void list_battle(void *context, const store_summary *battle)
{
    struct listing *page = context;
    if (page->count++ == page->limit)
        return;
    snprintf(page->last, sizeof page->last, "%s", battle->id);
    buffer_comma(page->out);
    buffer_string(page->out, "{\"id\":", battle->id);
    buffer_integer(page->out, ",\"version\":", battle->version);
    buffer_integer(page->out, ",\"created\":", battle->created);
    buffer_integer(page->out, ",\"updated\":", battle->updated);
    buffer_text(page->out, "}");
}

route_step route_list(route_call *call)
{
    static const struct field fields[] = {
        {"after", FIELD_NAME, FIELD_AT(struct listing, after)},
        {"limit", FIELD_INTEGER, FIELD_AT(struct listing, limit), .min = 1, .max = MAX_PAGE},
        {0},
    };
    struct listing page = {.after = "", .limit = 100, .out = &call->reply.body};
    struct problem problem;
    if (!url_read(call->url, fields, NULL, &page, &problem))
        return route_refuse(call, &problem);
    if (!call->stored.may_block)
        return ROUTE_NEEDS_WAITING;
    buffer_text(page.out, "{\"battles\":[");
    store_status status =
        store_list(call->stored.store, page.after, page.limit + 1, list_battle, &page);
    buffer_string(page.out, "],\"next\":", page.count > page.limit ? page.last : NULL);
    buffer_text(page.out, "}");
    return finish(call, status, &problem);
}

/* Reads the parameters and takes the battle. */
static store_status begin_read(route_call *call, const struct field *fields, void *into,
                               const store_battle **battle, struct problem *problem)
{
    store_status status = store_take(&call->stored, call->battle_id, battle);
    if (status != STORE_OK)
        return status;
    call->reply.version = (*battle)->version;
    return url_read(call->url, fields, NULL, into, problem) ? STORE_OK : STORE_REFUSED;
}

bool route_check_since(int64_t since, int64_t version, const char *parameter,
                       struct problem *problem)
{
    if (since <= version)
        return true;
    problem_set(problem, PROBLEM_INVALID,
                "The battle is only at version %" PRId64 ", so nothing can follow %" PRId64
                ". Read its state again.",
                version, since);
    return problem_in_parameter(problem, parameter);
}

struct log_page {
    int64_t since;
    int32_t limit;
    struct buffer *out;
};

static bool log_entry(void *context, const store_entry *entry)
{
    struct log_page *page = context;
    buffer_comma(page->out);
    buffer_append(page->out, entry->text, entry->length);
    page->since = entry->version;
    return page->out->length < LOG_PAGE_BYTES;
}

route_step route_log(route_call *call)
{
    static const struct field fields[] = {
        {"since", FIELD_INTEGER, FIELD_AT(struct log_page, since), .max = HX_MAX_TIME},
        {"limit", FIELD_INTEGER, FIELD_AT(struct log_page, limit), .min = 1, .max = MAX_PAGE},
        {0},
    };
    struct log_page page = {.limit = MAX_PAGE, .out = &call->reply.body};
    const store_battle *battle;
    struct problem problem;
    store_status status = begin_read(call, fields, &page, &battle, &problem);
    if (status != STORE_OK)
        return finish(call, status, &problem);
    if (!route_check_since(page.since, battle->version, "since", &problem))
        return route_refuse(call, &problem);

    buffer_integer(page.out, "{\"version\":", battle->version);
    buffer_text(page.out, ",\"entries\":[");
    int64_t left = battle->version - page.since;
    if (left > 0 && !call->stored.may_block)
        return ROUTE_NEEDS_WAITING;
    if (left > 0)
        status = store_read_entries(call->stored.store, battle->id, page.since,
                                    left < page.limit ? left : page.limit, log_entry, &page);
    if (page.since < battle->version)
        buffer_integer(page.out, "],\"next\":", page.since);
    else
        buffer_text(page.out, "],\"next\":null");
    buffer_text(page.out, "}");
    return finish(call, status, &problem);
}

struct export_options {
    bool history;
};

route_step route_export(route_call *call)
{
    static const struct field fields[] = {
        {"history", FIELD_BOOLEAN, FIELD_AT(struct export_options, history)},
        {0},
    };
    struct export_options options = {.history = true};
    const store_battle *battle;
    struct problem problem;
    store_status status = begin_read(call, fields, &options, &battle, &problem);
    if (status != STORE_OK)
        return finish(call, status, &problem);
    if (call->lane == LANE_FAST)
        return ROUTE_NEEDS_WAITING;
    if (options.history)
        status = store_export(call->stored.store, battle, &call->reply.body, &problem);
    else
        setup_write_export(&call->reply.body, battle->state, battle->version);
    return finish(call, status, &problem);
}
