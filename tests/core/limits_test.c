/* Values at their limits. UBSan watches for overflow on the way. */
#include "agree.h"
#include "answers.h"
#include "helpers.h"

#include <string.h>

/* A, which is active, and B, resumed with the given time and work left for B. */
static hx_battle *late_duel(hx_order_method method, int32_t speed, int64_t time, int64_t left)
{
    scene s;
    begin(&s, "...");
    s.rules.order = method;
    s.rules.gauge = HX_MAX_AMOUNT;
    scene_add(&s, "A", "blue", HEX(0, 0))->speed = speed;
    scene_add(&s, "B", "red", HEX(2, 0))->speed = speed;
    hx_battle_def def = scene_def(&s);
    def.progress = &(hx_progress){.time = time, .turn = 1};
    def.unit_progress = (hx_unit_progress[]){{0}, {.left = left}};
    hx_battle *battle = NULL;
    hx_fault fault;
    EXPECT_THAT(hx_battle_create(s.map, &def, &battle, &fault) == HX_OK, "%s", fault.detail);
    scene_discard(&s);
    return battle;
}

static void expect_over_limit(hx_battle *battle, const hx_action *action)
{
    hx_battle *trial = hx_battle_copy(battle);
    hx_fault fault;
    EXPECT_EQUAL(attempt(trial, action, NULL, &fault), HX_OVER_LIMIT);
    hx_battle_free(trial);
}

TEST_EACH(time_reaches_its_limit_and_no_further, 2)
{
    hx_battle *battle = late_duel((hx_order_method)row, 1, HX_MAX_TIME - 5, 5);
    act(battle, ACTION(HX_END_TURN));
    EXPECT_EQUAL(hx_battle_progress(battle)->time, HX_MAX_TIME);
    expect_over_limit(battle, ACTION(HX_END_TURN));
    expect_over_limit(battle, ACTION(HX_AUTO));
    expect_over_limit(battle, ACTION(HX_REMOVE_UNIT, .unit = "B"));
    hx_battle_free(battle);
}

TEST(a_delay_may_not_take_left_past_the_limit)
{
    hx_battle *battle = late_duel(HX_ORDER_GAUGE, HX_MAX_AMOUNT, 0, 0);
    expect_refusal(battle, ACTION(HX_DELAY, .unit = "B", .ticks = HX_MAX_AMOUNT), HX_OVER_LIMIT);
    act(battle, ACTION(HX_DELAY, .unit = "B", .ticks = 1000000));
    EXPECT_EQUAL(unit_of(battle, "B")->progress.left, HX_MAX_TIME);
    expect_refusal(battle, ACTION(HX_DELAY, .unit = "B", .ticks = 1), HX_OVER_LIMIT);
    act(battle, ACTION(HX_DELAY, .unit = "B", .ticks = -HX_MAX_AMOUNT));
    EXPECT_EQUAL(unit_of(battle, "B")->progress.left, 0);
    hx_battle_free(battle);
}

TEST(scaling_left_is_exact_where_the_product_passes_64_bits)
{
    hx_battle *battle = late_duel(HX_ORDER_WAIT, 1, 0, HX_MAX_TIME - 1);
    hx_unit_def def = unit_of(battle, "B")->def;
    def.base_wait = 777777777;
    act(battle, ACTION(HX_UPDATE_UNIT, .unit = "B", .def = def));
    EXPECT_EQUAL(unit_of(battle, "B")->progress.left, 777777777000000);
    expect_refusal(battle, ACTION(HX_HASTE, .unit = "B", .percent = 1, .turns = 1), HX_OVER_LIMIT);
    act(battle, ACTION(HX_HASTE, .unit = "B", .percent = 90, .turns = 1));
    EXPECT_EQUAL(unit_of(battle, "B")->progress.left, 864197530000000);
    hx_battle_free(battle);
}

/* B's next turn is 10^15 of A's away, so danger cannot be found by playing the order forward. */
TEST(danger_copes_with_a_vast_gap_in_speed)
{
    hx_battle *battle = late_duel(HX_ORDER_WAIT, HX_MAX_AMOUNT, 0, HX_MAX_TIME - 9);
    hx_pairs danger;
    EXPECT_EQUAL(hx_query_danger(battle, scratch(), 0, &danger), HX_OK);
    EXPECT_EQUAL(danger.count, 0);
    EXPECT_EQUAL(hx_query_danger(battle, scratch(), 1, &danger), HX_OK);
    EXPECT_EQUAL(danger.count, 2);
    hx_battle_free(battle);
}

