#include "bounds/hull.h"

#include "base/memory.h"

carom_status crm_hull_build(const vec3 *points, uint32_t count, hull *made)
{
    *made = (hull){.vertex_count = count};
    TRY(ALLOCATE(made->vertices, count));
    memcpy(made->vertices, points, count * sizeof *points);
    return CAROM_OK;
}

void crm_hull_free(hull *made)
{
    carom_free(made->vertices);
}

size_t crm_hull_memory(const hull *made)
{
    return crm_block_bytes(made->vertices);
}
