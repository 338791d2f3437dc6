/* What the fuzz targets share. Besides not crashing, an input must leave these checks holding; one
 * that does not aborts the run. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "json/problem.h"
#include "json/state.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : harness_fail(#condition, __FILE__, __LINE__))
_Noreturn void harness_fail(const char *what, const char *file, int line);

/* The one scratch: with a budget that keeps an input quick, or with none. */
hx_scratch *harness_scratch(bool bounded);
/* A fixed battle with a little of everything, and the bounded scratch. */
struct view harness_view(void);

/* The buffer holds strict JSON, and so does its indented form. */
void harness_check_json(const struct buffer *text);
/* The problem has a status and a detail, and is written as strict JSON. */
void harness_check_problem(const struct problem *problem);
/* The two battles have the same snapshot. */
void harness_check_same(const hx_battle *a, const hx_battle *b);
/* The battle is sound, and comes back the same from its snapshot. */
void harness_check_battle(const hx_battle *battle);
/* Asks the query at `target`, and checks its reply or its problem. */
void harness_ask(const struct view *view, const char *target);
/* Reads a setup or an export; whatever is accepted must survive being exported and read again. */
void harness_read_setup(const uint8_t *data, size_t size);

#endif
