/* Every filling of a few tiny outlines. */
#include "agree.h"
#include "helpers.h"

#include <string.h>

/* @ is the walker, and each ? takes each of `fillings` in turn. There a is an ally, A an ally on a
 * cell that costs 2, and e an enemy. */
static const struct {
    const char *outline, *fillings;
} outlines[] = {
    {"@??\n???", ".2 ae"},
    {"?@?\n??", ".3#ae"},
    {"@??????.", ".2a"},
    {"@????.\n   e", ".2aA"},
    /* Only with more rounds than usual: */
    {"@???\n????", ".2 ae"},
    {"???\n?@?\n???", ".2ae"},
};

static hx_battle *build(const char *picture, bool pass_allies, int32_t move)
{
    static const char *const ids[] = {"0", "1", "2", "3", "4", "5", "6", "7", "8"};
    char rows[32] = "";
    for (size_t i = 0; picture[i]; i++)
        rows[i] = picture[i] == 'A' ? '2' : strchr("@ae", picture[i]) ? '.' : picture[i];
    scene s;
    begin(&s, rows);
    s.rules.pass_allies = pass_allies;
    for (hx_offset at = {0, 0}; *picture; picture++, at.col++) {
        if (*picture == '\n')
            at = (hx_offset){-1, at.row + 1};
        else if (strchr("@aAe", *picture))
            scene_add(&s, *picture == '@' ? "walker" : ids[s.unit_count],
                      *picture == 'e' ? "red" : "blue", hx_hex_from_offset(HX_ODD_R, at))
                ->move = move;
    }
    return scene_finish(&s);
}

static void check(const char *picture, bool pass_allies, int32_t move)
{
    runner_note("pass_allies %d, move %d on\n%s\n", pass_allies, move, picture);
    hx_battle *battle = build(picture, pass_allies, move);
    twins t = twins_of(battle, scratch());
    int32_t walker = hx_unit_find(battle, "walker");
    agree_on_range(&t, walker);
    hx_cell last = t.world.tiles[t.world.tile_count - 1].cell;
    for (int kind = 0; kind < 4; kind++)
        agree_on_plan(&t, walker,
                      (hx_plan_def){.to = kind / 2 ? last : HX_NO_CELL,
                                    .strategy = kind % 2 ? HX_STRATEGY_STEPS : HX_STRATEGY_TURNS});
    twins_free(&t);
    hx_battle_free(battle);
}

static void fill(char *picture, const char *fillings)
{
    char *blank = strchr(picture, '?');
    if (!blank) {
        for (int32_t move = 2; move <= 3; move++) {
            check(picture, false, move);
            if (strpbrk(picture, "aA"))
                check(picture, true, move);
        }
        return;
    }
    for (const char *filling = fillings; *filling; filling++) {
        *blank = *filling;
        fill(picture, fillings);
    }
    *blank = '?';
}

TEST_EACH(range_and_plans_match_the_twin, COUNT_OF(outlines) - (runner_rounds(1) > 1 ? 0 : 2))
{
    char *picture = strdup(outlines[row].outline);
    fill(picture, outlines[row].fillings);
    free(picture);
}
