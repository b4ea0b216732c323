/* Volume, centre of mass and inertia. Each piece is integrated about a point of its own, and pieces
 * are joined by the parallel-axis theorem, so their distance from the origin cancels no digits. */
#ifndef CAROM_SHAPE_MATERIAL_H
#define CAROM_SHAPE_MATERIAL_H

#include "carom/bounds.h"
#include "shape/shape.h"

/* Points are measured from the shape's centre. */
typedef struct material {
    double volume; /* Negative for a void. */
    double area;   /* Places the centre while there is no volume. */
    vec3 centre;
    vec3 spread[3]; /* The integral of p pᵀ, with p measured from `centre`. */
} material;

/* Adds weight a bᵀ. */
static inline void add_outer(vec3 rows[3], vec3 a, vec3 b, double weight)
{
    for (int i = 0; i < 3; i++) rows[i] = along(rows[i], b, weight * coordinate(a, i));
}

static inline void join(material *whole, const material *piece)
{
    const double volume = whole->volume + piece->volume, area = whole->area + piece->area;
    const double share = volume != 0 ? piece->volume / volume : area > 0 ? piece->area / area : 0;
    const vec3 between = sub(piece->centre, whole->centre);
    for (int i = 0; i < 3; i++) whole->spread[i] = add(whole->spread[i], piece->spread[i]);
    add_outer(whole->spread, between, between, whole->volume * share);
    whole->centre = along(whole->centre, between, share);
    whole->volume = volume;
    whole->area = area;
}

/* For a body that is symmetric about its axes. `variance` is the mean of x², y² and z². */
static inline material upright_material(double volume, vec3 variance)
{
    const vec3 v = scaled(variance, volume);
    return (material){.volume = volume, .spread = {{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}}};
}

/* Adds a body that is symmetric about an axis. The variances are across that and along it. */
static inline void add_round(material *whole, double volume, vec3 centre, vec3 axis, double across,
                             double lengthwise)
{
    const double v = volume * across;
    material piece = {volume, 0, centre, {{v, 0, 0}, {0, v, 0}, {0, 0, v}}};
    add_outer(piece.spread, axis, axis, volume * (lengthwise - across));
    join(whole, &piece);
}

/* Sums over the triangles of a shell, and over their cones from its first corner. */
typedef struct shell_sums {
    bool started;
    vec3 apex;
    double area, volume, volume_terms;
    vec3 area_moment, moment, spread[3];
} shell_sums;

/* `facing` is 1 if the triangle faces out of a solid, -1 if into it, and otherwise 0. */
void crm_sum_triangle(shell_sums *sums, const vec3 *vertices, const uint32_t corners[3],
                      int facing);
material crm_shell_material(const shell_sums *sums, const carom_shape *shape);

/* The spread about `centre` of a unit mass on a shape that has no volume. Unless the type knows its
 * surface, it is taken as a plate or a rod that fills its bounds. */
void crm_spread_shell(const carom_shape *shape, vec3 centre, vec3 spread[3]);

#endif
