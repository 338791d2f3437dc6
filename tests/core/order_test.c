#include "agree.h"
#include "answers.h"
#include "helpers.h"

static page shown;

/* Units A, B and C with these speeds; a speed of 0 leaves C out. */
static void begin_race(scene *s, hx_order_method method, int32_t gauge, int32_t a, int32_t b,
                       int32_t c)
{
    begin(s, ".....");
    s->rules.order = method;
    s->rules.gauge = gauge;
    scene_add(s, "A", "blue", HEX(0, 0))->speed = a;
    scene_add(s, "B", "red", HEX(1, 0))->speed = b;
    if (c)
        scene_add(s, "C", "green", HEX(4, 0))->speed = c;
}

static hx_battle *race(hx_order_method method, int32_t gauge, int32_t a, int32_t b, int32_t c)
{
    scene s;
    begin_race(&s, method, gauge, a, b, c);
    return scene_finish(&s);
}

static const char *next(const hx_battle *battle, int32_t n, int32_t weight)
{
    twins t = twins_of(battle, scratch());
    show_order(&shown, battle, agree_on_order(&t, n, weight));
    twins_free(&t);
    return shown.text;
}

TEST(waits_repeat_and_ties_go_to_the_first_to_join)
{
    hx_battle *battle = race(HX_ORDER_WAIT, 100, 25, 20, 0);
    EXPECT_TEXT(next(battle, 10, 0), "A4 B5 A8 B10 A12 B15 A16 A20 B20 A24");
    hx_battle_free(battle);
}

TEST(waits_count_down_from_turn_to_turn)
{
    static const int waits[4][3] = {{11, 4, 0}, {7, 0, 16}, {0, 17, 9}, {22, 8, 0}};
    hx_battle *battle = race(HX_ORDER_WAIT, 1000, 32, 41, 50);
    for (int turn = 0; turn < 4; turn++) {
        for (int32_t unit = 0; unit < 3; unit++)
            EXPECT_EQUAL(hx_unit_wait(battle, unit), waits[turn][unit]);
        act(battle, ACTION(HX_END_TURN));
    }
    hx_battle_free(battle);
}

TEST(gauges_fill_by_speed)
{
    hx_battle *battle = race(HX_ORDER_GAUGE, 1000, 40, 50, 0);
    EXPECT_TEXT(next(battle, 9, 0), "B20 A25 B40 A50 B60 A75 B80 A100 B100");
    hx_battle_free(battle);
}

TEST(a_gauge_starts_with_its_charge_and_keeps_its_overflow)
{
    scene s;
    begin_race(&s, HX_ORDER_GAUGE, 1000, 32, 41, 0);
    s.units[0].charge = 300;
    s.units[1].charge = 150;
    hx_battle *battle = scene_finish(&s);
    EXPECT_TEXT(next(battle, 6, 0), "B21 A22 B46 A54 B70 A85");
    EXPECT_EQUAL(unit_of(battle, "B")->progress.left, -11);
    hx_battle_free(battle);
}

TEST(a_base_wait_stands_in_for_speed)
{
    scene s;
    begin_race(&s, HX_ORDER_WAIT, 1000, 1, 100, 0);
    s.units[0].base_wait = 7;
    s.units[0].charge = 500;
    hx_battle *battle = scene_finish(&s);
    EXPECT_TEXT(next(battle, 5, 0), "A3 A10 B10 A17 B20");
    hx_battle_free(battle);
}

TEST(the_order_knows_when_haste_runs_out)
{
    hx_battle *battle = race(HX_ORDER_WAIT, 1000, 50, 20, 0);
    act(battle, ACTION(HX_HASTE, .unit = "B", .percent = 200, .turns = 2));
    EXPECT_TEXT(next(battle, 8, 0), "A20 B35 A40 A60 B60 A80 A100 B110");
    hx_battle_free(battle);
}

TEST(a_turn_in_progress_does_not_count_against_haste)
{
    hx_battle *battle = race(HX_ORDER_WAIT, 1000, 50, 1, 0);
    act(battle, ACTION(HX_HASTE, .unit = "A", .percent = 200, .turns = 2));
    EXPECT_TEXT(next(battle, 5, 0), "A20 A30 A40 A60 A80");
    hx_battle_free(battle);
}

