#include "routes/table.h"

#include "routes/handlers.h"
#include "routes/stored.h"

/* The rows of queries[] come before these. */
static const struct route other_routes[] = {
    {"actions", "POST", "actions", route_actions, FOR_TEAMS, .in_battle = true, .writes = true},
    {"preview", "POST", "preview", route_preview, FOR_SPECTATORS, .in_battle = true},
    {"log", "GET", "log", route_log, FOR_SPECTATORS, .in_battle = true},
    {"events", "GET", "events", route_events, FOR_SPECTATORS, .in_battle = true},
    {"export", "GET", "export", route_export, FOR_SPECTATORS, .in_battle = true},
    {"tokens", "GET", "tokens", route_tokens, FOR_MASTER, .in_battle = true},
    {"delete", "DELETE", "", route_delete, FOR_MASTER, .in_battle = true, .writes = true},
    {"list", "GET", "v1/battles", route_list, .access = FOR_KEY},
    {"create", "POST", "v1/battles", route_create, FOR_KEY, .writes = true, .takes_setup = true},
    {"healthz", "GET", "healthz", route_health, .access = FOR_ANYONE},
    {"metrics", "GET", "metrics", route_metrics, .access = FOR_KEY},
    {"file", "GET", NULL, route_file, .access = FOR_ANYONE},
};
_Static_assert(QUERY_COUNT + sizeof other_routes / sizeof *other_routes == ROUTE_COUNT,
               "ROUTE_COUNT counts every route");

void table_init(struct route_table *table)
{
    for (int i = 0; i < QUERY_COUNT; i++) {
        table->routes[i] = (struct route){
            .name = queries[i].name,
            .method = "GET",
            .pattern = queries[i].pattern,
            .handler = route_query,
            .access = FOR_SPECTATORS,
            .in_battle = true,
            .query = &queries[i],
        };
    }
    memcpy(table->routes + QUERY_COUNT, other_routes, sizeof other_routes);
}

const char *table_battle_id(const struct url *url)
{
    bool in_battle = url->segment_count >= ROUTE_BATTLE_SEGMENTS &&
                     strcmp(url->segments[0], "v1") == 0 &&
                     strcmp(url->segments[1], "battles") == 0;
    return in_battle ? url->segments[2] : NULL;
}

static bool has_path(const struct route *route, const struct url *url)
{
    if (!route->pattern)
        return route_find_file(url) != NULL;
    return url_matches(url, route->in_battle ? ROUTE_BATTLE_SEGMENTS : 0, route->pattern);
}

const struct route *table_find(const struct route_table *table, const char *method,
                               const struct url *url, char allow[ROUTE_ALLOW_ROOM])
{
    bool in_battle = table_battle_id(url) != NULL;
    char *end = allow;
    for (const struct route *route = table->routes; route < table->routes + ROUTE_COUNT; route++) {
        if (route->in_battle != in_battle || !has_path(route, url))
            continue;
        if (strcmp(route->method, method) == 0) {
            *allow = '\0';
            return route;
        }
        end = stpcpy(end, route->method);
        end = stpcpy(end, strcmp(route->method, "GET") == 0 ? ", HEAD, " : ", ");
    }
    stpcpy(end, end > allow ? "OPTIONS" : "");
    return NULL;
}
