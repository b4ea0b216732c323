/* The list of the types of shape. */
#include "shape/ops.h"

#define EACH_TYPE(ROW)                                                                             \
    ROW(sphere)                                                                                    \
    ROW(box)                                                                                       \
    ROW(capsule)                                                                                   \
    ROW(cylinder)                                                                                  \
    ROW(cone)                                                                                      \
    ROW(ellipsoid)                                                                                 \
    ROW(halfspace)                                                                                 \
    ROW(hull)                                                                                      \
    ROW(mesh)                                                                                      \
    ROW(compound)                                                                                  \
    ROW(swept)                                                                                     \
    ROW(revolved) ROW(level_set) ROW(sphere_tree) ROW(point_cloud) ROW(voxels) ROW(height_field)

#define DECLARE(name) extern const shape_ops crm_##name##_ops;
#define ADDRESS(name) &crm_##name##_ops,

EACH_TYPE(DECLARE)

const shape_ops *crm_ops_of(uint32_t type)
{
    static const shape_ops *const all[] = {EACH_TYPE(ADDRESS) NULL};
    const shape_ops *const *row = all;
    while (*row && (*row)->type != type) row++;
    return *row;
}

const char *carom_shape_type_name(carom_shape_type type)
{
    return crm_ops_of(type) ? crm_ops_of(type)->name : NULL;
}

const char *carom_shape_type_keyword(carom_shape_type type)
{
    return crm_ops_of(type) ? crm_ops_of(type)->keyword : NULL;
}