static int32_t extreme(dice *d, int32_t least, int32_t most)
{
    const int32_t values[] = {least, least + 1, most - 1, most, dice_between(d, least, most)};
    return DICE_PICK(d, values);
}

static void make_extreme(dice *d, const hx_battle *battle, hx_action *action)
{
    action->weight = extreme(d, 1, HX_MAX_PERCENT);
    action->percent = extreme(d, 1, HX_MAX_PERCENT);
    action->turns = extreme(d, 1, HX_MAX_TURNS);
    action->ticks = extreme(d, -HX_MAX_AMOUNT, HX_MAX_AMOUNT);
    action->def.speed = extreme(d, 1, HX_MAX_AMOUNT);
    action->def.charge = extreme(d, 0, HX_MAX_AMOUNT);
    action->def.hp = extreme(d, 1, HX_MAX_AMOUNT);
    action->def.power = extreme(d, 0, HX_MAX_AMOUNT);
    action->def.move = extreme(d, 0, HX_MAX_MOVE);
    action->def.reach_max = HX_MAX_REACH;
    if (hx_battle_rules(battle)->order == HX_ORDER_WAIT)
        action->def.base_wait = extreme(d, 0, HX_MAX_AMOUNT);
}

/* As far as the clock's limit lets them be played. */
static void expect_forecast_turns(const hx_battle *battle, hx_order order)
{
    hx_battle *later = hx_battle_copy(battle);
    hx_status status = HX_OK;
    for (int32_t i = 0; i < order.count && status == HX_OK; i++) {
        hx_fault fault;
        EXPECT_EQUAL(hx_battle_progress(later)->active, order.turns[i].unit);
        EXPECT_EQUAL(hx_battle_progress(later)->time, order.turns[i].time);
        status = attempt(later, ACTION(HX_END_TURN), NULL, &fault);
        EXPECT(status == HX_OK || status == HX_OVER_LIMIT);
    }
    hx_battle_free(later);
}

TEST(extreme_play_stays_sound_and_true_to_its_forecast)
{
    static page unread;
    hx_scratch *holder = hx_scratch_create();
    for (int seed = 0; seed < runner_rounds(100); seed++) {
        runner_note("seed %d", seed);
        dice d = {(uint64_t)seed};
        int64_t time = dice_chance(&d, 30) ? HX_MAX_TIME - 3LL * HX_MAX_AMOUNT : 0;
        int64_t left = dice_chance(&d, 30) ? HX_MAX_TIME : 1;
        hx_battle *battle = late_duel((hx_order_method)(seed % 2), 1, time, left);
        for (int step = 0; step < 60; step++) {
            drawn_action drawn;
            hx_fault fault;
            random_action(&d, battle, &drawn);
            make_extreme(&d, battle, &drawn.action);
            attempt(battle, &drawn.action, NULL, &fault);
            hx_order order;
            EXPECT_EQUAL(hx_query_order(battle, holder, 10, 0, &order), HX_OK);
            expect_forecast_turns(battle, order);
            if (order.count)
                EXPECT_EQUAL(ask(&unread, battle, scratch(), ASK_DANGER, d), HX_OK);
        }
        hx_battle_free(battle);
    }
    hx_scratch_free(holder);
}

TEST(a_query_refuses_numbers_out_of_range)
{
    hx_battle *battle = late_duel(HX_ORDER_WAIT, 1, 0, 0);
    hx_order order;
    hx_cells view;
    EXPECT_EQUAL(hx_query_order(battle, scratch(), 0, 0, &order), HX_INVALID);
    EXPECT_EQUAL(hx_query_order(battle, scratch(), HX_MAX_TURNS + 1, 0, &order), HX_INVALID);
    EXPECT_EQUAL(hx_query_order(battle, scratch(), 1, -1, &order), HX_INVALID);
    EXPECT_EQUAL(hx_query_order(battle, scratch(), 1, HX_MAX_PERCENT + 1, &order), HX_INVALID);
    hx_cell eye = cell_of(battle, 0, 0);
    EXPECT_EQUAL(hx_query_view(battle, scratch(), eye, -1, &view), HX_INVALID);
    EXPECT_EQUAL(hx_query_view(battle, scratch(), eye, HX_MAX_REACH + 1, &view), HX_INVALID);
    hx_battle_free(battle);
}

