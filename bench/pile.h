/* The problem of stepping a pile of rigid bodies, none of which may sleep. */
#ifndef BENCH_PILE_H
#define BENCH_PILE_H

#include "shape_pairs.h"

#include <functional>
#include <string>

/* A trial first takes `untimed_steps`, and each run then goes on from where the last one stopped.
 * Bodies have a mass of 1 and no restitution, and their centre of mass is their origin. */
struct Pile {
    static constexpr double step = 1.0 / 60, gravity = 9.81, friction = 0.5;
    static constexpr int steps_in_a_run = 15;
    struct Body {
        uint32_t shape;
        carom_pose pose;
        bool fixed;
    };
    std::vector<Solid> shapes; /* Boxes, hulls and meshes. */
    std::vector<Body> bodies;
    int untimed_steps = 0;
    /* Makes the answers from where a library has left the bodies, so that all are judged alike. */
    std::function<Answers(const std::string &library, const Poses &poses)> judge;

    bool moves_meshes() const
    {
        return std::any_of(bodies.begin(), bodies.end(), [&](const Body &body) {
            return !body.fixed && shapes[body.shape].kind == Solid::mesh;
        });
    }
};

#endif
