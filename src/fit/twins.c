#include "base/sort.h"
#include "fit/tetrahedra.h"

carom_status crm_find_twins(const vec3 *vertices, uint32_t count, uint32_t *twins)
{
    keyed *order = NULL;
    TRY(ALLOCATE(order, count));
    for (uint32_t i = 0; i < count; i++) order[i].value = i;
    carom_status status = CAROM_OK;
    for (int axis = 0; axis < 3 && status == CAROM_OK; axis++) {
        for (uint32_t i = 0; i < count; i++)
            order[i].key = key_of_number(coordinate(vertices[order[i].value], axis));
        status = crm_sort_keyed(order, count);
    }
    for (uint32_t i = 0, first = 0; i < count; i++) {
        const uint32_t vertex = (uint32_t)order[i].value;
        if (i == 0 || !vec3_equal(vertices[vertex], vertices[first])) first = vertex;
        twins[vertex] = first;
    }
    carom_free(order);
    return status;
}
