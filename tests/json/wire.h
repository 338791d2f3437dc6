/* The JSON layer called as a route calls it, with text in and text out.
 *
 * To spare the backslashes, JSON in these tests is written with ' for ". Text that is handed out
 * has been changed the same way, and lives until the next call. */
#ifndef TESTS_JSON_WIRE_H
#define TESTS_JSON_WIRE_H

#include "routes/query.h"
#include "support/runner.h"
#include "json/journal.h"
#include "json/setup.h"

#define EXPECT_PART(text, part) wire_expect_part(__FILE__, __LINE__, text, part)
void wire_expect_part(const char *file, int line, const char *text, const char *part);

extern const struct seat wire_master;
/* The latest refusal. */
extern struct problem wire_problem;

/* Its budget is lifted at each call. */
hx_scratch *wire_scratch(void);
struct view wire_view(const hx_battle *battle);

/* The same text with " for ', and back. */
const char *wire_json(const char *text);
const char *wire_text(const struct buffer *json);

/* "422 off_map /units/0/at", or with "?name" for a parameter. */
const char *wire_refusal(void);

/* The battle, yours to free; or NULL. */
hx_battle *wire_try_setup(const char *setup);
hx_battle *wire_setup(const char *setup); /* it must be accepted */

/* Each gives the reply, or else the refusal. An accepted action replaces `*battle`. */
const char *wire_act(hx_battle **battle, const struct seat *seat, const char *body);
const char *wire_ask(const hx_battle *battle, const char *target);
const char *wire_preview(const hx_battle *battle, const char *body);

/* On the row (0,0) to (5,0): ann of blue on (0,0), active, then bob of red on (3,0). */
#define WIRE_DUEL                                                                                  \
    "{'map':{'layout':'odd-r','rows':['....f#'],'terrain':{'f':{'cost':2}}},'seed':5,"             \
    "'rules':{'gauge':100},'units':[{'id':'ann','team':'blue','at':0,'speed':25},"                 \
    "{'id':'bob','team':'red','at':3,'speed':20}]}"

#endif
