/* On seeded random battles, whatever goes through JSON comes out as the core alone would have it.
 */
#include "json/wire.h"

#include "support/random_battle.h"
#include "support/state.h"
#include "json/snapshot.h"

#define STEPS 25

/* ---- Actions as a client writes them, with cells as tile ids ---- */

static void write_def(struct buffer *out, const hx_map *map, const hx_unit_def *def)
{
    buffer_format(out, "'team':'%s','at':%d,'move':%d,'speed':%d,'charge':%d,'hp':%d,'power':%d",
                  def->team, hx_cell_tile(map, def->at), def->move, def->speed, def->charge,
                  def->hp, def->power);
    buffer_format(out, ",'reach':[%d,%d],'data':%s", def->reach_min, def->reach_max,
                  def->data ? def->data : "null");
    buffer_string(out, ",'movement':", def->movement);
    buffer_boolean(out, ",'zoc':", def->zoc);
    buffer_boolean(out, ",'ignores_zoc':", def->ignores_zoc);
    buffer_nonzero(out, ",'base_wait':", def->base_wait);
    buffer_text(out, "}");
}

static void write_auto(struct buffer *out, const hx_map *map, const hx_action *action)
{
    const hx_plan_def *plan = &action->plan;
    buffer_string(out, "'auto','target':", plan->target);
    buffer_text(out, plan->strategy == HX_STRATEGY_STEPS ? ",'strategy':'steps'" : "");
    if (plan->to != HX_NO_CELL)
        buffer_integer(out, ",'to':", hx_cell_tile(map, plan->to));
    if (plan->has_seed)
        buffer_integer(out, ",'seed':", plan->seed);
    for (int32_t i = 0; i < action->team_count; i++)
        buffer_string(out, i ? "," : ",'teams':[", action->teams[i]);
    if (action->team_count)
        buffer_integer(out, "],'max_turns':", action->max_turns);
}

static void write_move(struct buffer *out, const hx_map *map, const hx_action *action)
{
    if (action->at != HX_NO_CELL) {
        buffer_integer(out, "'move','to':", hx_cell_tile(map, action->at));
        return;
    }
    buffer_text(out, "'move','path':[");
    for (int32_t i = 0; i < action->path_count; i++)
        buffer_integer(out, i ? "," : "", hx_cell_tile(map, action->path[i]));
    buffer_text(out, "]");
}

static const char *write_action(struct buffer *out, const hx_map *map, const hx_action *action)
{
    buffer_clear(out);
    buffer_text(out, "{'type':");
    switch (action->type) {
    case HX_MOVE:
        write_move(out, map, action);
        break;
    case HX_ATTACK:
        buffer_string(out, "'attack','target':", action->target);
        if (action->has_damage)
            buffer_integer(out, ",'damage':", action->damage);
        break;
    case HX_END_TURN:
        buffer_nonzero(out, "'end_turn','weight':", action->weight);
        break;
    case HX_AUTO:
        write_auto(out, map, action);
        break;
    case HX_ADD_UNIT:
        buffer_format(out, "'add_unit','unit':{'id':'%s',", action->def.id);
        write_def(out, map, &action->def);
        break;
    case HX_UPDATE_UNIT:
        buffer_text(out, "'update_unit','set':{");
        write_def(out, map, &action->def);
        break;
    case HX_DELAY:
        buffer_integer(out, "'delay','ticks':", action->ticks);
        break;
    case HX_HASTE:
        buffer_format(out, "'haste','percent':%d,'turns':%d", action->percent, action->turns);
        break;
    case HX_SET_TERRAIN:
        buffer_format(out, "'set_terrain','at':%d,'terrain':'%s'", hx_cell_tile(map, action->at),
                      action->terrain);
        break;
    default:
        buffer_text(out, "'remove_unit'");
    }
    if (action->unit)
        buffer_string(out, ",'unit':", action->unit);
    buffer_text(out, "}");
    return buffer_terminate(out);
}

/* ---- The tests ---- */

