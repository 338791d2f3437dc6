#include "agree.h"
#include "answers.h"
#include "helpers.h"

static page shown;

/* The first unit's range, checked against the twin. */
static hx_range range_of(const hx_battle *battle)
{
    twins t = twins_of(battle, scratch());
    hx_range range = agree_on_range(&t, 0);
    twins_free(&t);
    return range;
}

/* -1 for a cell that is not in it. */
static int32_t cost_in(const hx_battle *battle, int32_t q, int32_t r)
{
    hx_range range = range_of(battle);
    for (int32_t i = 0; i < range.count; i++)
        if (range.cells[i].cell == cell_of(battle, q, r) && !range.cells[i].through)
            return range.cells[i].cost;
    return -1;
}

TEST_EACH(open_ground, 2)
{
    scene s;
    begin_open(&s, 7);
    scene_add(&s, "walker", "blue", HEX(0, 0))->move = row ? 5 : 2;
    hx_battle *battle = scene_finish(&s);
    EXPECT_EQUAL(range_of(battle).count - 1, row ? 90 : 18);
    hx_battle_free(battle);
}

TEST(open_ground_with_a_foe)
{
    scene s;
    begin_open(&s, 4);
    scene_add(&s, "walker", "blue", HEX(0, 0));
    scene_add(&s, "foe", "red", HEX(2, 0));
    hx_battle *battle = scene_finish(&s);
    EXPECT_EQUAL(range_of(battle).count - 1, 17);
    EXPECT_EQUAL(cost_in(battle, 1, 0), 1);
    EXPECT_EQUAL(cost_in(battle, 2, -1), 2);
    EXPECT_EQUAL(cost_in(battle, 1, 1), 2);
    hx_battle_free(battle);
}

TEST_EACH(a_zone_ends_a_walk_unless_something_lifts_it, 4)
{
    scene s;
    scene_begin(&s, HX_ODD_R, (hx_offset){0, -1}, " .\n.....");
    s.rules.zoc = row != 1;
    hx_unit_def *walker = scene_add(&s, "walker", "blue", HEX(0, 0));
    walker->move = 3;
    walker->ignores_zoc = row == 2;
    scene_add(&s, "foe", "red", HEX(2, -1))->zoc = row != 3;
    hx_battle *battle = scene_finish(&s);
    EXPECT_EQUAL(cost_in(battle, 1, 0), 1);
    EXPECT_EQUAL(range_of(battle).count - 1, row ? 3 : 1);
    hx_battle_free(battle);
}

TEST(a_dear_cell_is_walked_around)
{
    scene s;
    scene_begin(&s, HX_ODD_R, (hx_offset){0, -1}, "..\n.3.");
    scene_add(&s, "walker", "blue", HEX(0, 0))->move = 3;
    hx_battle *battle = scene_finish(&s);
    EXPECT_EQUAL(cost_in(battle, 2, 0), 3);
    hx_cell stop = cell_of(battle, 2, 0);
    hx_walk walk;
    hx_fault fault;
    EXPECT_EQUAL(hx_query_path(battle, scratch(), 0, &stop, 1, &walk, &fault), HX_OK);
    EXPECT_TEXT(show_walk(&shown, battle, walk), "1,-1 2,-1 2,0");
    hx_battle_free(battle);
}

TEST_EACH(an_ally_is_crossed_only_outside_a_zone, 2)
{
    scene s;
    scene_begin(&s, HX_ODD_R, (hx_offset){0, -1}, ".\n....");
    s.rules.pass_allies = true;
    scene_add(&s, "walker", "blue", HEX(0, 0));
    scene_add(&s, "ally", "blue", HEX(1, 0));
    scene_add(&s, "other", row ? "red" : "blue", HEX(1, -1));
    hx_battle *battle = scene_finish(&s);
    EXPECT_EQUAL(cost_in(battle, 1, 0), -1);
    EXPECT_EQUAL(cost_in(battle, 2, 0), row ? -1 : 2);
    hx_battle_free(battle);
}

