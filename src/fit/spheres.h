/* The steps that cover a mesh with spheres. Points are measured from the mesh's centre.
 *
 * A sphere reaches at most its radius plus its centre's signed distance outside the mesh. So for
 * some overshoot, each centre has a radius, and the *excess* of a point is the overshoot at which
 * a sphere first reaches it. The fit moves the centres to lower the worst excess. All of that only
 * estimates: the radii come from a proof, which holds for any centres. */
#ifndef CAROM_FIT_SPHERES_H
#define CAROM_FIT_SPHERES_H

#include "fit/cell.h"
#include "shape/sphere_tree/sphere_tree.h"

/* A point inside a solid, and its distance from the surface. */
typedef carom_ball inner_point;

/* Samples the distance transform at about `count` nodes, and appends those inside. The local
 * maxima come first, the deepest first, and `*peaks` counts them. */
carom_status crm_sample_depths(const carom_shape *solid, size_t count, carom_balls *inner,
                               size_t *peaks);

/* Appends about `count` points that are spread evenly over a mesh's triangles. */
carom_status crm_sample_surface(const triangle_mesh *mesh, size_t count, point_list *points);

/* Points to cover, in blocks that lie close together and in the floats of the mesh's tree. */
typedef struct sample_block {
    float_block points;
    float middle[3], radius;
    float excess[BLOCK], owners[BLOCK];
} sample_block;

/* Centres in those floats, with what each adds to an excess. The last block is filled up. */
typedef struct centre_block {
    float_block centres;
    float biases[BLOCK];
} centre_block;

/* Finds the excess of each point, and the centre that gives it. Returns the worst. */
DECLARE_KERNEL(float, crm_assign_samples, sample_block *samples, size_t block_count,
               const centre_block *centres, uint32_t centre_count);

typedef struct sphere_fit {
    carom_context *context;
    const triangle_mesh *mesh;
    point_list samples;
    carom_balls spheres; /* With the radii that the worst excess of the samples gives. */
    double excess;
} sphere_fit;

/* Adds spheres where the excess is worst, until there are `count`. */
carom_status crm_add_spheres(sphere_fit *fit, uint32_t count);

/* Takes `steps` downhill, with a stride that starts at the given part of the excess. */
carom_status crm_settle_spheres(sphere_fit *fit, int steps, double stride);

/* The extreme points of the part of a mesh that each sphere answers for. It starts zeroed. */
typedef struct sphere_claims {
    carom_balls points; /* Sphere by sphere, each with the radius that covers rounding. */
    size_t *starts;
} sphere_claims;

/* Shares a mesh among spheres, gives each the least radius that holds its share, and drops those
 * that have none. */
carom_status crm_prove_cover(const triangle_mesh *mesh, carom_balls *spheres,
                             sphere_claims *claims);

/* A bound on how far any of the spheres reaches outside a shape. */
carom_status crm_measure_overshoot(const carom_shape *shape, const carom_balls *spheres,
                                   double *overshoot);

#endif
