/* Creating, playing and deleting battles.
 *
 * Each function is called again with the same request after STORE_PENDING or STORE_WOULD_BLOCK, and
 * may be after a refusal for too much work. STORE_OK means that the write is committed, now or when
 * its idempotency key was first used. Any other status means that nothing changed; only when a
 * connection is lost during a commit can STORE_UNAVAILABLE leave that unknown. */
#ifndef STORE_WRITE_H
#define STORE_WRITE_H

#include "store/store.h"
#include "json/problem.h"
#include "json/seat.h"

#define STORE_MAX_KEY 255       /* bytes of an idempotency key */
#define STORE_KEY_SECONDS 86400 /* for which one is kept, at least */
#define STORE_MAX_EXPECTED 16
/* Bytes of one export, or of the rows made from one. */
#define STORE_MAX_HISTORY ((size_t)64 << 20)

typedef struct {
    const char *id; /* any text; not read when creating */
    const char *body;
    size_t length;
    const struct seat *seat; /* for actions */
    const char *key;         /* an idempotency key, or NULL... */
    const char *credential;  /* ...and whose it is */
    /* The battle must be at one of these versions, unless there are none. */
    int64_t expected[STORE_MAX_EXPECTED];
    int expected_count;
    hx_scratch *scratch; /* is charged for the work */
    /* Unless NULL, asked from any thread for room for the reply, before anything is committed. It
     * sets the problem to refuse, and must not call the store. */
    bool (*hold_reply)(void *context, size_t size, struct problem *problem);
    void *context;
} store_request;

typedef struct {
    struct buffer *reply; /* the caller's, and empty; it gets the state, the entry, or nothing */
    int64_t version;
    char id[STORE_ID_LENGTH + 1];
    const hx_battle *created; /* by store_create; it lives until the call ends */
    struct problem problem;   /* after STORE_REFUSED */
} store_result;

/* The body is a setup or an export. The reply is the state without its closing brace. */
store_status store_create(store_call *call, const store_request *request, store_result *result);
/* The body is an action, an array of them, or an undo. */
store_status store_act(store_call *call, const store_request *request, store_result *result);
store_status store_delete(store_call *call, const store_request *request, store_result *result);

#endif