static void expect_preview(const hx_battle *before, const char *body, const char *entry,
                           const hx_battle *after)
{
    struct buffer wanted = {0}, request = {0};
    const char *rest = strchr(entry, ',');
    buffer_format(&wanted, "{'version':0%.*s,'results':[", (int)strlen(rest) - 1, rest);
    buffer_format(&wanted, "%s]}", wire_ask(after, ""));
    buffer_format(&request, "{'actions':[%s],'queries':['']}", body);
    EXPECT_TEXT(wire_preview(before, buffer_terminate(&request)), buffer_terminate(&wanted));
    buffer_free(&wanted);
    buffer_free(&request);
}

static void expect_replay(const hx_battle *before, const char *entry, const hx_battle *after)
{
    hx_battle *replayed = hx_battle_copy(before);
    EXPECT_THAT(
        journal_replay(replayed, wire_scratch(), wire_json(entry), strlen(entry), &wire_problem),
        "%s: %s", entry, wire_problem.detail);
    EXPECT_SAME_STATE(replayed, after);
    hx_battle_free(replayed);
}

/* Returns whether the action was accepted. */
static bool check_action(hx_battle **battle, const hx_action *action)
{
    struct buffer text = {0};
    const char *body = write_action(&text, hx_battle_map(*battle), action);
    hx_battle *before = hx_battle_copy(*battle), *direct = hx_battle_copy(*battle);
    hx_fault fault;
    hx_status status = hx_battle_apply(direct, wire_scratch(), action, NULL, &fault);
    char *entry = strdup(wire_act(battle, &wire_master, body));
    EXPECT_THAT((entry[0] == '{') == (status == HX_OK), "%s gave %s", body, entry);
    if (status == HX_OK) {
        EXPECT_SAME_STATE(*battle, direct);
        expect_replay(before, entry, direct);
        expect_preview(before, body, entry, direct);
    } else {
        EXPECT_EQUAL(wire_problem.code, status);
    }
    free(entry);
    hx_battle_free(before);
    hx_battle_free(direct);
    buffer_free(&text);
    return status == HX_OK;
}

TEST(a_body_its_replay_and_its_preview_all_do_what_the_core_does)
{
    int accepted[HX_ACTION_COUNT] = {0};
    for (int seed = 0; seed < runner_rounds(150); seed++) {
        runner_note("seed %d", seed);
        dice d = {(uint64_t)seed};
        hx_battle *battle = random_battle(&d, (battle_shape){0});
        for (int step = 0; step < STEPS; step++) {
            drawn_action drawn;
            random_action(&d, battle, &drawn);
            accepted[drawn.action.type] += check_action(&battle, &drawn.action);
        }
        hx_battle_free(battle);
    }
    for (int type = 0; type < HX_ACTION_COUNT; type++)
        EXPECT_THAT(accepted[type] > 20, "type %d was accepted %d times", type, accepted[type]);
}

TEST(a_snapshot_and_an_export_give_the_battle_again)
{
    struct buffer text = {0};
    for (int seed = 0; seed < runner_rounds(400); seed++) {
        runner_note("seed %d", seed);
        dice d = {(uint64_t)seed};
        hx_battle *battle = random_battle(&d, (battle_shape){0});
        random_play(&d, battle, wire_scratch(), seed % STEPS);

        buffer_clear(&text);
        snapshot_write(&text, battle);
        hx_battle *resumed =
            snapshot_read(hx_battle_map(battle), text.bytes, text.length, &wire_problem);
        EXPECT_THAT(resumed, "%s", wire_problem.detail);
        EXPECT_SAME_STATE(resumed, battle);

        /* The export puts the built-in terrains first, so the two are compared as they play on. */
        buffer_clear(&text);
        setup_write_export(&text, battle, 3);
        hx_battle *imported = wire_setup(wire_text(&text));
        const char *play = "{'type':'auto','teams':['blue','red','green'],'max_turns':6}";
        char *wanted = strdup(wire_act(&battle, &wire_master, play));
        EXPECT_TEXT(wire_act(&imported, &wire_master, play), wanted);
        free(wanted);
        wanted = strdup(wire_ask(battle, ""));
        EXPECT_TEXT(wire_ask(imported, ""), wanted);
        free(wanted);

        hx_battle_free(imported);
        hx_battle_free(resumed);
        hx_battle_free(battle);
    }
    buffer_free(&text);
}
