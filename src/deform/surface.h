/* The inside of a deforming surface. */
#ifndef CAROM_DEFORM_SURFACE_H
#define CAROM_DEFORM_SURFACE_H

#include "carom/surface.h"
#include "deform/feature_tree.h"

typedef enum feature_class {
    VERTICES, /* Of every element. */
    EDGES,    /* Of the triangles, and the segments. */
    FACES,
    SEGMENTS,  /* Those that are no triangle's edge. */
    PARTICLES, /* Those that are no edge's vertex. */
    FEATURE_CLASSES
} feature_class;

typedef struct vertex_filter {
    uint64_t groups, mask;
} vertex_filter;

struct carom_surface {
    feature_set sets[FEATURE_CLASSES];
    size_t least_count;     /* One more than the highest index. */
    vertex_filter *filters; /* For each of those, or NULL. */
    moving_vertices vertices;
    bool placed;
};

static inline vertex_filter filter_of(const carom_surface *surface, const feature *own)
{
    if (!surface->filters) return (vertex_filter){1, UINT64_MAX};
    vertex_filter all = {0, 0};
    for (int k = 0; k < 3; k++) {
        all.groups |= surface->filters[own->vertices[k]].groups;
        all.mask |= surface->filters[own->vertices[k]].mask;
    }
    return all;
}

/* A caller's triangles, segments or particles, which are kinds 0, 1 and 2. */
typedef struct element_list {
    carom_view rows;
    size_t count;
    const char *name;
} element_list;

static inline element_list elements_of_kind(const carom_elements *given, int kind)
{
    if (kind == 0) return (element_list){given->triangles, given->triangle_count, "triangles"};
    if (kind == 1) return (element_list){given->segments, given->segment_count, "segments"};
    return (element_list){given->particles, given->particle_count, "particles"};
}

/* Fills the features of a zeroed surface, from a caller's elements, which it checks. */
carom_status crm_list_features(const carom_elements *elements, carom_surface *surface);

/* Refuses fewer vertices than the elements use. */
carom_status crm_check_vertex_count(const carom_surface *surface, size_t count);

/* A caller's arguments, once they are checked. */
typedef struct surface_query {
    carom_context *context;
    const carom_surface *surfaces[2]; /* The same twice, within one surface or against a shape. */
    bool within;
    carom_surface_options options;
} surface_query;

carom_status crm_surface_query(carom_context *context, const carom_surface *surface,
                               const carom_surface_options *options, surface_query *query);

#endif
