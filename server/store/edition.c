#include "store/edition.h"

#include <stdlib.h>
#include <string.h>

edition *edition_create(const char *id, int64_t version, hx_battle *state, journal_place place)
{
    edition *self = state ? malloc(sizeof *self) : NULL;
    if (!self) {
        hx_battle_free(state);
        return NULL;
    }
    *self = (edition){{state, version, ""}, place, 1};
    memcpy(self->battle.id, id, STORE_ID_LENGTH);
    return self;
}

edition *edition_hold(edition *self)
{
    if (self)
        atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    return self;
}

void edition_release(edition *self)
{
    if (self && atomic_fetch_sub(&self->references, 1) == 1) {
        hx_battle_free((hx_battle *)self->battle.state);
        free(self);
    }
}
