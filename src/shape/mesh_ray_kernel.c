/* Finds the triangles along a ray, in floats. */
#include "bounds/obb_tests.h"
#include "bounds/waiting.h"
#include "shape/mesh.h"

typedef struct float_ray {
    fvec3 start, axes[3]; /* It runs along the third axis. */
    floats thickness;
} float_ray;

/* Looking along the ray, keeps the triangles that come within its thickness of it. */
LANE_INLINE unsigned triangles_near(const float_ray *ray, const mesh_leaf *leaf)
{
    unsigned bits = 0;
    for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
        floats x[3], y[3];
        for (int i = 0; i < 3; i++) {
            const fvec3 corner = sub(fvec3_load(&leaf->corners[i], at), ray->start);
            x[i] = dot(corner, ray->axes[0]);
            y[i] = dot(corner, ray->axes[1]);
        }
        floats least = floats_splat(INFINITY), most = -least;
        for (int i = 0; i < 3; i++) {
            const floats dx = x[(i + 1) % 3] - x[i], dy = y[(i + 1) % 3] - y[i];
            const floats side = x[i] * dy - y[i] * dx;
            const floats doubt = ray->thickness * (lane_abs(dx) + lane_abs(dy));
            least = lane_min(least, side + doubt);
            most = lane_max(most, side - doubt);
        }
        const floats low =
            lane_max(lane_min(lane_min(x[0], x[1]), x[2]), lane_min(lane_min(y[0], y[1]), y[2]));
        const floats high =
            lane_min(lane_max(lane_max(x[0], x[1]), x[2]), lane_max(lane_max(y[0], y[1]), y[2]));
        bits |= floats_bits(lane_at_most(lane_min(-least, most), floats_splat(0)) &
                            lane_at_most(lane_max(low, -high), ray->thickness))
                << at;
    }
    return bits;
}

typedef struct waiting {
    float bound;
    tree_node node;
} waiting;

carom_status KERNEL(crm_mesh_along_ray)(const triangle_mesh *mesh, vec3 start, vec3 direction,
                                        double thickness, double *reach, item_visitor *visit,
                                        void *data)
{
    const double scale = 1 / mesh->tree.unit;
    const double slack = FLOAT_SLACK * (mesh->shape.radius + norm(start));
    vec3 axes[3];
    frame_around(direction, axes);
    const float_ray ray = {fvec3_splat(scaled(start, scale)),
                           {fvec3_splat(axes[0]), fvec3_splat(axes[1]), fvec3_splat(axes[2])},
                           floats_splat((float)((thickness + slack) * scale))};

    waiting stack[MAX_WAITING_NODES];
    size_t count = 0;
    stack[count++] = (waiting){0, node_in(&mesh->tree, root_slot(&mesh->tree))};
    while (count > 0 && *reach >= 0) {
        const waiting next = stack[--count];
        const float length = (float)scalar_min((*reach + slack) * scale, 1e30);
        if (next.bound > length) continue;
        if (node_is_leaf(next.node)) {
            const mesh_leaf *leaf = &mesh->leaves[node_index(next.node)];
            FOR_EACH_BIT (lane, triangles_near(&ray, leaf) & node_lanes(next.node))
                TRY(visit(data, leaf->triangles[lane], reach));
            continue;
        }
        const obb_branch *branch = &mesh->tree.branches[node_index(next.node)];
        float entries[BLOCK];
        unsigned met = 0;
        for (unsigned at = 0; at < BLOCK; at += FLOAT_LANES) {
            const obb_lanes boxes = obb_load(branch, at, floats_splat(1));
            float_mask meets;
            floats_store(entries + at, obb_ray_entry(&boxes, ray.start, ray.axes[2], ray.thickness,
                                                     floats_splat(length), &meets));
            met |= floats_bits(meets) << at;
        }
        const size_t floor = count;
        FOR_EACH_BIT (lane, met & node_lanes(next.node)) {
            const waiting child = {entries[lane], branch->children[lane]};
            PUSH_IN_ORDER(stack, count, floor, child);
        }
    }
    return CAROM_OK;
}
