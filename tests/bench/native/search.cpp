// Usage: search WORK GOALS PEER MOVE UNITS QUERIES ROUNDS MAP...
// Times a range or a plan against a peer (or "none") and prints a line of JSON for each map. Every
// round gives all sides the same new queries, and the rounds take the maps in turn.
#include <algorithm>
#include <map>

#include "measure.hpp"
#include "ours.hpp"

namespace
{

using Maker = std::unique_ptr<Contender> (*)(const Field &);

const std::map<std::string, Work> WORKS{
    {"range", Work::range}, {"steps", Work::steps}, {"turns", Work::turns}};
const std::map<std::string, Goals> GOALS{{"far", Goals::far}, {"unreachable", Goals::unreachable}};
const std::map<std::string, Maker> PEERS{
    {"dijkstra", make_boost_range},    {"astar", make_boost_astar},
    {"plain", make_boost_plain_astar}, {"flood", make_boost_flood},
    {"nested", make_nested_search},    {"none", nullptr}};

// How long, in microseconds, a battle is given to build search tables before it is timed.
constexpr double WARM_UP = 1e6;
// Moving units may change a battle's bytes a little; tables add more than this for each cell.
constexpr size_t LEAST_TABLE_BYTES = 1;

// Microseconds a query. The moves between queries are then timed alone, and taken off.
double time_round(Contender &side, const std::vector<Query> &queries)
{
    double whole = cpu_time([&] {
        for (const Query &query : queries) {
            side.relocate(query.unit, query.to);
            side.ask(query);
        }
    });
    for (auto query = queries.rbegin(); query != queries.rend(); ++query)
        side.relocate(query->unit, query->from);
    double moves = cpu_time([&] {
        for (const Query &query : queries)
            side.relocate(query.unit, query.to);
    });
    return (whole - moves) / (double)queries.size();
}

int64_t answer_of(Contender &side, const Query &query)
{
    side.relocate(query.unit, query.to);
    side.ask(query);
    return side.answer();
}

void print_list(const char *name, const std::vector<double> &values)
{
    std::printf("\"%s\":[", name);
    for (size_t i = 0; i < values.size(); i++)
        std::printf("%s%.4f", i ? "," : "", values[i]);
    std::printf("],");
}

class Race
{
  public:
    Race(const Field &start, Work work, Goals goals, Maker make_peer)
        : field(start), work(work), script(field, goals), ours(field, work),
          first_bytes(ours.bytes())
    {
        if (work != Work::range)
            warm_up();
        if (!make_peer)
            return;
        peer = make_peer(field);
        if (table_bytes)
            cold = std::make_unique<Ours>(field, work);
        // A flood counts no turns.
        if (work == Work::turns && make_peer != make_nested_search)
            referee = make_nested_search(field);
    }

    void check(int count)
    {
        for (const Query &query : script.next(peer ? count : 0)) {
            int64_t found = answer_of(ours, query), theirs = answer_of(*peer, query);
            int64_t right = referee ? answer_of(*referee, query) : theirs;
            if (found != right || (theirs == NO_ROUTE) != (right == NO_ROUTE) ||
                (cold && answer_of(*cold, query) != right))
                throw std::runtime_error("answers differ: hexturn gives " + std::to_string(found) +
                                         " and its peer " + std::to_string(right));
        }
    }

    void run_round(int count)
    {
        std::vector<Query> queries = script.next(count);
        if (peer)
            peer_times.push_back(time_round(*peer, queries));
        our_times.push_back(time_round(ours, queries));
        if (cold)
            cold_times.push_back(time_cold(queries));
    }

    void print() const
    {
        std::printf("{");
        print_list("ours", our_times);
        print_list("peer", peer_times);
        print_list("cold", cold_times);
        std::printf("\"cells\":%zu,\"bytes\":%zu,\"tableBytes\":%zu,\"tableTime\":%.1f,"
                    "\"plansBefore\":%d}\n",
                    field.tiles.size(), first_bytes, table_bytes, table_time, plans_before);
    }

  private:
    bool has_tables(const Ours &side) const
    {
        return side.bytes() > first_bytes + LEAST_TABLE_BYTES * field.tiles.size();
    }

    // It takes a fixed number of queries from the script, so that the timed ones never vary.
    void warm_up()
    {
        double spent = 0;
        for (const Query &query : script.next(2000)) {
            field.relocate(query.unit, query.to);
            ours.relocate(query.unit, query.to);
            if (has_tables(ours) || spent > WARM_UP)
                continue;
            table_time = cpu_time([&] { ours.ask(query); });
            spent += table_time;
            plans_before += !has_tables(ours);
        }
        table_bytes = has_tables(ours) ? ours.bytes() - first_bytes : 0;
    }

    // The same queries on a battle that is rebuilt whenever it has made tables.
    double time_cold(const std::vector<Query> &queries)
    {
        double total = 0;
        for (const Query &query : queries) {
            cold->relocate(query.unit, query.to);
            auto ask = [&] { cold->ask(query); };
            double time = has_tables(*cold) ? 0 : cpu_time(ask);
            if (has_tables(*cold)) {
                cold->forget();
                time = cpu_time(ask);
            }
            total += time - cpu_time([] {});
        }
        return total / (double)queries.size();
    }

    Field field;
    Work work;
    Script script;
    Ours ours;
    std::unique_ptr<Ours> cold;
    std::unique_ptr<Contender> peer, referee;
    std::vector<double> our_times, peer_times, cold_times;
    size_t first_bytes, table_bytes = 0;
    double table_time = 0;
    int plans_before = 0;
};

void race(const std::vector<std::string> &args)
{
    int queries = std::stoi(args.at(5));
    std::vector<std::unique_ptr<Race>> races;
    for (size_t i = 7; i < args.size(); i++) {
        races.push_back(
            std::make_unique<Race>(Field(args[i], std::stoi(args[3]), std::stoi(args[4])),
                                   WORKS.at(args[0]), GOALS.at(args[1]), PEERS.at(args[2])));
        races.back()->check(queries);
    }
    for (int round = std::stoi(args.at(6)); round > 0; round--)
        for (auto &race : races)
            race->run_round(queries);
    for (auto &race : races)
        race->print();
}

} // namespace

int main(int argc, char **argv)
{
    return run_program([&] { race({argv + 1, argv + argc}); });
}
