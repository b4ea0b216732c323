/* Slices through a level set, coloured by its signed distance, with the zero contour. */
#include "carom/probe.h"
#include "output/shape_facts.h"
#include "picture/page.h"
#include "picture/pictures.h"
#include "picture/view.h"
#include "support/failure.h"

#include <math.h>

enum { PIXELS = 300, SLICES_PER_AXIS = 3, SHADES_PER_SIDE = 5, STEPS_PER_SIZE = 40 };

/* From deep inside to far outside. */
static const char *const COLOURS[2 * SHADES_PER_SIDE] = {"#5b93cf", "#76a6d9", "#92b9e2", "#aeccec",
                                                         "#cbdff4", "#fbd9b0", "#fce2c3", "#fdebd5",
                                                         "#fef3e6", "#fffaf5"};

/* The span of distance that one colour stands for: 1, 2 or 5 times a power of ten. */
static double colour_step(double size)
{
    const double wanted = size / STEPS_PER_SIZE, unit = pow(10, floor(log10(wanted)));
    return unit * (wanted >= 5 * unit ? 5 : wanted >= 2 * unit ? 2 : 1);
}

static uint8_t shade_of(double distance, double step)
{
    return (uint8_t)(fmin(fmax(floor(distance / step), -SHADES_PER_SIDE), SHADES_PER_SIDE - 1) +
                     SHADES_PER_SIDE);
}

static void draw_key(FILE *stream, double step)
{
    fputs("<p>Signed distance, negative inside. The black line is zero.<br/>\n", stream);
    for (int shade = 0; shade < 2 * SHADES_PER_SIDE; shade++) {
        const double low = (shade - SHADES_PER_SIDE) * step,
                     high = (shade + 1 - SHADES_PER_SIDE) * step;
        fprintf(stream, "<span class=\"key\" style=\"background: %s\">", COLOURS[shade]);
        if (shade == 0)
            fprintf(stream, "below %g</span>", high);
        else if (shade == 2 * SHADES_PER_SIDE - 1)
            fprintf(stream, "above %g</span>", low);
        else
            fprintf(stream, "%g to %g</span>", low, high);
    }
    fputs("</p>\n", stream);
}

/* Marching squares, for the square whose first corner is the centre of a pixel. Its sides cross
 * zero an even number of times, and each crossing is joined to the next. */
static void trace_square(FILE *stream, const view *frame, const double *values, int column, int row)
{
    static const int across[] = {0, 1, 1, 0, 0}, down[] = {0, 0, 1, 1, 0};
    bool pen_is_down = false;
    for (int i = 0; i < 4; i++) {
        const double from = values[(row + down[i]) * frame->width + column + across[i]];
        const double to = values[(row + down[i + 1]) * frame->width + column + across[i + 1]];
        if ((from < 0) == (to < 0)) continue;
        const double t = from / (from - to);
        fprintf(stream, "%c%.1f %.1f", pen_is_down ? 'L' : 'M',
                column + 0.5 + across[i] + t * (across[i + 1] - across[i]),
                row + 0.5 + down[i] + t * (down[i + 1] - down[i]));
        pen_is_down = !pen_is_down;
    }
}

static void draw_field(FILE *stream, const view *frame, const double *values, double step)
{
    uint8_t *shades = allocate(pixel_count(frame), sizeof *shades);
    for (size_t i = 0; i < pixel_count(frame); i++) shades[i] = shade_of(values[i], step);
    paint_pixels(stream, frame, shades, COLOURS, COUNT_OF(COLOURS));
    free(shades);
    fputs("<path class=\"zero\" fill=\"none\" stroke=\"#000\" stroke-linecap=\"round\" d=\"",
          stream);
    for (int row = 0; row + 1 < frame->height; row++)
        for (int column = 0; column + 1 < frame->width; column++)
            trace_square(stream, frame, values, column, row);
    fputs("\"/>\n", stream);
}

/* Slices count from 1, and lie at round numbers. Adding zero turns -0 into 0. */
static double slice_depth(carom_aabb bounds, int axis, int slice)
{
    const double spacing = along_axis(sides_of(bounds), axis) / (SLICES_PER_AXIS + 1);
    const double depth = along_axis(bounds.lower, axis) + slice * spacing;
    if (spacing < CAROM_MIN_SIZE) return depth;
    const double unit = pow(10, floor(log10(spacing)) - 1);
    return round(depth / unit) * unit + 0.0;
}

static bool draw_slice(FILE *stream, const sampled_mesh *sampled, const view *frame, double depth,
                       double step)
{
    carom_vec3 *points = pixel_centres(frame, depth);
    double *values = allocate(pixel_count(frame), sizeof *values);
    const carom_nearest_columns columns = {.size = sizeof columns, .distance = values};
    const bool ok = succeeded(carom_signed_distance_batch(
        sampled->context, &(carom_posed_shapes){.shape = sampled->level_set},
        carom_view_f64(&points->x, 3), pixel_count(frame), &columns));
    if (ok) {
        char caption[32];
        snprintf(caption, sizeof caption, "%c = %.12g", "xyz"[frame->depth], depth);
        view_begin(stream, frame, caption);
        draw_field(stream, frame, values, step);
        view_end(stream);
    }
    free(values);
    free(points);
    return ok;
}

bool draw_level_set(FILE *stream, const void *content)
{
    const sampled_mesh *sampled = content;
    const carom_aabb bounds = carom_shape_bounds(sampled->level_set);
    const double step = colour_step(fmax(size_of(bounds), CAROM_MIN_SIZE));
    page_begin(stream, "Level set", sampled->path);
    table sheet = {.alignment = "ll"};
    add_shape_facts(&sheet, sampled->level_set);
    page_table(stream, sheet);
    draw_key(stream, step);
    for (int i = 0; i < VIEW_COUNT; i++) {
        const view frame = view_of(i, bounds, PIXELS);
        fputs("<div class=\"views\">\n", stream);
        for (int slice = 1; slice <= SLICES_PER_AXIS; slice++)
            if (!draw_slice(stream, sampled, &frame, slice_depth(bounds, frame.depth, slice), step))
                return false;
        fputs("</div>\n", stream);
    }
    page_end(stream);
    return true;
}
