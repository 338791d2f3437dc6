/* The handlers that write to the store or read its journal. */
#ifndef ROUTES_STORED_H
#define ROUTES_STORED_H

#include "routes/call.h"
#include "store/store.h"

/* These take the battle themselves, if at all: a repeated write is answered even once its battle
 * is gone. `undo` is one of the actions. */
route_handler route_create, route_list, route_delete, route_actions, route_log, route_export;

/* What a store status other than STORE_OK and STORE_REFUSED means for a call: parked, another lane,
 * or a problem as the reply. It does not touch the call after STORE_PENDING. */
route_step route_store_step(route_call *call, store_status status);

/* Refuses to follow a battle from a version it has not reached. */
bool route_check_since(int64_t since, int64_t version, const char *parameter,
                       struct problem *problem);

#endif
