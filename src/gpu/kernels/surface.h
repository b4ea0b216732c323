/* A deforming surface on a GPU. Each class of its features has a tree, whose boxes are kept for
 * both ends of the step, as deform/feature_tree.h explains. */
#ifndef CAROM_GPU_KERNELS_SURFACE_H
#define CAROM_GPU_KERNELS_SURFACE_H

#include "deform/pairs.h"
#include "deform/search.h"
#include "gpu/kernels/tree.h"

CAROM_BEGIN_DECLARATIONS

/* What makes a surface's float_frame. */
typedef struct surface_span {
    vec3 origin;
    uint64_t nearness; /* The key of minus the largest coordinate from there. */
} surface_span;

typedef struct move_job {
    carom_view before, after;
    vertex_path *paths;
    uint32_t path_count;
    uint64_t *first_invalid; /* Twice its index, plus one if it is only so after the step. */
    surface_span *span;

    const feature *features; /* The vertices, but for crm_box_features(). */
    uint32_t feature_count;
    tree_box *boxes;
} move_job;

DECLARE_GPU_KERNEL(crm_read_paths, move_job);
DECLARE_GPU_KERNEL(crm_find_surface_origin, move_job);
DECLARE_GPU_KERNEL(crm_span_vertices, move_job);
DECLARE_GPU_KERNEL(crm_box_features, move_job);

/* Two features that no filter has told apart. */
typedef struct suspect {
    uint32_t pairing, first, second;
} suspect;

/* The counts go on rising once their lists are full, which tells how much room was needed. */
typedef struct sweep_tally {
    uint64_t suspects, impacts;
    uint64_t horizon; /* The key of a time, which falls only in a search for the first impact. */
} sweep_tally;

typedef struct sweep_job {
    const feature_pairing *pairings;
    double thickness;
    bool first_only;
    sweep_tally *tally;
    suspect *suspects;
    uint64_t suspect_room;
    carom_feature_pair *impacts; /* With room for every suspect. */

    /* For crm_seek_features(), whose items are every `stride`th leaf of the first tree. */
    uint32_t pairing, stride;
    const tree_box *trees[2];
    const surface_span *span; /* Of the second. */
    double horizon;
} sweep_job;

DECLARE_GPU_KERNEL(crm_seek_features, sweep_job);
DECLARE_GPU_KERNEL(crm_sweep_suspects, sweep_job);

typedef enum impact_key { BY_MINOR_KEY, BY_MAJOR_KEY, BY_TIME } impact_key;

/* Sorts impacts, and keeps one of those that have the same features. */
typedef struct listing_job {
    const carom_feature_pair *impacts;
    uint32_t count;
    gpu_sorting order;
    impact_key key;
    uint64_t *places; /* 1 for each that is kept and then, after a scan, its place in the list. */
    carom_feature_pair *list;
} listing_job;

DECLARE_GPU_KERNEL(crm_key_impacts, listing_job);
DECLARE_GPU_KERNEL(crm_mark_distinct, listing_job);
DECLARE_GPU_KERNEL(crm_list_impacts, listing_job);

CAROM_END_DECLARATIONS

#endif