/* Long thin maps, as far from the origin as their axial coordinates allow. */
TEST_EACH(far_corners_and_long_lines_match_the_twin, 2 * HX_LAYOUT_COUNT)
{
    hx_layout layout = (hx_layout)(row / 2);
    bool wide = row % 3 != 0;
    int32_t far = row % 2 ? HX_MAX_COORDINATE - HX_MAX_SIDE : -HX_MAX_COORDINATE;
    char *rows = scene_rows(wide ? HX_MAX_SIDE : 2, wide ? 2 : HX_MAX_SIDE, 'M');
    memset(strchr(rows + 500, 'M'), 'f', 1);
    scene s;
    scene_begin(&s, layout, (hx_offset){far, far}, rows);
    free(rows);
    hx_cell first = hx_cell_of_tile(s.map, 0);
    hx_cell last = hx_cell_of_tile(s.map, 2 * HX_MAX_SIDE - 1);
    hx_unit_def *unit = scene_add(&s, "unit", "blue", hx_cell_hex(s.map, first));
    unit->move = HX_MAX_MOVE;
    unit->reach_min = unit->reach_max = HX_MAX_REACH;
    scene_add(&s, "foe", "red", hx_cell_hex(s.map, last));
    hx_battle *battle = scene_finish(&s);
    twins t = twins_of(battle, scratch());
    agree_on_range(&t, 0);
    agree_on_sight(&t, first, last);
    agree_on_view(&t, last, HX_MAX_REACH);
    agree_on_threat(&t, "red");
    EXPECT(agree_on_plan(&t, 0, (hx_plan_def){.strategy = (hx_strategy)(row % 2)}).turns > 900);
    twins_free(&t);
    hx_battle_free(battle);
}

/* One corridor winds over the whole of the largest map, and each of its cells takes a turn. */
TEST(the_longest_plan_fits_the_budget)
{
    char *rows = scene_rows(HX_MAX_SIDE, HX_MAX_SIDE, 'M');
    for (int32_t wall = 1; wall < HX_MAX_SIDE; wall += 2)
        memset(rows + wall * (HX_MAX_SIDE + 1) + (wall % 4 == 3), '#', HX_MAX_SIDE - 1);
    scene s;
    begin(&s, rows);
    free(rows);
    scene_add(&s, "walker", "blue", HEX(0, 0))->move = HX_MAX_MOVE;
    hx_battle *battle = scene_finish(&s);
    EXPECT(hx_battle_bytes(battle) <= (size_t)32 * HX_MAX_SIDE * HX_MAX_SIDE);
    hx_cell end = cell_of(battle, -511, 1022);
    for (int strategy = 0; strategy < 2; strategy++) {
        hx_scratch_allow(scratch(), HX_MAX_WORK);
        hx_plan plan = plan_of(battle, 0, (hx_plan_def){end, .strategy = (hx_strategy)strategy});
        EXPECT_EQUAL(plan.outlook, HX_PLAN_REACHABLE);
        /* 512 rows and the 511 gaps between them; each of the 255 on the left saves two steps. */
        EXPECT_EQUAL(plan.turns, 512 * (HX_MAX_SIDE - 1) + 511 * 2 - 255 * 2);
    }
    hx_battle_free(battle);
}

/* A scratch tells one query's marks from an earlier one's by counters. These two make them wrap. */

TEST(a_range_is_the_same_after_65536_others)
{
    scene s;
    begin_open(&s, 6);
    scene_add(&s, "watched", "blue", HEX(0, -4));
    scene_add(&s, "busy", "blue", HEX(0, 4))->move = 1;
    hx_battle *battle = scene_finish(&s);
    for (int others = 65533; others <= 65537; others++) {
        hx_range range;
        EXPECT_EQUAL(hx_query_range(battle, scratch(), 0, &range), HX_OK);
        EXPECT_EQUAL(range.count, 19);
        for (int i = 0; i < others; i++)
            EXPECT_EQUAL(hx_query_range(battle, scratch(), 1, &range), HX_OK);
    }
    hx_battle_free(battle);
}

TEST(danger_stays_the_same_over_many_queries_on_the_largest_map)
{
    char *rows = scene_rows(HX_MAX_SIDE, HX_MAX_SIDE, '.');
    scene s;
    begin(&s, rows);
    free(rows);
    scene_add(&s, "slow", "blue", HEX(9, 0))->speed = 1;
    scene_add(&s, "fast", "red", HEX(0, 0))->move = 1;
    hx_battle *battle = scene_finish(&s);
    for (int i = 0; i < 1200; i++) {
        hx_pairs danger;
        EXPECT_EQUAL(hx_query_danger(battle, scratch(), 0, &danger), HX_OK);
        EXPECT_EQUAL(danger.count, 6);
    }
    hx_battle_free(battle);
}
