#include "json/history.h"

#include "json/action.h"
#include "json/event.h"
#include "json/journal.h"
#include "json/replay.h"
#include "json/work.h"

#include <inttypes.h>
#include <stdlib.h>

/* What is known of each version before the replay starts. */
struct version {
    int32_t undoes; /* for an undo, the version it takes back */
    int32_t below;  /* for a request, the one that was next to be undone when it came */
    bool is_undone;
    hx_battle *before; /* kept, from then until its undo */
};

struct history {
    const struct decoder *decoder;
    const struct setup_source *source;
    hx_scratch *scratch;
    hx_battle **battle;
    struct version *versions;
    struct buffer text;
    size_t written;
};

static bool is_undo(const cJSON *entry)
{
    const cJSON *events = document_member(entry, "events");
    const cJSON *type = document_member(events ? events->child : NULL, "type");
    return cJSON_IsString(type) && strcmp(type->valuestring, EVENT_UNDONE) == 0;
}

/* Pairs each undo with its request, so that only those few battles have to be kept. */
static bool pair_undos(const struct history *history, const cJSON *log)
{
    struct version *versions = history->versions;
    int32_t version = 1, top = 0, depth = 0;
    for (const cJSON *entry = log->child; entry; entry = entry->next, version++) {
        if (!is_undo(entry)) {
            versions[version].below = top;
            top = version;
            depth += depth < JOURNAL_MAX_UNDO;
        } else if (depth-- > 0) {
            versions[version].undoes = top;
            versions[top].is_undone = true;
            top = versions[top].below;
        } else {
            problem_set(history->decoder->problem, PROBLEM_INVALID,
                        "This entry is an undo, but no request within %d is left to take back.",
                        JOURNAL_MAX_UNDO);
            return problem_in_item(history->decoder->problem, version - 1);
        }
    }
    return true;
}

static bool is_same_scalar(const cJSON *a, const cJSON *b)
{
    if (cJSON_IsString(a))
        return strcmp(a->valuestring, b->valuestring) == 0;
    return !cJSON_IsNumber(a) || a->valuedouble == b->valuedouble;
}

/* A unit's data is whatever the log says, and the id in an undo's state is the old battle's. */
static bool is_compared(const cJSON *member)
{
    return strcmp(member->string, "data") != 0 && strcmp(member->string, "id") != 0;
}

/* Whether all that `given` says is so in `real`, whose objects are small. */
static bool check_agreement(const cJSON *given, const cJSON *real, struct problem *problem)
{
    if (!real || given->type != real->type || !is_same_scalar(given, real) ||
        (cJSON_IsArray(given) && cJSON_GetArraySize(given) != cJSON_GetArraySize(real)))
        return problem_set(problem, PROBLEM_INVALID,
                           "Playing the log gives something else here, so the setup or the log has "
                           "been changed. Export it again, or remove \"log\" and \"version\".");
    int32_t index = 0;
    const cJSON *item = real->child;
    for (const cJSON *child = given->child; child; child = child->next, index++) {
        if (cJSON_IsArray(given)) {
            if (!check_agreement(child, item, problem))
                return problem_in_item(problem, index);
            item = item->next;
        } else if (is_compared(child) &&
                   !check_agreement(child, document_member(real, child->string), problem)) {
            return problem_in_field(problem, child->string);
        }
    }
    return true;
}

static bool check_entry(const struct history *history, const cJSON *entry)
{
    struct problem *problem = history->decoder->problem;
    struct document real;
    bool agrees =
        document_parse(&real, history->text.bytes, history->text.length, history->scratch, problem);
    for (const cJSON *member = entry->child; agrees && member; member = member->next)
        if (strcmp(member->string, "team") != 0)
            agrees = check_agreement(member, document_member(real.root, member->string), problem) ||
                     problem_in_field(problem, member->string);
    document_free(&real);
    return agrees;
}

static void undo(struct history *history, int32_t version)
{
    int32_t undone = history->versions[version].undoes;
    hx_battle **restored = &history->versions[undone].before;
    struct view view = {*history->battle, history->source->id, version - 1, history->scratch};
    journal_write_undo(&history->text, &view, *restored, undone);
    hx_battle_free(*history->battle);
    *history->battle = *restored;
    *restored = NULL;
}

static bool redo(struct history *history, int32_t version, const cJSON *events)
{
    struct problem *problem = history->decoder->problem;
    struct version *known = &history->versions[version];
    if (known->is_undone &&
        !(known->before = action_copy_battle(*history->battle, history->scratch, problem)))
        return false;
    size_t start = event_open_entry(&history->text);
    if (!replay_events(history->decoder, events, *history->battle, history->scratch,
                       &history->text))
        return problem_in_field(problem, "events");
    event_close_entry(&history->text, start, version, *history->battle);
    buffer_text(&history->text, "}");
    return true;
}

static bool replay_entry(struct history *history, int32_t version, const cJSON *node,
                         struct setup_step *step)
{
    struct problem *problem = history->decoder->problem;
    struct buffer *text = &history->text;
    struct entry entry;
    if (!replay_read_entry(history->decoder, node, &entry))
        return false;
    if (entry.version != version) {
        problem_set(problem, PROBLEM_INVALID,
                    "This entry has version %" PRId64 " where %d is due. Give the whole log.",
                    entry.version, version);
        return problem_in_field(problem, "version");
    }

    buffer_clear(text);
    int32_t undone = history->versions[version].undoes;
    if (undone)
        undo(history, version);
    else if (!redo(history, version, entry.events))
        return false;
    if (text->failed)
        return problem_no_memory(problem);
    history->written += text->length;
    *step = (struct setup_step){version,      *history->battle, text->bytes,
                                text->length, undone,           entry.team};
    return work_write(history->scratch, text->length, history->written, problem) &&
           check_entry(history, node);
}

static bool replay_log(struct history *history, const cJSON *log)
{
    const struct setup_source *source = history->source;
    struct problem *problem = history->decoder->problem;
    if (!pair_undos(history, log))
        return problem_in_field(problem, "log");
    int32_t version = 1;
    for (const cJSON *entry = log->child; entry; entry = entry->next, version++) {
        struct setup_step step;
        if (!replay_entry(history, version, entry, &step)) {
            problem_of_document(problem);
            problem_in_item(problem, version - 1);
            return problem_in_field(problem, "log");
        }
        if (source->visit && !source->visit(source->context, &step, problem))
            return false;
    }
    return true;
}

bool history_replay(const struct decoder *decoder, const cJSON *log,
                    const struct setup_source *source, hx_scratch *scratch, hx_battle **battle)
{
    int32_t count;
    struct history history = {decoder, source, scratch, battle,
                              .versions =
                                  decode_room(decoder, log, sizeof(struct version), &count)};
    if (!history.versions)
        return false;
    bool replayed = replay_log(&history, log);
    for (int32_t version = 1; version <= count; version++)
        hx_battle_free(history.versions[version].before);
    free(history.versions);
    buffer_free(&history.text);
    return replayed;
}
