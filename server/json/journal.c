#include "json/journal.h"

#include "json/action.h"
#include "json/event.h"
#include "json/replay.h"
#include "json/terrain.h"

static bool write_entry(const struct play *play, int64_t version)
{
    struct buffer *out = play->events;
    size_t start = event_open_entry(out);
    if (!action_play(play, play->decoder.document->root))
        return false;
    event_close_entry(out, start, version, play->battle);
    buffer_text(out, "}");
    return !out->failed || problem_no_memory(play->decoder.problem);
}

static enum journal_outcome act(struct play *play, const struct view *view, hx_battle **next)
{
    const cJSON *body = play->decoder.document->root;
    struct problem *problem = play->decoder.problem;
    if (action_is_undo(body))
        return JOURNAL_UNDO;
    if (cJSON_IsArray(body) && !body->child) {
        problem_set(problem, PROBLEM_INVALID, "The array holds no action. Send one or more.");
        return JOURNAL_REFUSED;
    }
    if (!(play->battle = action_copy_battle(view->battle, view->scratch, problem)))
        return JOURNAL_REFUSED;

    size_t length = play->events->length;
    if (!write_entry(play, view->version + 1)) {
        buffer_rewind(play->events, length);
        hx_battle_free(play->battle);
        return JOURNAL_REFUSED;
    }
    *next = play->battle;
    return JOURNAL_APPLIED;
}

enum journal_outcome journal_act(struct buffer *entry, const struct view *view,
                                 const struct seat *seat, const char *body, size_t length,
                                 hx_battle **next, struct problem *problem)
{
    if (seat->role == SEAT_SPECTATOR) {
        problem_set(problem, PROBLEM_FORBIDDEN,
                    "A spectator cannot act. Use a team's token or the master's, or a preview.");
        return JOURNAL_REFUSED;
    }
    struct document document;
    struct play play = {
        .decoder = {.document = &document, .map = hx_battle_map(view->battle), .problem = problem},
        .scratch = view->scratch,
        .seat = seat,
        .events = entry,
    };
    enum journal_outcome outcome = document_parse(&document, body, length, view->scratch, problem)
                                       ? act(&play, view, next)
                                       : JOURNAL_REFUSED;
    document_free(&document);
    return outcome;
}

void journal_write_undo(struct buffer *entry, const struct view *view, const hx_battle *restored,
                        int64_t undone)
{
    struct view after = {.battle = restored, .id = view->id, .version = view->version + 1};
    size_t start = event_open_entry(entry);
    buffer_integer(entry, "{\"type\":\"" EVENT_UNDONE "\",\"version\":", undone);
    buffer_text(entry, ",\"state\":");
    state_write(entry, &after);
    buffer_text(entry, ",\"terrain\":");
    terrain_write_changes(entry, restored, view->battle);
    buffer_text(entry, "}");
    event_close_entry(entry, start, after.version, restored);
    buffer_text(entry, "}");
}

bool journal_replay(hx_battle *battle, hx_scratch *scratch, const char *entry, size_t length,
                    struct problem *problem)
{
    struct document document;
    struct decoder decoder = {
        .document = &document, .map = hx_battle_map(battle), .problem = problem};
    struct entry given;
    bool replayed = document_parse(&document, entry, length, NULL, problem) &&
                    replay_read_entry(&decoder, document.root, &given) &&
                    replay_events(&decoder, given.events, battle, scratch, NULL);
    document_free(&document);
    return replayed;
}
