/* A quick proof that two solids do no more than touch, as most neighbours in an assembly do. */
#ifndef CAROM_CHECK_FLUSH_H
#define CAROM_CHECK_FLUSH_H

#include "check/verdict.h"

/* Whether a plane across one of their own axes parts them, to within their rounding. */
bool crm_are_parted_by_plane(const carom_assembly *assembly, body_match pair);

#endif
