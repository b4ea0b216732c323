/** @file
 * The questions of query.h for many pairs at once, on threads and with a pair in each SIMD lane.
 *
 * A row's answer depends neither on the threads nor on the other rows. If rows are invalid, the
 * message gives the index of the first, and the outputs mean nothing. */
#ifndef CAROM_BATCH_H
#define CAROM_BATCH_H

#include "carom/context.h"
#include "carom/query.h"

CAROM_BEGIN_DECLARATIONS

/** One side of each pair in a batch. Set either `shape` or `shapes`. */
typedef struct carom_posed_shapes {
    const carom_shape *shape;         /**< The same for every row, */
    const carom_shape *const *shapes; /**< or one for each. */
    carom_view poses; /**< Rows of x y z qw qx qy qz. No `data` means the identity. */
} carom_posed_shapes;

/** A view of an array of poses. */
static inline carom_view carom_view_poses(const carom_pose *poses)
{
    carom_view view = {poses, (ptrdiff_t)sizeof *poses, CAROM_F64};
    return view;
}

/** carom_collide() for `count` pairs. After a failure, all of `collides` is true. */
CAROM_API carom_status carom_collide_batch(carom_context *context, const carom_posed_shapes *a,
                                           const carom_posed_shapes *b, size_t count, double margin,
                                           bool *collides);

/** Where to write the fields of carom_separation. Each is NULL, or has room for every row. */
typedef struct carom_separation_columns {
    uint32_t size;   /**< Set to sizeof(carom_separation_columns). */
    uint32_t unused; /**< Leave at 0. */
    double *distance, *lower, *upper;
    carom_vec3 *normal, *point_a, *point_b, *deepest;
    uint32_t *part_a, *part_b, *triangle_a, *triangle_b, *flags;
    double *u, *v;
} carom_separation_columns;

/** carom_distance() for `count` pairs. */
CAROM_API carom_status carom_distance_batch(carom_context *context, const carom_posed_shapes *a,
                                            const carom_posed_shapes *b, size_t count,
                                            double cutoff, const carom_separation_columns *columns);

/** carom_contacts() for `count` pairs, in the order of the rows. */
CAROM_API carom_status carom_contacts_batch(carom_context *context, const carom_posed_shapes *a,
                                            const carom_posed_shapes *b, size_t count,
                                            double margin, carom_contact_list *contacts);

CAROM_END_DECLARATIONS

#endif
