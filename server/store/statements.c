/* The tables, and every statement run on them. SQLite and PostgreSQL share all but a few. */
#include "store/sql.h"

#include <string.h>

/* docs/storage.md describes the columns. The first table is also the lock: of nodes that start
 * together, the others wait on its name until the winner has committed. */
#define SCHEMA(NAME)                                                                               \
    "BEGIN;"                                                                                       \
    "CREATE TABLE hexturn_format (format BIGINT NOT NULL);"                                        \
    "INSERT INTO hexturn_format VALUES (1);"                                                       \
    "CREATE TABLE hexturn_battles ("                                                               \
    "id " NAME " PRIMARY KEY, created BIGINT NOT NULL, setup TEXT NOT NULL);"                      \
    "CREATE TABLE hexturn_entries ("                                                               \
    "battle " NAME " REFERENCES hexturn_battles ON DELETE CASCADE, version BIGINT NOT NULL, "      \
    "written BIGINT NOT NULL, team TEXT, undoable BIGINT NOT NULL, depth BIGINT NOT NULL, "        \
    "entry TEXT, snapshot TEXT, PRIMARY KEY (battle, version));"                                   \
    "CREATE TABLE hexturn_keys ("                                                                  \
    "name " NAME " PRIMARY KEY, created BIGINT NOT NULL, request TEXT NOT NULL, "                  \
    "battle TEXT NOT NULL, version BIGINT NOT NULL, reply TEXT);"                                  \
    "CREATE INDEX hexturn_keys_by_age ON hexturn_keys (created);"                                  \
    "COMMIT"

#define HEAD_OF(ID) "(SELECT max(version) FROM hexturn_entries WHERE battle = " ID ")"

static const char *const statements[SQL_STATEMENT_COUNT] = {
    [SQL_IS_INSTALLED] = "SELECT count(*) FROM sqlite_schema",
    [SQL_GET_FORMAT] = "SELECT format FROM hexturn_format",

    [SQL_ADD_BATTLE] = "INSERT INTO hexturn_battles VALUES ($1, $2, $3)",
    [SQL_DELETE_BATTLE] = "DELETE FROM hexturn_battles WHERE id = $1",
    [SQL_GET_SETUP] = "SELECT setup FROM hexturn_battles WHERE id = $1",
    [SQL_LIST_BATTLES] = "SELECT id, version, created, written "
                         "FROM (SELECT id, created FROM hexturn_battles WHERE id > $1 "
                         "ORDER BY id LIMIT $2) AS page JOIN hexturn_entries "
                         "ON battle = id AND version = " HEAD_OF("id") " ORDER BY id",

    [SQL_ADD_ENTRY] = "INSERT INTO hexturn_entries VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
    [SQL_GET_HEAD] = "SELECT " HEAD_OF("$1"),
    [SQL_GET_ENTRIES] = "SELECT version, entry, team FROM hexturn_entries "
                        "WHERE battle = $1 AND version > $2 ORDER BY version LIMIT $3",
    /* Versions $2 to $3, but from the last snapshot among them if there is one. */
    [SQL_GET_REPLAY] = "SELECT version, undoable, depth, entry, snapshot FROM hexturn_entries "
                       "WHERE battle = $1 AND version >= coalesce("
                       "(SELECT version FROM hexturn_entries WHERE battle = $1 AND version >= $2 "
                       "AND version <= $3 AND snapshot IS NOT NULL ORDER BY version DESC LIMIT 1), "
                       "$2) AND version <= $3 ORDER BY version",

    [SQL_ADD_KEY] = "INSERT INTO hexturn_keys VALUES ($1, $2, $3, $4, $5, $6)",
    [SQL_GET_KEY] = "SELECT request, battle, version, reply FROM hexturn_keys WHERE name = $1",
    [SQL_FIND_OLD_KEY] = "SELECT created FROM hexturn_keys WHERE created < $1 "
                         "ORDER BY created LIMIT 1",
    [SQL_DELETE_OLD_KEYS] = "DELETE FROM hexturn_keys WHERE name IN (SELECT name FROM hexturn_keys "
                            "WHERE created < $1 ORDER BY created LIMIT 500)",

    /* One row for each of the ids in $1, in their order. */
    [SQL_GET_HEADS] = "SELECT " HEAD_OF("id") " FROM unnest(string_to_array($1, ' ')) "
                                              "WITH ORDINALITY AS asked (id, place) ORDER BY place",
    [SQL_NOTIFY] = "SELECT pg_notify('" SQL_CHANNEL "', $1)",
};

const char *sql_text(store_kind kind, sql_statement statement)
{
    /* A SQLite file is ours alone; a PostgreSQL database may hold other tables. */
    if (kind == STORE_POSTGRESQL && statement == SQL_IS_INSTALLED)
        return "SELECT count(to_regclass('hexturn_format'))";
    return statements[statement];
}

const char *sql_schema(store_kind kind)
{
    return kind == STORE_POSTGRESQL ? SCHEMA("TEXT COLLATE \"C\" NOT NULL")
                                    : SCHEMA("TEXT NOT NULL");
}

sql_value sql_number(int64_t number)
{
    return (sql_value){.type = SQL_NUMBER, .number = number};
}

sql_value sql_bytes(const char *text, size_t length)
{
    return (sql_value){.type = text ? SQL_TEXT : SQL_NULL, .text = text, .length = length};
}

sql_value sql_string(const char *text)
{
    return sql_bytes(text, text ? strlen(text) : 0);
}
