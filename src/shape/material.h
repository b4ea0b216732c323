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

/* Exact for a revolved shape. Where a swept one passes through itself, that counts twice. */
material crm_tube_material(const carom_shape *tube);

/* Of a union of balls, to about 0.3%. */
carom_status crm_union_material(const carom_ball *balls, uint32_t count, vec3 origin,
                                material *whole);

#endif
