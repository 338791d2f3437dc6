/* What follows a battle's id in a URL. */
#include "fuzz/harness.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct view view = harness_view();
    char *target = strndup((const char *)data, size);
    target[strcspn(target, "\n")] = '\0'; /* a seed file ends with one */
    harness_ask(&view, target);
    free(target);
    return 0;
}
