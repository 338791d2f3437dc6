#include "helpers.h"

#include <string.h>

hx_scratch *scratch(void)
{
    static hx_scratch *kept;
    if (!kept)
        kept = hx_scratch_create();
    return kept;
}

void begin(scene *s, const char *rows)
{
    scene_begin(s, HX_ODD_R, (hx_offset){0, 0}, rows);
}

void begin_open(scene *s, int32_t radius)
{
    char *rows = scene_rows(2 * radius + 1, 2 * radius + 1, '.');
    scene_begin(s, HX_ODD_Q, (hx_offset){-radius, -radius}, rows);
    free(rows);
}

hx_battle *battle_in_play(dice *d, int seed, battle_shape shape)
{
    runner_note("seed %d", seed);
    *d = (dice){(uint64_t)seed};
    for (;;) {
        hx_battle *battle = random_battle(d, shape);
        random_play(d, battle, scratch(), dice_between(d, 0, 6));
        if (hx_unit_count(battle) > 0)
            return battle;
        hx_battle_free(battle);
    }
}

int32_t any_unit(dice *d, const hx_battle *battle)
{
    return dice_chance(d, 40) ? hx_battle_progress(battle)->active
                              : dice_between(d, 0, hx_unit_count(battle) - 1);
}

hx_cell cell_of(const hx_battle *battle, int32_t q, int32_t r)
{
    hx_cell cell = hx_cell_at(hx_battle_map(battle), HEX(q, r));
    EXPECT_THAT(cell != HX_NO_CELL, "%d,%d is off the map", q, r);
    return cell;
}

const hx_unit *unit_of(const hx_battle *battle, const char *id)
{
    int32_t unit = hx_unit_find(battle, id);
    EXPECT_THAT(unit != HX_NO_UNIT, "there is no unit %s", id);
    return hx_unit_get(battle, unit);
}

const char *active_id(const hx_battle *battle)
{
    int32_t active = hx_battle_progress(battle)->active;
    return active == HX_NO_UNIT ? NULL : hx_unit_get(battle, active)->def.id;
}

hx_plan plan_of(const hx_battle *battle, int32_t unit, hx_plan_def def)
{
    hx_plan plan;
    hx_fault fault;
    hx_status status = hx_query_plan(battle, scratch(), unit, &def, &plan, &fault);
    EXPECT_THAT(status == HX_OK, "%s", fault.detail);
    return plan;
}

hx_status attempt(hx_battle *battle, const hx_action *action, const hx_listener *listener,
                  hx_fault *fault)
{
    *fault = (hx_fault){0};
    hx_status status = hx_battle_apply(battle, scratch(), action, listener, fault);
    EXPECT_EQUAL(fault->status, status);
    EXPECT_EQUAL(strlen(fault->detail) > 0, status != HX_OK);
    EXPECT(hx_battle_is_sound(battle));
    return status;
}

void act(hx_battle *battle, const hx_action *action)
{
    hx_fault fault;
    EXPECT_THAT(attempt(battle, action, NULL, &fault) == HX_OK, "%s", fault.detail);
}

hx_fault expect_refusal(hx_battle *battle, const hx_action *action, hx_status status)
{
    hx_battle *before = hx_battle_copy(battle);
    hx_fault fault;
    EXPECT_THAT(attempt(battle, action, NULL, &fault) == status,
                "action %d gave status %d, not %d: %s", action->type, fault.status, status,
                fault.detail);
    EXPECT_SAME_STATE(battle, before);
    hx_battle_free(before);
    return fault;
}
