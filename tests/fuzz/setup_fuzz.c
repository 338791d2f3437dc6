/* Setups, as POST /v1/battles reads them. */
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    harness_read_setup(data, size);
    return 0;
}
