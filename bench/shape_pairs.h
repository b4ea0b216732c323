/* The problem of many pairs of posed shapes, in terms that belong to no library. */
#ifndef BENCH_SHAPE_PAIRS_H
#define BENCH_SHAPE_PAIRS_H

#include "problems.h"

/* Primitives are centred on their origin, with their axis along z. */
struct Solid {
    enum Kind { hull, box, capsule, cylinder, ellipsoid, mesh };
    Kind kind;
    /* A box's half sizes, an ellipsoid's radii, or the radius twice and then half the length. */
    carom_vec3 half;
    /* A mesh, or a hull's corners and outward faces. */
    Mesh surface;
};

/* The answers have one number for each row. All the shapes are of one kind, except that a mesh may
 * be the first of every pair. */
struct ShapePairs {
    enum Question {
        collide,  /* 1 or 0. */
        distance, /* Of shapes that are apart. The normal and both points are wanted too. */
        depth,    /* The same for shapes that overlap; the answer is negative. */
        contacts /* A manifold. Libraries pick different points, so the answer is as for collide. */
    };
    enum Calls {
        batched, /* A library may take all the rows at once. */
        single,
        warm /* A call may start from what the call for the row before left behind. */
    };
    struct Row {
        uint32_t a, b; /* Indices into `shapes`. */
        carom_pose pose_a, pose_b;
    };
    Question question;
    Calls calls;
    std::vector<Solid> shapes;
    std::vector<Row> rows;

    bool has_mesh() const { return shapes.front().kind == Solid::mesh; }
    Solid::Kind convex_kind() const { return shapes.back().kind; }
};

#endif
