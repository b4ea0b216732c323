/* The inside of a replay. */
#ifndef CAROM_IO_REPLAY_REPLAY_H
#define CAROM_IO_REPLAY_REPLAY_H

#include "carom/replay.h"
#include "io/output.h"
#include "shape/shape.h"

typedef LIST(uint32_t) index_list;

/* What actors are drawn with. Those of one shape share it. */
typedef struct figure {
    carom_shape *shape;     /* NULL for a surface. */
    LIST(vec3) vertices;    /* Of a shape, from its centre. A half-space is a square of side 2. */
    index_list elements[3]; /* The corners of triangles, segments and particles. */
    float *values;          /* Or NULL. */
    size_t vertex_count;
    double thickness;
    bool faceted; /* Otherwise every edge between shared vertices is smooth. */
} figure;

typedef struct actor {
    char *name;
    uint32_t figure;
    carom_look look;
    uint64_t body; /* That it was captured from, or 0. */
} actor;

typedef struct placing {
    uint32_t actor;
    carom_pose pose; /* For a surface, only its centre. */
    vec3 velocity, spin;
    size_t first_point; /* Of a surface. */
} placing;

typedef struct mark {
    vec3 point, vector;
    char *label;
} mark;

/* Its placings and marks end where those of the next begin. */
typedef struct replay_frame {
    double time;
    size_t first_placing, first_mark;
    double energies[3];
} replay_frame;

typedef struct note {
    char *label, *text; /* For a colour, the label is a name and there is no text. */
    uint32_t color;
} note;

struct carom_replay {
    char *title;
    LIST(figure) figures;
    LIST(actor) actors;
    LIST(replay_frame) frames;
    LIST(placing) placings;
    LIST(mark) marks;
    LIST(float) points; /* The x y z of surfaces, from `origin`. */
    LIST(note) notes;
    index_list actor_of_slot;
    vec3 origin; /* Near the first finite thing placed, so that floats keep their digits. */
    bool has_origin, has_energies;
};

static inline float as_float(double number)
{
    return (float)scalar_clamp(number, -1e38, 1e38);
}

static inline size_t placings_end(const carom_replay *replay, size_t at)
{
    return at + 1 < replay->frames.count ? replay->frames.items[at + 1].first_placing
                                         : replay->placings.count;
}

static inline size_t marks_end(const carom_replay *replay, size_t at)
{
    return at + 1 < replay->frames.count ? replay->frames.items[at + 1].first_mark
                                         : replay->marks.count;
}

static inline const figure *figure_of(const carom_replay *replay, uint32_t index)
{
    return &replay->figures.items[replay->actors.items[index].figure];
}

/* Where a shape's figure is placed, from the replay's origin. */
vec3 crm_centre_in_replay(const carom_replay *replay, const placing *own);

/* 0xRRGGBB. */
uint32_t crm_color_of(const carom_replay *replay, uint32_t index);

void crm_write_replay_page(const carom_replay *replay, output *out);
void crm_write_glb(const carom_replay *replay, output *out);
void crm_write_csv(const carom_replay *replay, output *out);

#endif
