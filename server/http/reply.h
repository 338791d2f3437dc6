/* A finished call, as an HTTP response. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/exchange.h"

/* Counts and logs a finished call, once. */
void reply_record(struct exchange *exchange);

/* Queues the response, and records it. */
enum MHD_Result reply_send(struct exchange *exchange);

/* A last word on a socket that is about to be closed, where the library cannot or will not reply.
 */
void reply_directly(int socket, const struct problem *problem);

#endif
