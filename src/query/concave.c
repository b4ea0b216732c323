#include "query/separation.h"

carom_status crm_separate_concave(const shape_pair *pair, pair_answer *result)
{
    result->found.gap.lower = sphere_gap(pair);
    result->deepest = result->found.gap.point_a;
    return CAROM_OK;
}
