#include "ours.hpp"

#include "measure.hpp"

Ours::Ours(const Field &start, Work work, std::vector<int> speeds) : field(start), work(work)
{
    hx_rules rules = hx_rules_default();
    for (size_t i = 0; i < field.units.size(); i++)
        ids.push_back("u" + std::to_string(i));
    for (int i = 0; i < (int)ids.size(); i++) {
        hx_unit_def unit = hx_unit_default(&rules);
        unit.id = ids[i].c_str();
        unit.team = Field::team(i) ? "red" : "blue";
        unit.move = field.move;
        if (!speeds.empty())
            unit.speed = speeds[i];
        units.push_back(unit);
    }
    forget();
}

void Ours::forget()
{
    std::array<hx_terrain, TERRAINS.size()> terrains{};
    for (size_t i = 0; i < terrains.size(); i++) {
        terrains[i].key = TERRAINS[i].key;
        terrains[i].cost = TERRAINS[i].cost;
    }
    hx_map_def map_def{HX_ODD_Q, terrains.data(), (int32_t)terrains.size(), field.tiles.data(),
                       (int32_t)field.tiles.size()};
    hx_map *new_map = nullptr;
    require(hx_map_create(&map_def, &new_map, &fault), &fault);
    map.reset(new_map);

    for (size_t i = 0; i < units.size(); i++)
        units[i].at = hx_cell_at(new_map, field.hex(field.units[i]));
    hx_battle_def def{};
    def.rules = hx_rules_default();
    def.units = units.data();
    def.unit_count = (int32_t)units.size();
    hx_battle *new_battle = nullptr;
    require(hx_battle_create(new_map, &def, &new_battle, &fault), &fault);
    battle.reset(new_battle);
}

void Ours::apply(const hx_action &action)
{
    require(hx_battle_apply(battle.get(), scratch.get(), &action, nullptr, &fault), &fault);
}

hx_order Ours::order(int n)
{
    hx_order order;
    require(hx_query_order(battle.get(), scratch.get(), n, 0, &order));
    return order;
}

void Ours::relocate(int unit, int to)
{
    field.units[unit] = to;
    hx_action action{};
    action.type = HX_UPDATE_UNIT;
    action.unit = units[unit].id;
    action.def = units[unit];
    action.def.at = hx_cell_at(map.get(), field.hex(to));
    apply(action);
}

void Ours::ask(const Query &query)
{
    if (work == Work::range) {
        require(hx_query_range(battle.get(), scratch.get(), query.unit, &range));
        return;
    }
    hx_plan_def def{};
    def.to = hx_cell_at(map.get(), field.hex(query.goal));
    def.strategy = work == Work::steps ? HX_STRATEGY_STEPS : HX_STRATEGY_TURNS;
    require(hx_query_plan(battle.get(), scratch.get(), query.unit, &def, &plan, &fault), &fault);
}

int64_t Ours::answer() const
{
    auto cell_of = [this](hx_cell cell) { return field.cell(hx_cell_hex(map.get(), cell)); };
    int64_t sum = 0;
    if (work == Work::range) {
        for (int i = 0; i < range.count; i++)
            sum += range_mark(cell_of(range.cells[i].cell), range.cells[i].cost);
        return sum;
    }
    if (plan.outlook != HX_PLAN_REACHABLE)
        return NO_ROUTE;
    if (work == Work::turns)
        return plan.turns;
    for (int leg = 0; leg < plan.turns; leg++)
        for (int i = 0; i < plan.legs[leg].count; i++)
            sum += field.cost[cell_of(plan.legs[leg].cells[i])];
    return sum;
}
