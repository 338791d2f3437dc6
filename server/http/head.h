/* What a request's headers say. */
#ifndef HTTP_HEAD_H
#define HTTP_HEAD_H

#include "json/problem.h"

struct MHD_Connection;

/* Each text is a header's value, or NULL. It lives until the reply has been sent. */
struct head {
    const char *host, *origin, *authorization;
    const char *content_length, *transfer_encoding, *expect;
    const char *if_match, *if_none_match, *idempotency_key, *last_event_id;
    const char *preflight_method;
    const char *repeated; /* the name of one of those that came twice */
    uint64_t body_length; /* as declared; 0 for a chunked body */
};

/* False for a repeated header, or a body whose end two servers might find in different places. */
bool head_read(struct head *head, struct MHD_Connection *handle, struct problem *problem);

#endif
