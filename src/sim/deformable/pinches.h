/* Cloth that is pinched between things much heavier than itself, as a rug is under a crate.
 *
 * A single contact can only move the light vertex between them, which would pass on a load as a
 * weak spring does. So a *load path* follows a contact's push through whatever each of its vertices
 * lies on, and changes all those contacts together. They then cancel on the cloth, and move the
 * heavy things. Each contact still keeps its own impulse within its own cone. */
#ifndef CAROM_SIM_DEFORMABLE_PINCHES_H
#define CAROM_SIM_DEFORMABLE_PINCHES_H

#include "sim/deformable/footings.h"

/* For each unit of impulse on its path's first contact, a link's contact takes `share`. A push
 * along the first one's normal it takes as `press`, which lies in its cone. */
typedef struct path_link {
    uint32_t contact;
    double share;
    vec3 press;
} path_link;

typedef struct load_path {
    size_t first, count;    /* Of its links. */
    double mass, slip_mass; /* Along the normal, and across it. */
} load_path;

typedef struct pinches {
    LIST(load_path) paths;
    LIST(path_link) links;
    /* Those of all the paths, and those on a body with footings, once each. They are marked as
     * `pinched`. */
    LIST(uint32_t) contacts;
    footing_list footings;
} pinches;

/* `owners` tells the bodies of the vertices apart. */
carom_status crm_find_pinches(collision_problem *problem, const uint32_t *owners, pinches *found);

/* Solves them for one substep, which takes `share` of the step and ends at a part of it. */
void crm_press_pinches(collision_problem *problem, const pinches *all, double share,
                       double elapsed);

void crm_free_pinches(pinches *all);

#endif
