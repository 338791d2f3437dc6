/* What the importer tells people. Text from a file cannot control the terminal it is shown on. */
#ifndef IMPORT_REPORT_H
#define IMPORT_REPORT_H

#include "import/terrains.h"
#include "json/buffer.h"

/* The size of the battle that was made from `path`, and a table of its terrains. */
void import_report(struct buffer *out, const char *path, const hx_battle *battle,
                   const import_terrains *terrains);
void import_report_error(struct buffer *out, const char *error);

#endif
