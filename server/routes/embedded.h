/* Files built into the program. routes.mk says how to add one. */
#ifndef ROUTES_EMBEDDED_H
#define ROUTES_EMBEDDED_H

#include <stddef.h>

struct embedded {
    const char *path; /* its URL without the first slash */
    const char *content_type;
    const char *etag; /* with its quotes */
    const char *bytes;
    size_t length;
};

extern const struct embedded embedded_files[]; /* the last has a NULL path */

#endif
