/* Points against shapes: a thread runs the CPU's own search for one point. */
#include "batch/columns.h"
#include "gpu/kernels/morton.h"
#include "gpu/kernels/rows.h"
#include "gpu_threads.h"
#include "query/probe.h"

/* Returns NULL for a row that the CPU must answer, or refuse. */
HOST_DEVICE static const carom_shape *read_point(const point_job *job, uint32_t row, placement *at,
                                                 vec3 *point)
{
    const resident_shape *resident = (const resident_shape *)pointer_in_row(job->shapes, row);
    const carom_pose pose = view_pose(job->poses, row);
    *point = view_vector(job->points, row);
    if (!resident || !resident->takes_points || crm_place(&pose, "pose", at) ||
        crm_check_point(*point))
        return NULL;
    return &resident->as.shape;
}

HOST_DEVICE static void key_point(const point_job *job, uint32_t row)
{
    placement at;
    vec3 point;
    const carom_shape *shape = read_point(job, row, &at, &point);
    uint64_t key = 0;
    if (shape && shape->radius > 0) {
        const vec3 seen = sub(untransform_point(&at.frame, point), shape->centre);
        float place[3];
        for (int axis = 0; axis < 3; axis++) {
            /* All of space fits in the cube, and the shape takes up its middle half. */
            const double own = coordinate(seen, axis);
            place[axis] = (float)(0.5 + 0.5 * own / (fabs(own) + shape->radius));
        }
        const uint64_t hash = (uintptr_t)shape * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SHAPE_BITS);
        key = hash << PLACE_BITS | morton_code(place);
    }
    job->order.keys[0][row] = key;
    job->order.values[0][row] = row;
}

HOST_DEVICE static void measure_point(const point_job *job, uint32_t item)
{
    const uint32_t row = job->order.values[0] ? job->order.values[0][item] : item;
    placement at;
    point_probe probe = {{0, 0, 0}, INFINITY, job->manner};
    const carom_shape *shape = read_point(job, row, &at, &probe.point);
    if (!shape) {
        leave_row(job->left, row);
        return;
    }
    nearest_point found;
    crm_posed_points(shape, &at, &probe, 1, &found);
    store_nearest(&job->columns, row, public_nearest(found));
}

HOST_DEVICE static void judge_field_point(const field_point_job *job, uint32_t row)
{
    const resident_shape *resident = (const resident_shape *)pointer_in_row(job->shapes, row);
    const vec3 point = view_vector(job->points, row);
    if (!resident->takes_points || crm_check_point(point))
        leave_row(job->left, row);
    else
        job->within[row] = crm_field_within(&resident->as.field,
                                            sub(point, resident->as.shape.centre), job->limit);
}

HOST_DEVICE static void sample_node(const tile_job *job, uint32_t item)
{
    const node_place node = node_in_tile(job->first_nodes[item / TILE_NODES], item % TILE_NODES);
    const point_probe probe = {along(job->origin, place_of(node), job->cell),
                               (job->band + job->growth) * job->cell, PROBE_SIGNED};
    nearest_point found;
    crm_probe_geometry(&job->source->as.shape, &probe, 1, &found);
    job->values[item] = banded_value((float)(found.distance / job->cell), job->growth, job->band);
}

#ifndef POINT_REGISTERS
#define POINT_REGISTERS 128
#endif
GPU_KERNEL(crm_key_points, point_job, key_point, 128)
GPU_KERNEL(crm_measure_points, point_job, measure_point, POINT_REGISTERS)
GPU_KERNEL(crm_judge_field_points, field_point_job, judge_field_point, 128)
GPU_KERNEL(crm_sample_tiles, tile_job, sample_node, POINT_REGISTERS)
