/* A reply that goes on: a feed, sent as it grows. Between messages its connection is suspended. */
#ifndef HTTP_STREAM_H
#define HTTP_STREAM_H

#include "http/exchange.h"

/* The response for a call whose reply has a feed. NULL leaves it an ordinary reply instead: for
 * HEAD, or a refusal. */
struct MHD_Response *stream_begin(struct exchange *exchange);
void stream_end(struct exchange *exchange); /* for any exchange */

#endif
