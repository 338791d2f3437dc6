/* Bodies, tried as actions from the master and from a team, and as a preview. */
#include "fuzz/harness.h"

#include "routes/query.h"
#include "json/journal.h"

static void check_replay(const hx_battle *before, const struct buffer *entry,
                         const hx_battle *after)
{
    struct problem problem;
    hx_battle *replayed = hx_battle_copy(before);
    REQUIRE(
        journal_replay(replayed, harness_scratch(false), entry->bytes, entry->length, &problem));
    harness_check_same(replayed, after);
    hx_battle_free(replayed);
}

/* Whatever blue sends, no red unit moves or ends a turn. */
static void check_red_is_idle(const hx_battle *before, const hx_battle *after)
{
    for (int32_t index = 0; index < hx_unit_count(after); index++) {
        const hx_unit *unit = hx_unit_get(after, index);
        const hx_unit *was = hx_unit_get(before, hx_unit_find(before, unit->def.id));
        REQUIRE(strcmp(was->def.team, "blue") == 0 ||
                (unit->def.at == was->def.at && unit->progress.turns_taken == 0));
    }
}

static bool act(const struct seat *seat, const char *body, size_t size)
{
    struct view view = harness_view();
    struct buffer entry = {0};
    struct problem problem;
    hx_battle *next = NULL;
    enum journal_outcome outcome = journal_act(&entry, &view, seat, body, size, &next, &problem);
    if (outcome == JOURNAL_REFUSED)
        harness_check_problem(&problem);
    if (outcome == JOURNAL_APPLIED) {
        harness_check_json(&entry);
        harness_check_battle(next);
        check_replay(view.battle, &entry, next);
        if (seat->role == SEAT_TEAM)
            check_red_is_idle(view.battle, next);
    } else {
        REQUIRE(!next && entry.length == 0);
    }
    hx_battle_free(next);
    buffer_free(&entry);
    return outcome == JOURNAL_APPLIED;
}

static void preview(const char *body, size_t size)
{
    struct view view = harness_view();
    struct buffer reply = {0};
    struct problem problem;
    if (query_preview(&reply, &view, body, size, &problem))
        harness_check_json(&reply);
    else
        harness_check_problem(&problem);
    buffer_free(&reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *body = (const char *)data;
    if (act(&(struct seat){.role = SEAT_MASTER}, body, size))
        act(&(struct seat){SEAT_TEAM, "blue"}, body, size);
    else
        preview(body, size);
    return 0;
}
