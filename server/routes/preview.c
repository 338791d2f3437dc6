/* Previews: the real actions on a trial copy, and then the real queries on that. */
#include "routes/query.h"

#include "json/action.h"
#include "json/event.h"

struct given {
    const cJSON *actions, *queries;
};

static bool read_body(const struct decoder *decoder, struct given *given)
{
    static const struct field fields[] = {
        {"actions", FIELD_ANY, FIELD_AT(struct given, actions)},
        {"queries", FIELD_ARRAY, FIELD_AT(struct given, queries), .max = ACTION_MAX_COUNT},
        {0},
    };
    if (!decode_object(decoder, decoder->document->root, "A preview", fields, given))
        return false;
    int32_t index = 0;
    for (const cJSON *item = given->queries ? given->queries->child : NULL; item;
         item = item->next, index++) {
        if (!cJSON_IsString(item)) {
            problem_set(decoder->problem, PROBLEM_INVALID,
                        "A query is text: its URL after the battle's id, such as \"order?n=10\".");
            problem_in_item(decoder->problem, index);
            return problem_in_field(decoder->problem, "queries");
        }
    }
    return true;
}

static bool ask(struct buffer *out, const struct view *view, const char *target,
                struct problem *problem)
{
    struct url url;
    if (!url_parse(&url, target, problem))
        return false;
    const struct query *query = query_find(&url, 0);
    if (!query || !query->previewable)
        return problem_set(problem, PROBLEM_ROUTE_NOT_FOUND,
                           "A preview has no query \"%.80s\". Give a read of the battle, such as "
                           "\"order?n=10\" or \"units/orc/plan\", but not map, board, log, events, "
                           "export or tokens. \"\" is the state.",
                           target);
    return query_run(out, query, view, &url, 0, problem);
}

static bool write_results(struct buffer *out, const struct view *view, const cJSON *list,
                          struct problem *problem)
{
    buffer_text(out, ",\"results\":[");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        buffer_comma(out);
        if (out->failed)
            break;
        if (ask(out, view, item->valuestring, problem))
            continue;
        /* The budget and the memory are the whole request's, and so is running out of them. */
        if (problem->code == PROBLEM_TOO_MUCH_WORK || problem->code == PROBLEM_NO_MEMORY)
            return false;
        problem_write(out, problem);
    }
    buffer_text(out, "]}");
    return !out->failed || problem_no_memory(problem);
}

static bool write_preview(struct play *play, struct view view)
{
    struct problem *problem = play->decoder.problem;
    struct given given = {0};
    if (!read_body(&play->decoder, &given))
        return false;

    size_t start = event_open_entry(play->events);
    if (given.actions) {
        if (!(view.battle = play->battle = action_copy_battle(view.battle, view.scratch, problem)))
            return false;
        if (!action_play(play, given.actions))
            return problem_in_field(problem, "actions");
    }
    event_close_entry(play->events, start, view.version, view.battle);
    return write_results(play->events, &view, given.queries, problem);
}

bool query_preview(struct buffer *out, const struct view *view, const char *body, size_t length,
                   struct problem *problem)
{
    struct document document;
    struct play play = {
        .decoder = {.document = &document, .map = hx_battle_map(view->battle), .problem = problem},
        .scratch = view->scratch,
        .seat = &(struct seat){.role = SEAT_MASTER},
        .events = out,
    };
    size_t before = out->length;
    bool written = document_parse(&document, body, length, view->scratch, problem) &&
                   write_preview(&play, *view);
    if (!written)
        buffer_rewind(out, before);
    hx_battle_free(play.battle);
    document_free(&document);
    return written;
}