TEST(the_active_unit_walks_with_what_it_has_left)
{
    scene s;
    begin(&s, ".2....");
    scene_add(&s, "walker", "blue", HEX(0, 0))->move = 4;
    hx_battle *battle = scene_finish(&s);
    act(battle, ACTION(HX_MOVE, .unit = "walker", .at = cell_of(battle, 1, 0)));
    EXPECT_EQUAL(cost_in(battle, 3, 0), 2);
    EXPECT_EQUAL(cost_in(battle, 4, 0), -1);
    act(battle, ACTION(HX_END_TURN));
    EXPECT_EQUAL(cost_in(battle, 5, 0), 4);
    hx_battle_free(battle);
}

TEST(random_ranges_match_the_twin)
{
    for (int seed = 0; seed < runner_rounds(1500); seed++) {
        dice d;
        battle_shape crowded = {.most_side = 16, .most_units = 40, .most_move = 12};
        hx_battle *battle = battle_in_play(&d, seed, seed % 8 ? (battle_shape){0} : crowded);
        twins t = twins_of(battle, scratch());
        for (int32_t unit = 0; unit < hx_unit_count(battle); unit++)
            agree_on_range(&t, unit);
        twins_free(&t);
        hx_battle_free(battle);
    }
}

/* Each stop is near the one before, so that many of the routes can be walked. */
static int32_t draw_stops(dice *d, const twins *t, int32_t unit, hx_cell stops[4])
{
    int32_t count = dice_between(d, 1, 4);
    int32_t tile = naive_tile_of(&t->world, unit);
    for (int32_t i = 0; i < count; i++) {
        for (int32_t steps = dice_between(d, 1, 3); steps > 0; steps--) {
            int32_t next = DICE_PICK(d, t->world.tiles[tile].neighbours);
            tile = next == NAIVE_NONE ? tile : next;
        }
        stops[i] = t->world.tiles[tile].cell;
    }
    return count;
}

TEST(random_paths_and_waypoints_match_the_twin)
{
    int seen[HX_STATUS_COUNT] = {0};
    for (int seed = 0; seed < runner_rounds(1000); seed++) {
        dice d;
        hx_battle *battle = battle_in_play(&d, seed, (battle_shape){.most_move = 10});
        twins t = twins_of(battle, scratch());
        for (int i = 0; i < 12; i++) {
            int32_t unit = any_unit(&d, battle);
            hx_cell stops[4];
            int32_t count = draw_stops(&d, &t, unit, stops);
            seen[agree_on_path(&t, unit, stops, count)]++;
        }
        twins_free(&t);
        hx_battle_free(battle);
    }
    EXPECT(seen[HX_OK] > 1000 && seen[HX_OUT_OF_RANGE] > 500);
    EXPECT(seen[HX_OCCUPIED] > 500 && seen[HX_IMPASSABLE] > 500);
}

TEST(a_path_follows_the_range_back)
{
    for (int seed = 0; seed < runner_rounds(300); seed++) {
        dice d;
        hx_battle *battle = battle_in_play(&d, seed, (battle_shape){0});
        hx_scratch *other = hx_scratch_create();
        hx_range range = range_of(battle);
        for (int32_t i = 0; i < range.count; i++) {
            hx_walk walk;
            hx_fault fault;
            hx_status status =
                hx_query_path(battle, other, 0, &range.cells[i].cell, 1, &walk, &fault);
            EXPECT_EQUAL(status, range.cells[i].through ? HX_OCCUPIED : HX_OK);
            int32_t step = status == HX_OK ? walk.count : 0;
            for (uint32_t at = (uint32_t)i; step > 0; at = range.cells[at].from)
                EXPECT_EQUAL(walk.cells[--step], range.cells[at].cell);
        }
        hx_scratch_free(other);
        hx_battle_free(battle);
    }
}
