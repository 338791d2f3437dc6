/* The route table: which handler answers which request, and who may ask. */
#ifndef ROUTES_TABLE_H
#define ROUTES_TABLE_H

#include "routes/call.h"
#include "routes/query.h"
#include "json/setup.h"

/* Each lets in those after it too. */
enum route_access { FOR_ANYONE, FOR_SPECTATORS, FOR_TEAMS, FOR_MASTER, FOR_KEY };

#define ROUTE_BODY_LIMIT ((size_t)1 << 20)
#define ROUTE_SETUP_LIMIT ((size_t)SETUP_MAX_MIB << 20)

/* The segments of /v1/battles/{id}. */
#define ROUTE_BATTLE_SEGMENTS 3

struct route {
    const char *name; /* its label in the metrics */
    const char *method;
    const char *pattern; /* for url_matches; NULL stands for the embedded files */
    route_handler *handler;
    enum route_access access;
    bool in_battle; /* the pattern follows /v1/battles/{id} */
    bool writes;
    bool takes_setup;          /* its body may be as large as ROUTE_SETUP_LIMIT */
    const struct query *query; /* or NULL */
};

#define ROUTE_COUNT (QUERY_COUNT + 12)

struct route_table {
    struct route routes[ROUTE_COUNT];
};

void table_init(struct route_table *table);

/* The id in a URL under /v1/battles/{id}, or NULL. */
const char *table_battle_id(const struct url *url);

/* The route, or NULL; `allow` then lists the methods that the path has, and is empty if none. */
const struct route *table_find(const struct route_table *table, const char *method,
                               const struct url *url, char allow[ROUTE_ALLOW_ROOM]);

#endif
