// Boost.Graph at its best: a compressed graph, and buffers that are allocated once and reset only
// where a search has been. The library's front doors allocate a heap index of the graph's size on
// each call and stop early only by throwing, so this drives their visitors directly.
#include <boost/graph/astar_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <climits>

#include "contender.hpp"

namespace
{

using Vertex = uint32_t;
struct Step {
    int cost;
};
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Step,
                                                 boost::no_property, Vertex, uint32_t>;

constexpr int UNSEEN = INT_MAX;
constexpr Vertex NO_VERTEX = UINT32_MAX;

// The library's heap, which reports itself empty once the goal is on top.
struct Queue {
    Queue(int *keys, size_t *slots) : heap(keys, slots), emptied(heap)
    {
    }
    // Assignment from a copy keeps the heap's memory.
    void clear()
    {
        heap = emptied;
    }
    bool empty() const
    {
        return heap.empty() || heap.top() == goal;
    }
    Vertex top() const
    {
        return heap.top();
    }
    void pop()
    {
        heap.pop();
    }
    void push(Vertex vertex)
    {
        heap.push(vertex);
    }
    void update(Vertex vertex)
    {
        heap.update(vertex);
    }

    boost::d_ary_heap_indirect<Vertex, 4, size_t *, int *> heap, emptied;
    Vertex goal = NO_VERTEX;
};

template <class Base> struct Recorder : Base {
    template <class G> void discover_vertex(Vertex vertex, const G &)
    {
        seen->push_back(vertex);
    }
    std::vector<Vertex> *seen;
};

class BoostSearch : public Contender
{
  public:
    explicit BoostSearch(const Field &start, int scale = 1)
        : field(start), scale(scale), vertex_of(field.cost.size(), NO_VERTEX)
    {
        for (int cell = 0; cell < (int)field.cost.size(); cell++)
            if (field.cost[cell]) {
                vertex_of[cell] = (Vertex)cell_of.size();
                cell_of.push_back(cell);
            }
        std::vector<std::pair<Vertex, Vertex>> edges;
        std::vector<Step> costs;
        for (int cell : cell_of)
            for (int step : field.steps)
                if (field.cost[cell + step]) {
                    edges.emplace_back(vertex_of[cell], vertex_of[cell + step]);
                    costs.push_back({field.cost[cell + step] * scale});
                }
        size_t count = cell_of.size();
        graph = Graph(boost::edges_are_sorted, edges.begin(), edges.end(), costs.begin(), count);
        distance.assign(count, UNSEEN);
        colour.assign(count, boost::white_color);
        parent.resize(count);
        slots.resize(count);
        for (int cell : field.units)
            close(vertex_of[cell]);
    }

    void relocate(int unit, int to) override
    {
        open(vertex_of[field.units[unit]]);
        field.relocate(unit, to);
        close(vertex_of[to]);
    }

    int64_t answer() const override
    {
        return result;
    }

  protected:
    // A unit's cell is left finished at distance 0, so that no search enters it and none needs a
    // filter for units.
    void close(Vertex vertex)
    {
        distance[vertex] = 0;
        colour[vertex] = boost::black_color;
    }

    void open(Vertex vertex)
    {
        distance[vertex] = UNSEEN;
        colour[vertex] = boost::white_color;
    }

    auto distances()
    {
        return boost::make_iterator_property_map(distance.data(), get(boost::vertex_index, graph));
    }

    template <class G> void dijkstra(const G &view, Vertex start, Queue &queue)
    {
        boost::detail::dijkstra_bfs_visitor visitor(
            Recorder<boost::default_dijkstra_visitor>{{}, &seen}, queue, get(&Step::cost, graph),
            parent.data(), distances(), std::plus<int>(), std::less<int>(), 0);
        boost::breadth_first_visit(view, start, queue, visitor, colour.data());
    }

    void trace_route(Vertex start, Vertex goal)
    {
        route.clear();
        result = distance[goal] == UNSEEN ? NO_ROUTE : distance[goal] / scale;
        for (Vertex at = goal; result != NO_ROUTE && at != start; at = parent[at])
            route.push_back(at);
    }

