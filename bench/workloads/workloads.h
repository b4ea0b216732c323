/* Each workload declares its rows to the bench. */
#ifndef BENCH_WORKLOADS_WORKLOADS_H
#define BENCH_WORKLOADS_WORKLOADS_H

#include "harness/bench.h"

void mesh_pair_rows(Bench &bench);
void mesh_depth_rows(Bench &bench);
void convex_rows(Bench &bench);
void convex_mesh_rows(Bench &bench);
void cast_rows(Bench &bench);
void mesh_build_rows(Bench &bench);
void damaged_mesh_rows(Bench &bench);
void self_intersection_rows(Bench &bench);
void broad_phase_rows(Bench &bench);
void scene_rows(Bench &bench);
void probe_rows(Bench &bench);
void level_set_rows(Bench &bench);
void pile_rows(Bench &bench);
void cloth_rows(Bench &bench);
void solid_rows(Bench &bench);
void scaling_rows(Bench &bench);

inline constexpr std::array workloads = {
    mesh_pair_rows,   mesh_depth_rows, convex_rows,       convex_mesh_rows,
    cast_rows,        mesh_build_rows, damaged_mesh_rows, self_intersection_rows,
    broad_phase_rows, scene_rows,      probe_rows,        level_set_rows,
    pile_rows,        cloth_rows,      solid_rows,        scaling_rows};

#endif
