/* The API key, and the tokens made from it.
 *
 * A token is a seat and a keyed hash of that seat and one battle's id. So none is stored, every
 * node with the key knows them all, and a new key revokes them all. */
#ifndef ROUTES_ACCESS_H
#define ROUTES_ACCESS_H

#include "json/buffer.h"
#include "json/seat.h"

struct access {
    const char *key; /* NULL makes every caller the holder of the key */
    size_t key_length;
    unsigned char secret[32];
};

enum access_proof { ACCESS_NONE, ACCESS_WRONG, ACCESS_TOKEN, ACCESS_KEY };

/* `key` may be NULL, and must outlive the struct. Call sodium_init first. */
void access_init(struct access *access, const char *key);

/* What an Authorization header (or NULL) proves about a battle, whose id is "" outside one.
 * ACCESS_TOKEN and ACCESS_KEY set `*seat`. */
enum access_proof access_check(const struct access *access, const char *authorization,
                               const char *battle_id, struct seat *seat);

/* Appends {"master", "spectator", "teams"}, with a token for each team that has a unit. */
void access_write_tokens(struct buffer *out, const struct access *access, const char *battle_id,
                         const hx_battle *battle);

#endif
