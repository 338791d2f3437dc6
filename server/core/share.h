/* Counting the owners of something that never changes and is shared between threads. */
#ifndef HX_SHARE_H
#define HX_SHARE_H

#include <stdatomic.h>
#include <stdbool.h>

/* The owners beyond the first, so zeroed memory has one owner. */
typedef atomic_int hx_share;

static inline void share_take(hx_share *share)
{
    atomic_fetch_add_explicit(share, 1, memory_order_relaxed);
}

/* True for the last owner, who must free it. */
static inline bool share_drop(hx_share *share)
{
    return atomic_fetch_sub_explicit(share, 1, memory_order_acq_rel) == 0;
}

#endif