TEST_EACH(a_removal_skips_nobody, 2)
{
    hx_battle *battle = race(HX_ORDER_WAIT, 1000, 50, 50, 50);
    act(battle, ACTION(HX_END_TURN));
    act(battle, ACTION(HX_REMOVE_UNIT, .unit = row ? "A" : "B"));
    if (row)
        act(battle, ACTION(HX_END_TURN, .unit = "B"));
    EXPECT_TEXT(active_id(battle), "C");
    hx_battle_free(battle);
}

TEST_EACH(a_turn_weighs_what_was_done_in_it, 4)
{
    static const char *const orders[] = {"B10 B15", "B10 B18", "B10 B22", "B10 B25"};
    scene s;
    begin_race(&s, HX_ORDER_WAIT, 1000, 1, 100, 0);
    s.rules.weights.idle = 50;
    s.rules.weights.move = 80;
    s.rules.weights.attack = 125;
    s.rules.weights.both = 150;
    s.units[1].reach_max = 2;
    hx_battle *battle = scene_finish(&s);
    if (row & 1)
        act(battle, ACTION(HX_MOVE, .unit = "B", .at = cell_of(battle, 2, 0)));
    if (row & 2)
        act(battle, ACTION(HX_ATTACK, .unit = "B", .target = "A"));
    EXPECT_TEXT(next(battle, 2, 0), orders[row]);
    EXPECT_TEXT(next(battle, 3, 1), "B10 B11 B21");
    hx_battle_free(battle);
}

TEST_EACH(a_delay_counts_ticks_and_brings_forward_to_now_at_most, 2)
{
    hx_battle *battle = race((hx_order_method)row, 1000, 50, 40, 0);
    act(battle, ACTION(HX_DELAY, .unit = "B", .ticks = 30));
    EXPECT_TEXT(next(battle, 3, 0), "A20 A40 B55");
    act(battle, ACTION(HX_DELAY, .unit = "B", .ticks = -500));
    EXPECT_TEXT(next(battle, 4, 0), "A20 B20 A40 B45");
    hx_battle_free(battle);
}

TEST_EACH(a_change_of_speed_keeps_the_share_already_waited, 2)
{
    hx_battle *battle = race((hx_order_method)row, 1000, 50, 20, 0);
    hx_unit_def def = unit_of(battle, "B")->def;
    def.speed = 125;
    act(battle, ACTION(HX_UPDATE_UNIT, .unit = "B", .def = def));
    EXPECT_TEXT(next(battle, 3, 0), "A20 B25 B33");
    hx_battle_free(battle);
}

TEST(ending_turns_gives_the_forecast)
{
    static const hx_action_type changes[] = {HX_HASTE,    HX_HASTE,       HX_DELAY, HX_UPDATE_UNIT,
                                             HX_ADD_UNIT, HX_REMOVE_UNIT, HX_AUTO,  HX_MOVE};
    hx_scratch *holder = hx_scratch_create();
    for (int seed = 0; seed < runner_rounds(1000); seed++) {
        dice d;
        hx_battle *battle = battle_in_play(&d, seed, (battle_shape){.most_units = 4 + seed % 30});
        for (int i = 0; i < 6; i++) {
            drawn_action drawn;
            hx_fault fault;
            random_action_of(&d, battle, DICE_PICK(&d, changes), &drawn);
            attempt(battle, &drawn.action, NULL, &fault);
        }
        int32_t weight = dice_chance(&d, 50) ? dice_between(&d, 1, 400) : 0;
        twins t = twins_of(battle, holder);
        hx_order order =
            agree_on_order(&t, seed % 200 ? dice_between(&d, 1, 40) : HX_MAX_TURNS, weight);
        twins_free(&t);
        for (int32_t i = 0; i < order.count; i++) {
            EXPECT_EQUAL(hx_battle_progress(battle)->active, order.turns[i].unit);
            EXPECT_EQUAL(hx_battle_progress(battle)->time, order.turns[i].time);
            act(battle, ACTION(HX_END_TURN, .weight = i ? 100 : weight));
        }
        hx_battle_free(battle);
    }
    hx_scratch_free(holder);
}
