/* Tells a part that is placed twice, buried or run through from one that merely overlaps. */
#ifndef CAROM_CHECK_KIND_H
#define CAROM_CHECK_KIND_H

#include "carom/check.h"
#include "query/pair.h"

typedef struct clash {
    carom_clash kind;
    vec3 place, normal; /* In the pair's frame. The normal is their separation's. */
} clash;

/* For shapes that meet, whose files may have moved their surfaces by `rounding` in all. `found`
 * starts as a touch or an overlap. Its place changes only if that is not in the shared space. */
carom_status crm_classify(const shape_pair *pair, double rounding, clash *found);

#endif
