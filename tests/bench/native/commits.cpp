// Usage: commits FILE MILLISECONDS ENTRY
// SQLite committing one write at a time, as durably as the daemon does. Prints the writes a second.
#include <chrono>
#include <sqlite3.h>
#include <vector>

#include "measure.hpp"

namespace
{

void commit_singly(const std::vector<std::string> &args)
{
    using Clock = std::chrono::steady_clock;
    sqlite3 *database = nullptr;
    auto expect = [&](int wanted, int status) {
        if (status != wanted)
            throw std::runtime_error(sqlite3_errmsg(database));
    };
    expect(SQLITE_OK, sqlite3_open(args.at(0).c_str(), &database));
    expect(SQLITE_OK, sqlite3_exec(database,
                                   "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL;"
                                   "PRAGMA synchronous=FULL;"
                                   "CREATE TABLE IF NOT EXISTS log (battle, entry)",
                                   nullptr, nullptr, nullptr));
    sqlite3_stmt *insert = nullptr;
    expect(SQLITE_OK,
           sqlite3_prepare_v2(database, "INSERT INTO log VALUES (?, ?)", -1, &insert, nullptr));

    const Clock::time_point start = Clock::now();
    const std::chrono::milliseconds length(std::stoi(args.at(1)));
    int writes = 0;
    for (; Clock::now() - start < length; writes++) {
        sqlite3_bind_int(insert, 1, writes % 64);
        sqlite3_bind_text(insert, 2, args.at(2).c_str(), -1, SQLITE_STATIC);
        expect(SQLITE_DONE, sqlite3_step(insert));
        sqlite3_reset(insert);
    }
    std::printf("%.1f\n", writes / std::chrono::duration<double>(Clock::now() - start).count());
    sqlite3_finalize(insert);
    sqlite3_close(database);
}

} // namespace

int main(int argc, char **argv)
{
    return run_program([&] { commit_singly({argv + 1, argv + argc}); });
}
