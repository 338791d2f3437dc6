/* A bound on the memory that all large bodies in flight may hold together. */
#ifndef ROUTES_ALLOWANCE_H
#define ROUTES_ALLOWANCE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* A body this small is bounded by the connection limit alone, so large ones cannot crowd it out. */
#define ALLOWANCE_EXEMPT ((size_t)64 << 10)

struct allowance {
    size_t limit;
    atomic_size_t used;
};

/* Changes one holder's share, `*held` (0 at first), to that of a body of `size` bytes; 0 gives it
 * back. False, with nothing changed, for a share that would grow while the limit is reached: so one
 * body always fits, however large. */
static inline bool allowance_hold(struct allowance *allowance, size_t *held, size_t size)
{
    size_t share = size > ALLOWANCE_EXEMPT ? size : 0;
    if (share == *held)
        return true;
    if (share > *held && atomic_load(&allowance->used) - *held >= allowance->limit)
        return false;
    atomic_fetch_add(&allowance->used, share - *held);
    *held = share;
    return true;
}

#endif
