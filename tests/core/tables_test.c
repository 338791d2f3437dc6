/* A battle that is asked for many plans builds search tables. They must change no answer. */
#include "agree.h"
#include "answers.h"
#include "helpers.h"

#include <stdio.h>

static const battle_shape grounds[] = {
    {24, 32, 10, 6, "..22333#"},
    {24, 40, 6, 5, ".....###"},
    {24, 32, 60, 8, "..2233ff9~# "},
    {56, 64, 8, 8, "..2233f#"},
};

/* The same battle on a map of its own, which has been asked nothing. */
static hx_battle *fresh_copy(const hx_battle *battle, const hx_map *same_map)
{
    naive_world world = naive_world_of(battle);
    world.map = same_map;
    hx_battle *fresh = NULL;
    hx_fault fault;
    EXPECT_EQUAL(naive_world_resume(&world, &fresh, &fault), HX_OK);
    naive_world_free(&world);
    return fresh;
}

/* Gives whether the battle grew. */
static bool wear_in(dice *d, const hx_battle *battle)
{
    static page unread;
    size_t bytes = hx_battle_bytes(battle);
    for (int i = 0; i < 400 && (i < 40 || hx_battle_bytes(battle) == bytes); i++)
        ask(&unread, battle, scratch(), ASK_PLAN, (dice){dice_bits(d)});
    return hx_battle_bytes(battle) > bytes;
}

static void expect_same_plans(dice *d, const hx_battle *worn, int seed, battle_shape shape)
{
    static page got;
    static page want;
    hx_battle *source = random_battle(&(dice){(uint64_t)seed}, shape);
    for (int i = 0; i < 12; i++) {
        hx_battle *fresh = fresh_copy(worn, hx_battle_map(source));
        dice question = {dice_bits(d)};
        ask(&got, worn, scratch(), ASK_PLAN, question);
        ask(&want, fresh, scratch(), ASK_PLAN, question);
        EXPECT_TEXT(got.text, want.text);
        hx_battle_free(fresh);
    }
    hx_battle_free(source);

    twins t = twins_of(worn, scratch());
    int32_t unit = any_unit(d, worn);
    agree_on_plan(&t, unit, random_plan(d, worn));
    twins_free(&t);
}

/* Paints a straight line, which is the likeliest way to open or close a short cut. */
static void paint(dice *d, hx_battle *battle, const char *terrain)
{
    const hx_map *map = hx_battle_map(battle);
    int direction = dice_between(d, 0, HX_DIRECTIONS - 1);
    hx_hex hex = hx_cell_hex(map, random_cell(d, map));
    for (int i = 0; i < 20; i++, hex = hx_hex_step(hex, direction)) {
        hx_fault fault;
        if (hx_cell_at(map, hex) != HX_NO_CELL)
            hx_battle_apply(battle, scratch(),
                            ACTION(HX_SET_TERRAIN, .at = hx_cell_at(map, hex), .terrain = terrain),
                            NULL, &fault);
    }
    EXPECT(hx_battle_is_sound(battle));
}

TEST_EACH(a_worn_battle_plans_as_a_fresh_one, COUNT_OF(grounds))
{
    static const char *const paints[] = {"#", ".", "9", "f", ".", "~"};
    int grew = 0;
    for (int seed = 0; seed < runner_rounds(row == 3 ? 1 : 3); seed++) {
        runner_note("seed %d", seed);
        dice d = {(uint64_t)seed};
        hx_battle *battle = random_battle(&d, grounds[row]);
        hx_battle *unpainted = hx_battle_copy(battle);
        for (int i = 0; i < COUNT_OF(paints); i++) {
            grew += wear_in(&d, battle);
            expect_same_plans(&d, battle, seed, grounds[row]);
            paint(&d, battle, paints[i]);
            expect_same_plans(&d, battle, seed, grounds[row]);
        }
        /* Tables built on dearer ground must not reach a copy made before the painting. */
        expect_same_plans(&d, unpainted, seed, grounds[row]);
        hx_battle_free(unpainted);
        hx_battle_free(battle);
    }
    EXPECT(grew > 0);
}

/* A corridor of cells that cost up to the limit, with a band of allies. Its far end is dearer to
 * reach than a table's entries can hold, and strides are as long as the search's queue allows. */
static hx_battle *dear_corridor(dice *d)
{
    enum { LENGTH = 90, WIDTH = 3, TERRAINS = 6, UNITS = 24 };
    static const char *const keys[TERRAINS] = {"a", "b", "c", "d", "e", "f"};
    hx_terrain terrains[TERRAINS];
    hx_tile_def tiles[LENGTH * WIDTH];
    char ids[UNITS][16];
    for (int32_t i = 0; i < TERRAINS; i++)
        terrains[i] = (hx_terrain){keys[i], .cost = dice_between(d, i ? 190 * i : 1, 50 + 190 * i)};
    for (int32_t i = 0; i < LENGTH * WIDTH; i++)
        tiles[i] = (hx_tile_def){{i / WIDTH, i % WIDTH}, dice_between(d, 0, TERRAINS - 1)};
    scene s = {.rules = hx_rules_default()};
    s.rules.pass_allies = true;
    hx_map_def def = {HX_ODD_R, terrains, TERRAINS, tiles, LENGTH * WIDTH};
    hx_fault fault;
    EXPECT_EQUAL(hx_map_create(&def, &s.map, &fault), HX_OK);
    for (int32_t i = 0, tile = 0; i < UNITS; i++, tile += dice_between(d, 1, i % 6 ? 3 : 60)) {
        snprintf(ids[i], sizeof *ids, "u%d", i);
        scene_add(&s, ids[i], i < UNITS - 1 ? "blue" : "red", tiles[tile].at)->move =
            i % 3 ? HX_MAX_MOVE : dice_between(d, 700, HX_MAX_MOVE);
    }
    return scene_finish(&s);
}

TEST(plans_on_the_dearest_ground_match_the_twin)
{
    int grew = 0;
    for (int seed = 0; seed < runner_rounds(6); seed++) {
        runner_note("seed %d", seed);
        dice d = {(uint64_t)seed};
        hx_battle *battle = dear_corridor(&d);
        for (int worn = 0; worn < 2; worn++) {
            twins t = twins_of(battle, scratch());
            for (int i = 0; i < 15; i++) {
                int32_t unit = any_unit(&d, battle);
                agree_on_plan(&t, unit, random_plan(&d, battle));
            }
            twins_free(&t);
            grew += wear_in(&d, battle);
        }
        hx_battle_free(battle);
    }
    EXPECT(grew > 0);
}
