/* Options structs that can grow from one release to the next. */
#ifndef CAROM_BASE_OPTIONS_H
#define CAROM_BASE_OPTIONS_H

#include "base/status.h"

/* Copies `given`, which begins with its size and may be NULL, to `out`. An older caller's missing
 * fields read as zero. A newer caller is refused only if it set a field that is unknown here. */
SHARED_API carom_status crm_read_options(const void *given, void *out, size_t out_size,
                                         const char *type_name);

#define READ_OPTIONS(type, given, out) crm_read_options((given), (out), sizeof(type), #type)

/* Copies as much of `known` to `out` as both have room for, zeroes the rest and keeps its size. */
carom_status crm_write_options(const void *known, size_t known_size, void *out,
                               const char *type_name);

#define WRITE_OPTIONS(type, known, out) crm_write_options((known), sizeof(type), (out), #type)

#endif
