#include "json/plan.h"

const char *const plan_strategies[] = {
    [HX_STRATEGY_TURNS] = "turns", [HX_STRATEGY_STEPS] = "steps", NULL};

hx_plan_def plan_def(const struct plan_request *request)
{
    hx_plan_def def = request->def;
    def.has_seed = request->seed != PLAN_NO_SEED;
    def.seed = (uint32_t)request->seed;
    return def;
}

const char *plan_reason(const hx_plan *plan)
{
    static const char *const reasons[] = {
        [HX_PLAN_BLOCKED] = "blocked",
        [HX_PLAN_NO_ROUTE] = "no_route",
        [HX_PLAN_NO_TARGET] = "no_target",
    };
    return reasons[plan->outlook];
}
