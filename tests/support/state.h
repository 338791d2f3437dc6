/* A battle's whole state, for comparing. Cells appear as coordinates, so the battles need not share
 * an hx_map. */
#ifndef SUPPORT_STATE_H
#define SUPPORT_STATE_H

#include "core/hexturn.h"

#include <stdlib.h>

/* Rules, seed, progress, units, terrain types and the map's rows, a line each. The caller frees
 * it. */
char *state_text(const hx_battle *battle);
uint64_t state_hash(const hx_battle *battle);
/* Folds text into a hash; start with 0. */
uint64_t state_hash_text(uint64_t hash, const char *text);

/* Needs support/runner.h. A failure shows the first line that differs. */
#define EXPECT_SAME_STATE(got, want)                                                               \
    do {                                                                                           \
        char *got_state = state_text(got);                                                         \
        char *wanted_state = state_text(want);                                                     \
        runner_same_text(__FILE__, __LINE__, #got, got_state, wanted_state);                       \
        free(got_state);                                                                           \
        free(wanted_state);                                                                        \
    } while (0)

#endif
