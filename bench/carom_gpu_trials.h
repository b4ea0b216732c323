/* Batches as carom runs them on a GPU, or on all of the CPU's cores. */
#ifndef BENCH_CAROM_GPU_TRIALS_H
#define BENCH_CAROM_GPU_TRIALS_H

#include "inputs/meshes.h"

/* Where a trial's calls run, and whether its arrays lie in that GPU's memory. */
struct Site {
    carom_context *context;
    bool resident;
};

/* Two frames of a deforming mesh. */
struct Step {
    MeshFile before, after;
    bool first_only;
};

/* A level set of a mesh is built, or else read at the points. */
struct FieldJob {
    ClosestPoints given;
    carom_level_set_options options;
    bool builds;
};

Setting at_site(Site site, const ClosestPoints &problem);
Setting at_site(Site site, const FieldJob &problem);
Setting at_site(Site site, const Boxes &problem);
Setting at_site(Site site, const Step &problem);
Setting at_site(Site site, const ShapePairs &problem);

#endif
