/* Exports: setups with a log or a progress. Other inputs are left to the setup target. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (memmem(data, size, "\"log\"", 5) || memmem(data, size, "\"progress\"", 10))
        harness_read_setup(data, size);
    return 0;
}
