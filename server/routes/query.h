/* The reads of a battle that need nothing but the battle. The router and previews share them.
 *
 * They have no effect but on `out` and the scratch. Searches, large bodies and large replies are
 * all charged to the scratch, so a caller may try a small budget and, on PROBLEM_TOO_MUCH_WORK, run
 * them again elsewhere with a larger one. On failure `out` is as it was. */
#ifndef ROUTES_QUERY_H
#define ROUTES_QUERY_H

#include "json/state.h"
#include "json/url.h"

struct query_call;

struct query {
    const char *name;    /* "state", "range", ... */
    const char *pattern; /* for url_matches, after the battle's id: "", "units/{unit}/range" */
    bool (*answer)(const struct query_call *call);
    bool previewable;
    bool plain_text; /* the reply is UTF-8 text, not JSON */
};

#define QUERY_COUNT 13
extern const struct query queries[QUERY_COUNT];

/* The query named by the url's segments from `first` on, which follow the battle's id; or NULL. */
const struct query *query_find(const struct url *url, int first);

/* Appends the reply. */
bool query_run(struct buffer *out, const struct query *query, const struct view *view,
               const struct url *url, int first, struct problem *problem);

/* Appends the reply to a preview's body. Whoever may read the battle may call it. */
bool query_preview(struct buffer *out, const struct view *view, const char *body, size_t length,
                   struct problem *problem);

#endif
