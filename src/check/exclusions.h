/* The pairs that an assembly leaves out. An *exclusion* is two sets of bodies, and ignores each of
 * the one against each of the other. It costs the sum of their sizes, and not the product. */
#ifndef CAROM_CHECK_EXCLUSIONS_H
#define CAROM_CHECK_EXCLUSIONS_H

#include "check/assembly.h"

typedef LIST(uint32_t) member_list;

/* A list may repeat a body. After a failure the assembly is as it was. */
SHARED_API carom_status crm_exclude(carom_assembly *assembly, const member_list sides[2]);

bool crm_is_excluded(const member *a, const member *b);

/* Whether all of a name fits a pattern, in which `*` is any text and `?` one character. */
SHARED_API bool crm_matches(const char *pattern, const char *name);

#endif
