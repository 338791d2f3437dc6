/* Short ways to set up and play a battle in a test. Each fails the test if the core refuses. */
#ifndef CORE_HELPERS_H
#define CORE_HELPERS_H

#include "support/random_battle.h"
#include "support/runner.h"
#include "support/scene.h"
#include "support/state.h"

#define HEX(q, r) ((hx_hex){q, r})
#define ACTION(...) (&(hx_action){.type = __VA_ARGS__})
#define LONGEST_NAME "0123456789012345678901234567890123456789012345678901234567890123"

/* The main thread's scratch, which lasts as long as the test. */
hx_scratch *scratch(void);

/* A scene in odd-r from 0,0: the first row is the cells (0,0), (1,0), ... */
void begin(scene *s, const char *rows);
/* Open ground that reaches `radius` hexes from (0,0) every way. */
void begin_open(scene *s, int32_t radius);
/* A random battle after some random actions. It has a unit. Notes the seed. */
hx_battle *battle_in_play(dice *d, int seed, battle_shape shape);
int32_t any_unit(dice *d, const hx_battle *battle);

hx_cell cell_of(const hx_battle *battle, int32_t q, int32_t r);
const hx_unit *unit_of(const hx_battle *battle, const char *id);
const char *active_id(const hx_battle *battle);
hx_plan plan_of(const hx_battle *battle, int32_t unit, hx_plan_def def);

void act(hx_battle *battle, const hx_action *action);
/* Checks that the battle stays sound, and that a refusal fills in the fault. */
hx_status attempt(hx_battle *battle, const hx_action *action, const hx_listener *listener,
                  hx_fault *fault);
/* Checks the status, and that the battle is as it was. */
hx_fault expect_refusal(hx_battle *battle, const hx_action *action, hx_status status);

#endif
