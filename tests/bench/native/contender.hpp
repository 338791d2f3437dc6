// One side of an in-process comparison. Each keeps its own copy of the battle.
#pragma once

#include <memory>

#include "field.hpp"

enum class Work { range, steps, turns };

inline constexpr int64_t NO_ROUTE = -1;

class Contender
{
  public:
    virtual ~Contender() = default;
    virtual void relocate(int unit, int to) = 0;
    virtual void ask(const Query &query) = 0;
    // What the last query found, worked out off the clock: the sum of range_mark over a range, the
    // cost of a `steps` route, the turns of a `turns` plan, or NO_ROUTE.
    virtual int64_t answer() const = 0;
};

inline int64_t range_mark(int cell, int cost)
{
    uint64_t mixed = ((uint64_t)cell << 16 | (uint64_t)cost) * 0x9e3779b97f4a7c15;
    return (int64_t)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> 24);
}

std::unique_ptr<Contender> make_boost_range(const Field &field);
std::unique_ptr<Contender> make_boost_astar(const Field &field);
std::unique_ptr<Contender> make_boost_plain_astar(const Field &field);
std::unique_ptr<Contender> make_boost_flood(const Field &field);
std::unique_ptr<Contender> make_nested_search(const Field &field);
