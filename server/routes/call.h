/* One request and its reply, as a handler sees them: plain data, with no socket in sight.
 *
 * A call first runs on the fast lane. A handler has no effect before its commit, so when it finds
 * that it must block or work hard it says so and is run again, from the start, on another lane. */
#ifndef ROUTES_CALL_H
#define ROUTES_CALL_H

#include "core/hexturn.h"
#include "json/json.h"

typedef enum {
    LANE_FAST,    /* an HTTP thread: a small work budget, and no blocking */
    LANE_WAITING, /* may block; the same small budget */
    LANE_HEAVY,   /* may block; HX_MAX_WORK */
} route_lane;

typedef enum {
    ROUTE_DONE,          /* the reply is filled in */
    ROUTE_AGAIN,         /* run me again, on any lane */
    ROUTE_NEEDS_WAITING, /* run me again where I may block; only from the fast lane */
    ROUTE_NEEDS_HEAVY,   /* run me again with the full budget */
    ROUTE_PARKED,        /* someone will call route_wake, exactly once */
} route_step;

/* Its text lives until the reply has been sent. */
typedef struct {
    const char *method; /* HEAD arrives as GET */
    const char *path;   /* as sent, still percent-encoded */
    const char *query;  /* the same, without the '?'; "" when there is none */
    const char *body;   /* followed by a NUL; "" when there is none */
    size_t body_length;
    const char *authorization, *if_match, *idempotency_key, *last_event_id; /* or NULL */
} route_request;

/* Reset before each run of a handler. */
typedef struct {
    int status;               /* starts as 200 */
    const char *content_type; /* static text; NULL for JSON */
    int64_t version;          /* sent as the ETag; starts as -1, for none */
    char location[64];        /* or "" */
    json_buffer body;
} route_reply;

typedef struct route_call route_call;

struct route_call {
    route_request request;
    route_reply reply;

    /* What the router has checked and found. */
    const char *battle_id;       /* NULL outside /v1/battles/{id} */
    json_seat seat;              /* allowed to use this route; a team is held to it by json */
    const char *credential;      /* names the caller's seat without any secret: the scope of an
                                    idempotency key is this and request.path */
    struct store *store;
    struct store_battle *battle; /* that battle, held for as long as the call lives */

    /* For this run only: not to be used once parked. */
    route_lane lane;
    hx_scratch *scratch; /* the lane's budget is already allowed */

    /* The handler's own, kept from run to run. `release`, if set, is called once when the call
     * ends, even if the client has gone. */
    void *state;
    void (*release)(void *state);
};

/* Every call is run to ROUTE_DONE, even when its client leaves or the daemon is stopping. */
typedef route_step route_handler(route_call *call);

/* Makes the problem the reply and returns ROUTE_DONE; but too_much_work before the heavy lane
 * returns ROUTE_NEEDS_HEAVY instead. */
route_step route_refuse(route_call *call, const json_problem *problem);

/* Ends a park with any step but ROUTE_PARKED. Any thread may fill in the reply and call this, even
 * before the handler has returned, so a handler must not touch a call it has handed over. It does
 * not block or run the handler itself, and the call may be gone when it returns. */
void route_wake(route_call *call, route_step step);

/* With an API key, appends `,"tokens":{...}` for the battle's teams to the reply's body, which must
 * end inside an open object; without one, nothing. Any thread. Tokens are never to be stored: add
 * them after the reply is saved for its idempotency key, and again when it is repeated. */
void route_append_tokens(route_call *call, const char *battle_id, const hx_battle *battle);

#endif
