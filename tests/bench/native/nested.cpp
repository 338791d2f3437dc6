// The nested search, made as quick as its definition allows: a breadth-first search over turns in
// which a cell's neighbours are its whole range. Each range is a bucket search on the flat grid
// with epoch stamps, nothing is allocated, and it stops at the first sight of the goal.
#include "contender.hpp"

namespace
{

class NestedSearch final : public Contender
{
  public:
    explicit NestedSearch(const Field &start)
        : field(start), enter(field.cost), walked(enter.size()), stopped(enter.size()),
          previous(enter.size()), buckets(field.move + 1)
    {
        for (int cell : field.units)
            enter[cell] = 0;
    }

    void relocate(int unit, int to) override
    {
        enter[field.units[unit]] = field.cost[field.units[unit]];
        field.relocate(unit, to);
        enter[to] = 0;
    }

    void ask(const Query &query) override
    {
        const uint8_t *zone = field.zone[Field::team(query.unit)].data();
        plan++;
        stops.assign(1, query.to);
        turns = NO_ROUTE;
        for (size_t i = 0; i < stops.size(); i++)
            if (walk_from(stops[i], query.goal, zone)) {
                turns = 1;
                for (int at = stops[i]; at != query.to; at = previous[at])
                    turns++;
                return;
            }
    }

    int64_t answer() const override
    {
        return turns;
    }

  private:
    // Queues the range's new cells as stops; true if the goal is in it. A cell costs the same from
    // every side, so the first way found to it is the cheapest.
    bool walk_from(int origin, int goal, const uint8_t *zone)
    {
        const uint32_t stamp = ++walk;
        const int move = field.move;
        walked[origin] = stamp;
        for (std::vector<int> &bucket : buckets)
            bucket.clear();
        buckets[0].push_back(origin);
        for (int spent = 0; spent < move; spent++)
            for (int from : buckets[spent])
                for (int step : field.steps) {
                    int to = from + step;
                    if (walked[to] == stamp || !enter[to] || spent + enter[to] > move)
                        continue;
                    if (to == goal)
                        return true;
                    walked[to] = stamp;
                    if (!zone[to])
                        buckets[spent + enter[to]].push_back(to);
                    if (stopped[to] != plan) {
                        stopped[to] = plan;
                        previous[to] = origin;
                        stops.push_back(to);
                    }
                }
        return false;
    }

    Field field;
    std::vector<uint8_t> enter; // a cell's cost, or 0 with a unit on it
    std::vector<uint32_t> walked, stopped;
    std::vector<int> previous, stops;
    std::vector<std::vector<int>> buckets;
    uint32_t walk = 0, plan = 0;
    int64_t turns = 0;
};

} // namespace

std::unique_ptr<Contender> make_nested_search(const Field &field)
{
    return std::make_unique<NestedSearch>(field);
}
