/* Exports with a log. */
#include "json/wire.h"

#include "support/dice.h"
#include "support/state.h"

/* A battle with every version it can go back to, as a store keeps one. */
struct game {
    hx_battle *battle, *earlier[2 * JOURNAL_MAX_UNDO];
    int64_t version, made[2 * JOURNAL_MAX_UNDO];
    int depth;
    struct buffer log, heard;
};

static bool hear(void *context, const struct setup_step *step, struct problem *problem)
{
    (void)problem;
    struct buffer *heard = context;
    if (step->version == 0)
        return true;
    EXPECT_EQUAL(step->undone != 0, memmem(step->text, step->length, "undone", 6) != NULL);
    buffer_text(heard, step->version > 1 ? "," : "");
    buffer_append(heard, step->text, step->length);
    buffer_text(heard, step->team ? step->team : "");
    return true;
}

static struct view next_entry(struct game *game)
{
    struct view view = wire_view(game->battle);
    view.version = game->version++;
    buffer_comma(&game->log);
    return view;
}

static void act(struct game *game, const char *body)
{
    struct view view = next_entry(game);
    game->earlier[game->depth] = game->battle;
    game->made[game->depth++] = game->version;
    EXPECT_EQUAL(journal_act(&game->log, &view, &wire_master, wire_json(body), strlen(body),
                             &game->battle, &wire_problem),
                 JOURNAL_APPLIED);
}

static void undo(struct game *game)
{
    struct view view = next_entry(game);
    game->depth--;
    journal_write_undo(&game->log, &view, game->earlier[game->depth], game->made[game->depth]);
    hx_battle_free(game->battle);
    game->battle = game->earlier[game->depth];
}

static hx_battle *import(struct game *game, const char *log)
{
    struct buffer export = {0};
    setup_open_export(&export, WIRE_DUEL, strlen(WIRE_DUEL), game->version);
    buffer_text(&export, log);
    setup_close_export(&export);
    buffer_clear(&game->heard);
    struct setup_source source = {
        wire_json(buffer_terminate(&export)), export.length, 0, "b1", hear, &game->heard};
    buffer_free(&export);
    return setup_read(&source, wire_scratch(), &wire_problem);
}

static void expect_import(struct game *game)
{
    hx_battle *imported = import(game, buffer_terminate(&game->log));
    EXPECT_THAT(imported, "%s: %s", wire_refusal(), wire_problem.detail);
    EXPECT_SAME_STATE(imported, game->battle);
    EXPECT_TEXT(buffer_terminate(&game->heard), buffer_terminate(&game->log));
    hx_battle_free(imported);
}

static void end(struct game *game)
{
    while (game->depth)
        hx_battle_free(game->earlier[--game->depth]);
    hx_battle_free(game->battle);
    buffer_free(&game->log);
    buffer_free(&game->heard);
}

TEST(a_log_with_undos_gives_the_same_battle_and_the_same_entries)
{
    static const char *const bodies[] = {
        "{'type':'auto'}",
        "[{'type':'end_turn','weight':30},{'type':'auto'}]",
        "{'type':'set_terrain','at':5,'terrain':'f'}",
        "{'type':'set_terrain','at':5,'terrain':'#'}",
        "{'type':'haste','unit':'bob','percent':300,'turns':2}",
        "{'type':'update_unit','unit':'ann','set':{'hp':90,'data':{'n':0.10}}}",
        "{'type':'update_unit','unit':'bob','set':{'hp':90,'speed':33}}",
    };
    for (int seed = 0; seed < runner_rounds(60); seed++) {
        runner_note("seed %d", seed);
        dice d = {(uint64_t)seed};
        struct game game = {.battle = wire_setup(WIRE_DUEL)};
        for (int step = 0; step < 20; step++) {
            if (game.depth && dice_chance(&d, 35))
                undo(&game);
            else
                act(&game, DICE_PICK(&d, bodies));
        }
        expect_import(&game);
        end(&game);
    }
}

TEST(an_undo_names_its_version_and_the_terrain_it_restores)
{
    struct game game = {.battle = wire_setup(WIRE_DUEL)};
    act(&game, "{'type':'set_terrain','at':1,'terrain':'f'}");
    undo(&game);
    EXPECT_PART(wire_text(&game.log), "{'version':2,'time':4,'active':'ann','events':[{'type':"
                                      "'undone','version':1,'state':{'id':'b1','version':2,");
    EXPECT_PART(wire_text(&game.log), "'terrain':[{'at':{'q':1,'r':0},'terrain':'.'}]}]}");
    end(&game);
}

TEST(a_log_cannot_undo_deeper_than_a_battle_can)
{
    struct game game = {.battle = wire_setup(WIRE_DUEL)};
    while (game.depth <= JOURNAL_MAX_UNDO)
        act(&game, "{'type':'end_turn'}");
    while (game.depth > 1)
        undo(&game);
    expect_import(&game);
    undo(&game);
    EXPECT(!import(&game, buffer_terminate(&game.log)));
    EXPECT_TEXT(wire_refusal(), "422 invalid /log/201");
    end(&game);
}

#define ENDED "{'type':'turn_ended','unit':'ann','weight':100}"
#define BEGAN "{'type':'turn_began','unit':'bob','time':5}"

TEST(a_log_that_is_not_what_would_happen_is_refused)
{
    static const struct {
        const char *entry, *refusal;
    } cases[] = {
        {"1", "422 invalid /log/0"},
        {"{'version':2,'events':[]}", "422 invalid /log/0/version"},
        {"{'version':1,'events':[],'note':1}", "422 unknown_field /log/0/note"},
        {"{'version':1,'time':9,'events':[]}", "422 invalid /log/0/time"},
        {"{'version':1,'events':[" ENDED "]}", "422 invalid /log/0/events"},
        {"{'version':1,'events':[" BEGAN "]}", "422 invalid /log/0/events"},
        {"{'version':1,'events':[" ENDED ",{'type':'turn_began','unit':'ann'}]}",
         "422 invalid /log/0/events/1/unit"},
        {"{'version':1,'events':[" ENDED "," BEGAN "," ENDED "]}",
         "422 not_active /log/0/events/2/unit"},
        {"{'version':1,'events':[{'type':'flew'}]}", "422 invalid /log/0/events/0/type"},
        {"{'version':1,'events':[{'type':'undone','version':1}]}", "422 invalid /log/0"},
    };
    struct game game = {.version = 1};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        runner_note("%s", cases[i].entry);
        EXPECT(!import(&game, cases[i].entry));
        EXPECT_TEXT(wire_refusal(), cases[i].refusal);
    }
    game.battle = import(&game, "{'team':'blue','events':[" ENDED "," BEGAN "],'version':1}");
    EXPECT_TEXT(wire_text(&game.heard),
                "{'version':1,'time':5,'active':'bob','events':[" ENDED "," BEGAN "]}blue");
    end(&game);
}
