/* The holes of a mesh, and the steps that close them. */
#ifndef CAROM_SHAPE_MESH_REPAIR_HOLES_H
#define CAROM_SHAPE_MESH_REPAIR_HOLES_H

#include "shape/mesh/build/shells.h"
#include "shape/mesh/repair/polygon.h"

/* A closed path along the rims of one shell, which runs as the shell's triangles do once they are
 * turned by their `facing`. It visits no vertex twice. */
typedef struct rim_loop {
    size_t first, count; /* Of its corners. */
    uint32_t triangle;   /* One of those along it. */
    aabb box;
    vec3 normal; /* A unit vector, about which it runs anticlockwise. */
    double area; /* Seen along the normal. */
    vec3 lean;   /* The way in which the surface leaves it, summed along its length. */
    bool flat;   /* Its islands included. */
    /* An *island* is a loop that lies within another, near its plane, and runs the other way. */
    bool is_island;
    uint32_t next_island; /* CAROM_NO_INDEX after the last of a loop's islands. */
} rim_loop;

typedef struct cap {
    mesh_triangle triangle;
    uint32_t neighbour; /* A given triangle of its shell, which faces the same way. */
    bool winds;         /* It counts towards the winding number, as the given triangles do. */
} cap;

typedef struct holes {
    carom_context *context;
    triangle_mesh *mesh;
    shell_list *shells;
    LIST(rim_loop) loops;
    LIST(uint32_t) corners;      /* Vertices. */
    LIST(uint32_t) loop_of_rims; /* For each of the shells' rims. */
    LIST(cap) caps;
} holes;

/* How far a flat loop may stray from its plane, as a part of its extent. */
#define LOOP_FLATNESS 1e-3

/* A gap is wide from this part of the square root of the area around it. The cap of a narrower one
 * counts as surface, so the many gaps of a scan or a soup cost a query nothing. */
#define WIDE_GAP (1.0 / 64)

static inline double loop_extent(const rim_loop *loop)
{
    return norm(aabb_sides(loop->box));
}

static inline vec3 loop_corner(const holes *h, const rim_loop *loop, size_t index)
{
    return centred_vertex(h->mesh, h->corners.items[loop->first + index]);
}

/* As a part of the loop's extent. */
static inline double height_over_loop(const holes *h, const rim_loop *loop, vec3 point)
{
    return fabs(dot(sub(point, loop_corner(h, loop, 0)), loop->normal)) / loop_extent(loop);
}

static inline shell *shell_of_loop(const holes *h, const rim_loop *loop)
{
    return &h->shells->items[h->mesh->shells[loop->triangle]];
}

static inline bool is_flat(const shell *s)
{
    return s->open && norm(s->opening) >= (1 - FOLD_ANGLE * FOLD_ANGLE) * s->area;
}

static inline carom_status add_cap(holes *h, cap added)
{
    return is_collapsed(added.triangle) ? CAROM_OK : LIST_PUSH(&h->caps, added);
}

/* Renews the loops from the shells' rims. */
carom_status crm_trace_loops(holes *h);

/* Caps the narrow gaps between rims that run side by side, and joins their shells. The shells and
 * the loops are then out of date. */
carom_status crm_stitch_rims(holes *h);

/* Finds the islands, and joins their shells to those around them. If it has `joined` any, the
 * shells are out of date, but no triangle's facing changes. */
carom_status crm_find_islands(holes *h, bool *joined);

/* Memory that one loop leaves for the next. It starts zeroed. */
typedef struct span_scratch {
    triangulator clipper;
    LIST(keyed) islands;
    LIST(struct outline_corner) outline;
    LIST(double) coordinates;
    LIST(uint32_t) triangles;
} span_scratch;

/* Caps what lies between a loop and its islands. */
carom_status crm_span_loop(holes *h, const rim_loop *loop, bool winds, span_scratch *scratch);
void crm_free_span_scratch(span_scratch *scratch);

#endif
