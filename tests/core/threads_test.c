/* Threads that query, copy and play on from one battle, while it builds its search tables. */
#include "answers.h"
#include "helpers.h"

#include <pthread.h>

enum { THREADS = 4, QUESTIONS = 300 };

typedef struct {
    const hx_battle *battle;
    uint64_t seed, hash;
} reader;

static void *read_and_copy(void *context)
{
    reader *r = context;
    dice d = {r->seed};
    hx_scratch *own = hx_scratch_create();
    page *answer = zeroed(1, sizeof *answer);
    for (int i = 0; i < QUESTIONS; i++) {
        hx_battle *copy = i % 4 ? NULL : hx_battle_copy(r->battle);
        if (copy)
            random_play(&d, copy, own, 2);
        const hx_battle *asked = copy && hx_unit_count(copy) ? copy : r->battle;
        int kind = i % 3 ? ASK_PLAN : i / 3 % QUESTION_KINDS;
        ask(answer, asked, own, kind, (dice){dice_bits(&d)});
        r->hash = state_hash_text(r->hash, answer->text);
        EXPECT(hx_battle_bytes(asked) > 0);
        hx_battle_free(copy);
    }
    free(answer);
    hx_scratch_free(own);
    return NULL;
}

TEST(threads_get_the_answers_that_one_alone_gets)
{
    battle_shape shape = {24, 28, 10, 6, "..22333f#"};
    int grew = 0;
    for (int seed = 0; seed < runner_rounds(2); seed++) {
        dice d;
        hx_battle *shared = battle_in_play(&d, seed, shape);
        hx_battle *apart = battle_in_play(&d, seed, shape);
        size_t bytes = hx_battle_bytes(shared);
        reader readers[THREADS];
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) {
            readers[i] = (reader){shared, (uint64_t)i, 0};
            EXPECT_EQUAL(pthread_create(&threads[i], NULL, read_and_copy, &readers[i]), 0);
        }
        for (int i = 0; i < THREADS; i++) {
            reader alone = {apart, (uint64_t)i, 0};
            read_and_copy(&alone);
            EXPECT_EQUAL(pthread_join(threads[i], NULL), 0);
            EXPECT(readers[i].hash == alone.hash);
        }
        grew += hx_battle_bytes(shared) > bytes;
        EXPECT_SAME_STATE(shared, apart);
        hx_battle_free(shared);
        hx_battle_free(apart);
    }
    EXPECT(grew > 0);
}
