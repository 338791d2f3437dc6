/* A unit crosses a row of five cells, with the rules linked in and no server.
 *
 *     cc example.c $(pkg-config --cflags --libs hexturn) -o example */
#include <hexturn.h>

#include <stdio.h>

int main(void)
{
    hx_terrain grass = {.key = "grass", .cost = 1};
    hx_tile_def tiles[5];
    for (int q = 0; q < 5; q++)
        tiles[q] = (hx_tile_def){.at = {q, 0}};
    hx_map_def row = {HX_ODD_R, &grass, 1, tiles, 5};
    hx_fault fault;
    hx_map *map;
    if (hx_map_create(&row, &map, &fault) != HX_OK) {
        fprintf(stderr, "%s\n", fault.detail);
        return 1;
    }

    hx_battle_def setup = {.rules = hx_rules_default(), .unit_count = 1};
    hx_unit_def hero = hx_unit_default(&setup.rules);
    hero.id = "hero";
    hero.team = "blue";
    hero.at = hx_cell_at(map, (hx_hex){0, 0});
    setup.units = &hero;

    hx_battle *battle = NULL;
    hx_scratch *scratch = hx_scratch_create();
    hx_plan_def goal = {.to = hx_cell_at(map, (hx_hex){4, 0})};
    hx_plan plan;
    bool ok = scratch && hx_battle_create(map, &setup, &battle, &fault) == HX_OK &&
              hx_query_plan(battle, scratch, 0, &goal, &plan, &fault) == HX_OK;
    if (ok)
        printf("hero arrives in %d turns\n", plan.turns);
    else
        fprintf(stderr, "%s\n", scratch ? fault.detail : "Out of memory.");

    hx_scratch_free(scratch);
    hx_battle_free(battle);
    hx_map_release(map);
    return !ok;
}
