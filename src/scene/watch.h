/* Progress and cancellation within a search or a task, whose pairs may each take milliseconds. */
#ifndef CAROM_SCENE_WATCH_H
#define CAROM_SCENE_WATCH_H

#include "base/parallel.h"
#include "scene/matching.h"

#include <pthread.h>

/* What the threads of one call share. Only the caller's reports; the others learn from it. */
typedef struct watch {
    carom_context *context;
    pthread_t caller;
    size_t count;
    atomic_size_t started, finished; /* Items, counted a range at a time. */
    atomic_bool cancelled;
    double reported;
} watch;

void crm_watch_start(watch *shared, carom_context *context, size_t count);

/* crm_parallel_for() over a watch's items, for work that calls crm_pace_pair(). */
carom_status crm_watched_for(watch *shared, size_t grain, range_work *work, void *data);

/* One thread's way through its pairs. */
typedef struct pace {
    watch *shared;
    bool deep;   /* Whether a pair may have its depth measured. */
    double done; /* Items of the current range. */
    double step; /* What a pair adds to that. */
    unsigned effort;
} pace;

static inline bool has_concave_shape(body_match pair)
{
    return !shape_is_convex(pair.a->shape) || !shape_is_convex(pair.b->shape);
}

/* Counts a pair that has been tested, and polls after each slow one or many quick ones. */
carom_status crm_pace_pair(pace *own, body_match pair);

typedef struct paced_visitor {
    pace *own;
    match_visitor *visit;
    void *data;
} paced_visitor;

/* A match_visitor, whose data is a paced_visitor. */
carom_status crm_visit_paced(void *visitor, body_match pair, double *reach);

#endif
