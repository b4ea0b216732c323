/* Boxes of tetrahedra. */
#ifndef TESTS_SIM_SOLIDS_H
#define TESTS_SIM_SOLIDS_H

#include "sim/sheets.h"

typedef struct lattice {
    vec3 points[MOST_VERTICES];
    uint32_t tetrahedra[6 * MOST_VERTICES][4];
    uint32_t count, tetrahedron_count;
    uint32_t layer; /* The vertices at one height, of which the lowest come first. */
} lattice;

/* Each cell is six tetrahedra of either handedness, and mirrors its neighbours. */
static inline void lattice_of(lattice *made, vec3 corner, vec3 size, uint32_t across, uint32_t up)
{
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    const uint32_t side = across + 1, strides[3] = {1, side, side * side};
    made->layer = strides[2];
    made->count = made->layer * (up + 1);
    made->tetrahedron_count = 0;
    assert_true(made->count <= MOST_VERTICES);
    for (uint32_t i = 0; i < made->count; i++) {
        const uint32_t at[3] = {i % side, i / side % side, i / made->layer};
        made->points[i] =
            add(corner, times(size, vec3_of((double)at[0] / across, (double)at[1] / across,
                                            (double)at[2] / up)));
        for (int k = 0; k < 6 && at[0] < across && at[1] < across && at[2] < up; k++) {
            uint32_t *c = made->tetrahedra[made->tetrahedron_count++];
            c[0] = i + at[0] % 2 * strides[0] + at[1] % 2 * strides[1] + at[2] % 2 * strides[2];
            for (int step = 0; step < 3; step++) {
                const int axis = orders[k][step];
                c[step + 1] = at[axis] % 2 ? c[step] - strides[axis] : c[step] + strides[axis];
            }
        }
    }
}

static inline carom_status add_lattice(carom_simulation *sim, const lattice *own,
                                       const carom_deformable_options *options, carom_body *body)
{
    return carom_simulation_add_tetrahedra(sim, rows_of(own->points), own->count,
                                           carom_view_u32(own->tetrahedra[0], 4),
                                           own->tetrahedron_count, options, body);
}

static inline carom_body put_lattice(carom_simulation *sim, const lattice *own,
                                     const carom_deformable_options *options)
{
    carom_body body = 0;
    assert_ok(add_lattice(sim, own, options, &body));
    return body;
}

#endif
