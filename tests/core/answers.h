/* The core's answers as text, to compare with an example or with each other. */
#ifndef CORE_ANSWERS_H
#define CORE_ANSWERS_H

#include "core/hexturn.h"
#include "support/dice.h"

/* Text that is cut short fails the test. Writing it allocates nothing. */
typedef struct {
    char text[32768];
    size_t length;
} page;

__attribute__((format(printf, 2, 3))) void page_add(page *p, const char *format, ...);

/* Each of these starts the page afresh, and gives its text. */
const char *show_walk(page *p, const hx_battle *battle, hx_walk walk); /* 1,0 2,0 */
const char *show_plan(page *p, const hx_battle *battle, hx_plan plan); /* blocked: 1,0 2,0 | 3,0 */
const char *show_order(page *p, const hx_battle *battle, hx_order order); /* A4 B5 */

/* Starts the page afresh; the listener adds each event to it. */
hx_listener show_events(page *p);

enum {
    ASK_RANGE,
    ASK_PATH,
    ASK_PLAN,
    ASK_ORDER,
    ASK_SIGHT,
    ASK_VIEW,
    ASK_TARGETS,
    ASK_THREAT,
    ASK_DANGER,
    QUESTION_KINDS
};

/* Asks a question of the given kind with random parameters, and shows the answer as it came. */
hx_status ask(page *p, const hx_battle *battle, hx_scratch *scratch, int kind, dice d);

#endif
