/* The steps that make a level set of a shape. */
#ifndef CAROM_FIT_FIELD_H
#define CAROM_FIT_FIELD_H

#include "fit/packets.h"
#include "shape/level_set/level_set.h"

/* Half the diagonal of a cell. */
#define CELL_RADIUS 0.8660254037844387

/* It holds all the neighbours of a node that is within a cell of the surface. */
enum { LEAST_BAND = 3 };

/* A part of a cell: how far the contour may be moved, to keep it clear of the nodes. */
static const double NODE_CLEARANCE = 0x1p-11;

typedef struct field_build {
    carom_context *context;
    const carom_shape *source;
    level_set_parts parts;
    /* These are in cells. */
    double growth; /* Of the source. */
    double band;   /* Infinite for a full grid. */
    double slack;  /* What a distance may be off by, which stays under 1/15. */
} field_build;

/* A place of the grid, measured from the source's centre. */
static inline vec3 seen_by_source(const field_build *build, vec3 place)
{
    const field_grid *grid = &build->parts.grid;
    return along(sub(grid->origin, build->source->centre), place, grid->cell);
}

/* Checks a caller's options. */
carom_status crm_read_field_options(const carom_level_set_options *given,
                                    carom_level_set_options *options);

/* Lays out a grid with nodes on the corners of a box of some cells, and a margin around that. It is
 * refused unless it fits in memory, together with a surface of the given area in cells. */
carom_status crm_lay_out_grid(vec3 corner, double cell, vec3 cells, double area,
                              const carom_level_set_options *options, field_grid *grid);

/* Ends a build whose grid is laid out, and frees it. If `known` is not NULL, its values are kept in
 * case that they are distances too. */
carom_status crm_finish_field(field_build *build, const carom_level_set_options *options,
                              const field_grid *known, carom_shape **shape);

/* The same as crm_packet_distances(), for any shape. A mesh's have no sign. */
void crm_source_distances(const carom_shape *source, packet points, double limit,
                          float distances[PACKET_POINTS]);

carom_status crm_sample_source(field_build *build);

/* `surface` is the grid's contour. */
carom_status crm_find_fine_points(field_build *build, const contour *surface);

/* A level set of any finite shape, even one with no inside. The options are already checked. */
carom_status crm_level_set_of(carom_context *context, const carom_shape *source,
                              const carom_level_set_options *options, carom_shape **shape);

/* Refuses a shape with no inside, or with a part that has none. `purpose` ends the message. */
carom_status crm_expect_inside(const carom_shape *shape, const char *purpose);

/* A new reference to a shape of KIND_MESH that is within its `blur` of a finite one. */
carom_status crm_mesh_for(carom_context *context, const carom_shape *shape, uint32_t resolution,
                          carom_shape **mesh);

#endif
