/* The handlers that change nothing and read no journal. The others are in stored.h. */
#ifndef ROUTES_HANDLERS_H
#define ROUTES_HANDLERS_H

#include "routes/call.h"
#include "routes/embedded.h"

route_handler route_query, route_preview, route_tokens, route_events;
route_handler route_health, route_metrics, route_file;

const struct embedded *route_find_file(const struct url *url); /* or NULL */

#endif
