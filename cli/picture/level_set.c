/* A level set's zero surface, with a slice through it across each axis. */
#include "carom/probe.h"
#include "output/shape_facts.h"
#include "picture/pictures.h"
#include "support/failure.h"

enum { SIDE = 160, POINTS = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };

/* How far a slice reaches beyond the bounds, as a part of the size. */
static const double BORDER = 0.12;

typedef struct slice {
    double points[POINTS][3], values[POINTS];
    uint32_t corners[TRIANGLES][3];
} slice;

static void lay_out(slice *made, carom_aabb bounds, int across)
{
    const double lower[3] = {bounds.lower.x, bounds.lower.y, bounds.lower.z};
    const double upper[3] = {bounds.upper.x, bounds.upper.y, bounds.upper.z};
    const double border = BORDER * size_of(bounds);
    for (uint32_t i = 0, next = 0; i < POINTS; i++) {
        const uint32_t row = i / SIDE, column = i % SIDE;
        const double shares[3] = {0.5, row / (SIDE - 1.0), column / (SIDE - 1.0)};
        for (int k = 0; k < 3; k++) {
            const int axis = (across + k) % 3;
            made->points[i][axis] =
                lower[axis] - border + shares[k] * (upper[axis] - lower[axis] + 2 * border);
        }
        for (uint32_t half = 0; half < 2 && row + 1 < SIDE && column + 1 < SIDE; half++, next++) {
            made->corners[next][0] = i;
            made->corners[next][1] = i + SIDE + half;
            made->corners[next][2] = i + 1 + SIDE * (1 - half);
        }
    }
}

static bool add_slice(carom_context *context, carom_replay *page, const carom_shape *level_set,
                      int across)
{
    static const char *const names[3] = {"slice across x", "slice across y", "slice across z"};
    slice *made = allocate(1, sizeof *made);
    lay_out(made, carom_shape_bounds(level_set), across);
    const carom_view points = carom_view_f64(made->points[0], 3);
    const carom_elements elements = {.size = sizeof elements,
                                     .triangles = carom_view_u32(made->corners[0], 3),
                                     .triangle_count = TRIANGLES};
    const carom_nearest_columns columns = {.size = sizeof columns, .distance = made->values};
    uint32_t actor = 0;
    const bool ok =
        succeeded(carom_signed_distance_batch(context, &(carom_posed_shapes){.shape = level_set},
                                              points, POINTS, &columns)) &&
        succeeded(carom_replay_add_surface(page, names[across], CAROM_LOOK_COLORED, &elements,
                                           POINTS, 0, carom_view_f64(made->values, 1), &actor)) &&
        succeeded(carom_replay_deform(page, actor, points, POINTS)) &&
        succeeded(carom_replay_color(page, names[across], 0xf2b670));
    free(made);
    return ok;
}

bool draw_level_set(carom_context *context, const char *source, const carom_shape *level_set,
                    const char *path)
{
    carom_replay *page = NULL;
    table sheet = {.alignment = "ll"};
    bool ok = begin_page("Level set", source, &page);
    if (ok) {
        add_shape_facts(&sheet, level_set);
        TABLE_ENTRY(&sheet, "Slices", "blue inside, orange outside, and black at zero");
        ok = add_facts(page, sheet) &&
             show_shape(page, "zero surface", CAROM_LOOK_GHOST, level_set, NULL);
    }
    for (int across = 0; ok && across < 3; across++)
        ok = add_slice(context, page, level_set, across);
    return finish_page(ok, page, path);
}
