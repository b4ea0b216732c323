/* The time-critical query on sphere trees. */
#ifndef CAROM_QUERY_DISTANCE_ESTIMATE_H
#define CAROM_QUERY_DISTANCE_ESTIMATE_H

#include "carom/sphere_tree.h"
#include "query/pair.h"

/* Checks a caller's arguments. */
carom_status crm_read_budget(double margin, const carom_budget *given, carom_budget *budget);

/* carom_estimate_gap() after those checks. */
carom_status crm_estimate_gap(const shape_pair *pair, double margin, carom_budget budget,
                              carom_estimate *estimate);

#endif
