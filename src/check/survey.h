/* Finds the pairs of a stage that fail, and the closest of the others. */
#ifndef CAROM_CHECK_SURVEY_H
#define CAROM_CHECK_SURVEY_H

#include "check/findings.h"
#include "check/stage.h"

/* Lists the failures in the order of their bodies, and offers those that pass as the closest. */
carom_status crm_find_failures(carom_context *context, const stage *place, report *found);

/* Searches all but the report's failures for a pair that is closer than its closest so far. */
carom_status crm_find_closest(carom_context *context, const stage *place, report *found);

#endif
