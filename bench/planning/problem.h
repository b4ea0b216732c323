/* A robot among obstacles, and two ways to check its motions. */
#ifndef BENCH_PLANNING_PROBLEM_H
#define BENCH_PLANNING_PROBLEM_H

#include "carom/carom.h"

enum { JOINTS = 7, MOST_LINKS = 32 };

typedef struct state {
    double q[JOINTS];
} state;

typedef struct problem {
    const carom_robot *robot;
    state lower, upper, start, goal;
    carom_scene *world;
    /* The obstacles again, with a body for each link that has a shape. */
    carom_scene *arranged;
    carom_body bodies[MOST_LINKS];
    uint32_t links[MOST_LINKS];
    size_t body_count, link_count;
} problem;

/* Ends the program after a failure. */
void expect(carom_status status);

/* Adds the robot's links to a copy of the world. */
void arrange_links(problem *own);

typedef bool edge_check(const problem *own, const state *from, const state *to);

/* carom_robot_motion_free(), and samples given to carom_scene_collide_batch(). */
edge_check proved_edge, sampled_edge;

/* The same with a given number of samples in a radian. */
bool is_free_at_samples(const problem *own, const state *from, const state *to, double resolution);

double length_between(const state *a, const state *b);
state state_between(const state *a, const state *b, double share);
state random_state(const problem *own, uint64_t *seed);

enum { MOST_STATES = 1 << 16 };

typedef struct path {
    state states[2 * MOST_STATES];
    size_t count; /* 0 if none was found. */
} path;

/* RRT-Connect (Kuffner and LaValle, 2000). */
void plan(const problem *own, edge_check *is_free, uint64_t seed, path *found);

#endif
