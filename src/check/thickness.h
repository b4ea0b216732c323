/* How thick a body is. Each figure is found once, by whichever thread first asks. */
#ifndef CAROM_CHECK_THICKNESS_H
#define CAROM_CHECK_THICKNESS_H

#include "check/assembly.h"

/* At most a few times the mean thickness. No point can lie much deeper than that in it. */
double crm_mean_thickness(shape_facts *facts);

/* Of a mesh, the least that is found behind the middle of any triangle. */
double crm_thinnest_wall(shape_facts *facts);

#endif
