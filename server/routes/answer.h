/* What the answers to battle queries are given, and share. */
#ifndef ROUTES_ANSWER_H
#define ROUTES_ANSWER_H

#include "routes/query.h"

struct query_call {
    struct buffer *out;
    const struct view *view;
    const hx_battle *battle; /* the view's */
    const hx_map *map;
    hx_scratch *scratch;
    const struct url *url;
    const char *argument; /* the segment that the pattern's {name} stands for */
    int32_t unit;         /* for {unit} */
    struct problem *problem;
};

/* Reads the parameters; `fields` is NULL for a query that takes none. */
bool answer_read(const struct query_call *call, const struct field *fields, void *into);
/* Finds the unit that a parameter names: HX_NO_UNIT if `id` is NULL. */
bool answer_find_unit(const struct query_call *call, const char *parameter, const char *id,
                      int32_t *unit);
/* Refuses a parameter. */
bool answer_refuse(const struct query_call *call, enum problem_code code, const char *parameter,
                   const char *detail);
/* Charges for a reply of about `size` bytes before it is written. */
bool answer_afford(const struct query_call *call, size_t size);
/* The same, and then opens the reply with its version. */
bool answer_open(const struct query_call *call, size_t size);

/* answer_map.c */
bool answer_map(const struct query_call *call);
bool answer_cell(const struct query_call *call);
bool answer_neighbors(const struct query_call *call);
bool answer_sight(const struct query_call *call);

/* answer_walk.c */
bool answer_range(const struct query_call *call);
bool answer_path(const struct query_call *call);
bool answer_plan(const struct query_call *call);
/* Makes a plan, and blames a fault on its parameter. */
bool answer_find_plan(const struct query_call *call, int32_t unit, const hx_plan_def *def,
                      hx_plan *plan);

/* answer_fight.c */
bool answer_order(const struct query_call *call);
bool answer_targets(const struct query_call *call);
bool answer_threat(const struct query_call *call);
bool answer_danger(const struct query_call *call);

/* board.c */
bool answer_board(const struct query_call *call);

#endif
