#include "support/allocations.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_bool armed;
static atomic_long countdown;

void allocations_fail_one(long skipped)
{
    countdown = skipped;
    armed = true;
}

bool allocations_allow_all(void)
{
    return atomic_exchange(&armed, false) && countdown < 0;
}

static void *refuse(void)
{
    errno = ENOMEM;
    return NULL;
}

/* The linker's --wrap sends calls of NAME to __wrap_NAME, and __real_NAME to the real one. */
#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return armed && countdown-- == 0 ? refuse() : __real_##name arguments;                     \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t size), (text, size))
