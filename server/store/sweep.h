/* A background thread that deletes old idempotency keys and, if asked to, idle battles. */
#ifndef STORE_SWEEP_H
#define STORE_SWEEP_H

#include "store/store.h"

bool sweep_start(struct store *store);

/* One round, as of `now` in Unix seconds. Blocks. */
void sweep_once(struct store *store, int64_t now);

#endif
