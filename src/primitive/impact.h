/* When two features on straight paths first come within a thickness. Times run from 0 to 1. */
#ifndef CAROM_PRIMITIVE_IMPACT_H
#define CAROM_PRIMITIVE_IMPACT_H

#include "primitive/feature_pair.h"

/* Coordinates and the thickness are at most CAROM_MAX_LENGTH. */
typedef struct moving_pair {
    pair_form form;
    vec3 before[4], after[4];
} moving_pair;

/* How a pair stands at one time. */
typedef struct feature_gap {
    double distance;
    double error; /* A bound on its rounding. */
    vec3 normal;  /* A unit vector from the first feature towards the second. */
    /* Of the two nearest points. Those of each feature add up to 1, and are exactly 0 for a vertex
     * that takes no part. */
    double weights[4];
} feature_gap;

typedef struct feature_impact {
    double time;    /* The pair is proved apart at all earlier times. */
    bool converged; /* Its gap is then within IMPACT_ACCURACY of its extent from the thickness. */
    feature_gap gap;
} feature_impact;

#define IMPACT_ACCURACY 1e-12

/* Returns false if the pair is proved apart up to `horizon`. The horizon changes no time. */
bool crm_feature_impact(const moving_pair *pair, double thickness, double horizon,
                        feature_impact *impact);

/* The largest coordinate of its difference, at either end of the step. */
double crm_extent_of(const moving_pair *pair);

/* Where features touch, the normal is that of their plane, to either side. */
feature_gap crm_feature_gap(pair_form form, const vec3 points[4]);

#endif
