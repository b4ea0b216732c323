/* The jobs of the kernels that answer a batch row by row. Their arrays are all on the GPU. */
#ifndef CAROM_GPU_KERNELS_ROWS_H
#define CAROM_GPU_KERNELS_ROWS_H

#include "batch/feature_rows.h"
#include "convex/polytope.h"
#include "gpu/kernels/resident.h"
#include "gpu/runtime.h"

CAROM_BEGIN_DECLARATIONS

/* A flag for each row that is left to the CPU, and one that tells whether any is. */
typedef struct left_rows {
    bool *rows, *any;
} left_rows;

HOST_DEVICE static inline void leave_row(left_rows left, uint32_t row)
{
    left.rows[row] = *left.any = true;
}

/* Copies some rows of an array to a packed one, or back. */
typedef struct row_move {
    const uint32_t *rows;
    char *spread, *packed;
    ptrdiff_t stride;
    size_t bytes;
} row_move;

DECLARE_GPU_KERNEL(crm_gather_rows, row_move);
DECLARE_GPU_KERNEL(crm_scatter_rows, row_move);
/* Gathers the originals of resident shapes. */
DECLARE_GPU_KERNEL(crm_gather_shapes, row_move);

typedef struct point_job {
    left_rows left;
    carom_view shapes, poses, points;
    carom_nearest_columns columns;
    unsigned manner;
    gpu_sorting order; /* Its values are the rows in the order of the threads, or NULL. */
} point_job;

/* Keys by which neighbouring threads get neighbouring points of one shape, and so walk its tree
 * together. */
enum { PLACE_BITS = 30, SHAPE_BITS = 10 };
DECLARE_GPU_KERNEL(crm_key_points, point_job);
DECLARE_GPU_KERNEL(crm_measure_points, point_job);

typedef struct field_point_job {
    left_rows left;
    carom_view shapes, points;
    double limit;
    bool *within;
} field_point_job;

DECLARE_GPU_KERNEL(crm_judge_field_points, field_point_job);

/* An item is a node of a level set's tile. */
typedef struct tile_job {
    const resident_shape *source;
    vec3 origin; /* From the source's centre. */
    double cell, growth, band;
    const node_place *first_nodes; /* For each tile. */
    float *values;
} tile_job;

DECLARE_GPU_KERNEL(crm_sample_tiles, tile_job);

/* Rows that a kernel has passed on to another, in no order. */
typedef struct row_queue {
    uint32_t *rows;
    uint64_t *count;
} row_queue;

typedef struct pair_job {
    left_rows left;
    carom_view shapes[2], poses[2];
    double limit;
    bool *collides;
    carom_separation_columns columns;

    row_queue
        deep; /* Gets the overlaps that need a larger polytope. Without `rows`, the CPU does. */
    /* For crm_measure_overlaps(), whose item is one of some rooms that take turns at the rows. */
    const uint32_t *overlaps;
    uint32_t overlap_count, room_count;
    polytope_room rooms; /* The first; the arrays of the others follow on from its own. */
} pair_job;

DECLARE_GPU_KERNEL(crm_measure_pairs, pair_job);
DECLARE_GPU_KERNEL(crm_measure_overlaps, pair_job);

typedef struct feature_job {
    left_rows left;
    feature_batch batch;
} feature_job;

DECLARE_GPU_KERNEL(crm_sweep_feature_rows, feature_job);

typedef struct matrix_job {
    left_rows left;
    carom_view matrices;
    carom_pose *poses;
} matrix_job;

DECLARE_GPU_KERNEL(crm_convert_matrices, matrix_job);

CAROM_END_DECLARATIONS

#endif