    void reset(Vertex start)
    {
        for (Vertex vertex : seen)
            open(vertex);
        seen.clear();
        close(start);
    }

    Field field;
    int scale; // of every cost
    Graph graph;
    std::vector<Vertex> vertex_of, parent, seen, route;
    std::vector<int> cell_of, distance;
    std::vector<boost::default_color_type> colour;
    std::vector<size_t> slots;
    int64_t result = 0;
};

class Range final : public BoostSearch
{
  public:
    using BoostSearch::BoostSearch;

    void ask(const Query &query) override
    {
        origin = vertex_of[query.to];
        zone = field.zone[Field::team(query.unit)].data();
        dijkstra(boost::make_filtered_graph(graph, Legal{this}), origin, queue);
        reached.clear();
        for (Vertex vertex : seen)
            reached.push_back({vertex, parent[vertex], distance[vertex]});
        reset(origin);
    }

    int64_t answer() const override
    {
        int64_t sum = 0;
        for (const Reached &entry : reached)
            sum += range_mark(cell_of[entry.vertex], entry.cost);
        return sum;
    }

  private:
    struct Legal {
        bool operator()(Graph::edge_descriptor edge) const
        {
            Vertex from = source(edge, self->graph);
            return self->distance[from] + self->graph[edge].cost <= self->field.move &&
                   (!self->zone[self->cell_of[from]] || from == self->origin);
        }
        const Range *self;
    };
    struct Reached {
        Vertex vertex, from;
        int cost;
    };

    Queue queue{distance.data(), slots.data()};
    std::vector<Reached> reached;
    Vertex origin = 0;
    const uint8_t *zone = nullptr;
};

class Flood final : public BoostSearch
{
  public:
    using BoostSearch::BoostSearch;

    void ask(const Query &query) override
    {
        Vertex start = vertex_of[query.to];
        dijkstra(graph, start, queue);
        trace_route(start, vertex_of[query.goal]);
        reset(start);
    }

  private:
    Queue queue{distance.data(), slots.data()};
};

// With BREAK_TIES, costs are scaled so that an estimate's low bits can hold the distance left:
// among equal estimates the search then takes the cell nearest the goal.
template <bool BREAK_TIES> class AStar final : public BoostSearch
{
  public:
    static constexpr int SCALE = BREAK_TIES ? 2 * HX_MAX_SIDE : 1;

    explicit AStar(const Field &start) : BoostSearch(start, SCALE), estimate(cell_of.size())
    {
        for (int cell : cell_of)
            hexes.push_back(field.hex(cell));
    }

    void ask(const Query &query) override
    {
        Vertex start = vertex_of[query.to];
        Vertex goal = queue.goal = vertex_of[query.goal];
        auto remaining = [this, to = hexes[goal]](Vertex vertex) {
            int q = hexes[vertex].q - to.q, r = hexes[vertex].r - to.r;
            return (std::abs(q) + std::abs(r) + std::abs(q + r)) / 2 * (SCALE + BREAK_TIES);
        };
        boost::detail::astar_bfs_visitor visitor(
            remaining, Recorder<boost::default_astar_visitor>{{}, &seen}, queue, parent.data(),
            estimate.data(), distances(), get(&Step::cost, graph), colour.data(), std::plus<int>(),
            std::less<int>(), 0);
        boost::breadth_first_visit(graph, start, queue, visitor, colour.data());
        queue.clear();
        trace_route(start, goal);
        reset(start);
    }

  private:
    std::vector<int> estimate;
    std::vector<hx_hex> hexes;
    Queue queue{estimate.data(), slots.data()};
};

} // namespace

std::unique_ptr<Contender> make_boost_range(const Field &field)
{
    return std::make_unique<Range>(field);
}

std::unique_ptr<Contender> make_boost_astar(const Field &field)
{
    return std::make_unique<AStar<true>>(field);
}

std::unique_ptr<Contender> make_boost_plain_astar(const Field &field)
{
    return std::make_unique<AStar<false>>(field);
}

std::unique_ptr<Contender> make_boost_flood(const Field &field)
{
    return std::make_unique<Flood>(field);
}
