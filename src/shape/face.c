#include "shape/face.h"

#include "shape/ops.h"

void crm_supporting_face(const carom_shape *shape, uint32_t piece, vec3 direction,
                         support_face *made)
{
    made->count = 0;
    made->roundness[0] = made->roundness[1] = 0;
    shape->ops->face(shape, piece, direction, made);
}

void crm_disc_face(double radius, double z, support_face *made)
{
    static const double cosines[RIM_CORNERS / 4 + 1] = {1, 0.92387953251128674, 0.70710678118654752,
                                                        0.38268343236508977, 0};
    for (uint32_t i = 0; i < RIM_CORNERS; i++) {
        vec3 point = {radius * cosines[i % 4], radius * cosines[4 - i % 4], z};
        for (uint32_t quarter = 0; quarter < i / 4; quarter++)
            point = vec3_of(-point.y, point.x, z);
        add_face_corner(made, point, i + (z > 0 ? RIM_CORNERS : 0));
    }
}
