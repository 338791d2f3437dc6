#include "store/history.h"

#include "store/ledger.h"
#include "store/parts.h"
#include "store/write.h"
#include "json/setup.h"

#include <sys/param.h>

/* Entries are read in batches: PostgreSQL sends every row asked for, wanted or not, and the memory
 * store commits nothing during a query. Their size is unknown at first, so batches start small,
 * except from a SQLite file: that gives rows one by one, and each query costs it a scan. */
#define FIRST_BATCH 4
#define BATCH_GROWTH 8
#define MAX_BATCH 1024
#define BATCH_BYTES ((int64_t)1 << 20)

typedef struct {
    bool (*entry)(void *context, const store_entry *entry);
    void (*battle)(void *context, const store_summary *battle);
    void *context;
    bool damaged, satisfied;
    int64_t count, bytes, last; /* of this batch */
} reader;

static bool hear_entry(void *context, const sql_value *row)
{
    reader *self = context;
    store_entry entry = {row[0].number, row[1].text, row[1].length, row[2].text};
    self->damaged = !entry.text || !entry.length;
    self->satisfied = self->damaged || !self->entry(self->context, &entry);
    self->last = entry.version;
    self->count++;
    self->bytes += (int64_t)entry.length;
    return !self->satisfied;
}

store_status store_read_entries(struct store *store, const char *id, int64_t after, int64_t limit,
                                bool (*hear)(void *context, const store_entry *entry),
                                void *context)
{
    reader self = {.entry = hear, .context = context};
    bool is_file = store->database.kind == STORE_SQLITE;
    for (int64_t batch = is_file ? MAX_BATCH : FIRST_BATCH; limit > 0;) {
        batch = MIN(MIN(batch, MAX_BATCH), limit);
        self.count = self.bytes = 0;
        sql_step step = {.statement = SQL_GET_ENTRIES,
                         .values = {sql_string(id), sql_number(after), sql_number(batch)}};
        store_status status =
            database_query(&store->database, LINE_READER, &step, hear_entry, &self);
        if (status != STORE_OK || self.satisfied || self.count < batch)
            return self.damaged ? STORE_DAMAGED : status;
        after = self.last;
        limit -= batch;
        batch = MIN(batch * BATCH_GROWTH, batch * BATCH_BYTES / self.bytes + 1);
    }
    return STORE_OK;
}

static bool hear_battle(void *context, const sql_value *row)
{
    const reader *self = context;
    self->battle(self->context,
                 &(store_summary){row[0].text, row[1].number, row[2].number, row[3].number});
    return true;
}

store_status store_list(struct store *store, const char *after, int64_t limit,
                        void (*hear)(void *context, const store_summary *battle), void *context)
{
    reader self = {.battle = hear, .context = context};
    sql_step step = {.statement = SQL_LIST_BATTLES,
                     .values = {sql_string(after), sql_number(limit)}};
    return database_query(&store->database, LINE_READER, &step, hear_battle, &self);
}

typedef struct {
    struct buffer *out;
    int64_t count;
} export;

/* The sender goes with each entry, so that a team's right to undo survives the journey. */
static bool export_entry(void *context, const store_entry *entry)
{
    export *self = context;
    buffer_comma(self->out);
    buffer_append(self->out, entry->text, entry->length - 1);
    if (entry->team)
        buffer_string(self->out, ",\"team\":", entry->team);
    buffer_text(self->out, "}");
    self->count++;
    return self->out->length <= STORE_MAX_HISTORY;
}

store_status store_export(struct store *store, const store_battle *battle, struct buffer *out,
                          struct problem *problem)
{
    struct buffer setup = {0};
    store_status status = ledger_read_setup(store, battle->id, &setup);
    if (status == STORE_OK)
        setup_open_export(out, setup.bytes, setup.length, battle->version);
    buffer_free(&setup);

    export self = {out, 0};
    if (status == STORE_OK)
        status = store_read_entries(store, battle->id, 0, battle->version, export_entry, &self);
    if (status != STORE_OK)
        return status;
    if (out->length > STORE_MAX_HISTORY) {
        problem_set(problem, PROBLEM_TOO_LARGE,
                    "With its history this battle is more than %zu MiB. Export it with "
                    "history=false, and read the history in pages from its log.",
                    STORE_MAX_HISTORY >> 20);
        return STORE_REFUSED;
    }
    setup_close_export(out);
    return self.count == battle->version ? STORE_OK : STORE_MISSING; /* deleted meanwhile */
}
