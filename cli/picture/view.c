#include "picture/view.h"

#include "output/table.h"

#include <math.h>

enum { MARGIN_PIXELS = 14 };

view view_of(int index, carom_aabb bounds, int pixels)
{
    static const view directions[VIEW_COUNT] = {
        {.name = "Top", .right = 0, .up = 1, .depth = 2, .eye_side = 1},
        {.name = "Front", .right = 0, .up = 2, .depth = 1, .eye_side = -1},
        {.name = "Side", .right = 1, .up = 2, .depth = 0, .eye_side = 1},
    };
    view frame = directions[index];
    const carom_vec3 sides = sides_of(bounds);
    frame.room = pixels;
    frame.pixel = fmax(size_of(bounds), CAROM_MIN_SIZE) / (pixels - 2 * MARGIN_PIXELS);
    frame.width = (int)lround(along_axis(sides, frame.right) / frame.pixel) + 2 * MARGIN_PIXELS;
    frame.height = (int)lround(along_axis(sides, frame.up) / frame.pixel) + 2 * MARGIN_PIXELS;
    frame.left = along_axis(bounds.lower, frame.right) - MARGIN_PIXELS * frame.pixel;
    frame.top = along_axis(bounds.upper, frame.up) + MARGIN_PIXELS * frame.pixel;
    return frame;
}

carom_vec3 view_vector(const view *frame, double right, double up, double depth)
{
    double xyz[3] = {0};
    xyz[frame->right] = right;
    xyz[frame->up] = up;
    xyz[frame->depth] = depth;
    return (carom_vec3){xyz[0], xyz[1], xyz[2]};
}

carom_vec3 *pixel_centres(const view *frame, double depth)
{
    carom_vec3 *centres = allocate(pixel_count(frame), sizeof *centres), *next = centres;
    for (int row = 0; row < frame->height; row++)
        for (int column = 0; column < frame->width; column++)
            *next++ = view_vector(frame, frame->left + (column + 0.5) * frame->pixel,
                                  frame->top - (row + 0.5) * frame->pixel, depth);
    return centres;
}

void view_begin(FILE *stream, const view *frame, const char *caption)
{
    fprintf(stream,
            "<figure>\n<figcaption><b>%s</b>: %c to the right, %c up</figcaption>\n"
            "<svg viewBox=\"0 0 %d %d\" style=\"width: %.2f%%\" role=\"img\" aria-label=\"%s\">\n",
            caption, "xyz"[frame->right], "xyz"[frame->up], frame -> width, frame -> height,
            100.0 * frame -> width / frame -> room, caption);
}

void view_end(FILE *stream)
{
    fputs("</svg>\n</figure>\n", stream);
}

/* Each run of the shade is a rectangle, placed from the corner of the last. */
static void trace_runs(FILE *stream, const view *frame, const uint8_t *shades, size_t shade)
{
    int pen_column = 0, pen_row = 0;
    for (int row = 0; row < frame->height; row++, shades += frame->width) {
        for (int start = 0, end = 0; start < frame->width; start = end) {
            while (end < frame->width && shades[end] == shades[start]) end++;
            if (shades[start] != shade) continue;
            fprintf(stream, "m%d %dh%dv1h%dz", start - pen_column, row - pen_row, end - start,
                    start - end);
            pen_column = start;
            pen_row = row;
        }
    }
}

void paint_pixels(FILE *stream, const view *frame, const uint8_t *shades,
                  const char *const *colours, size_t colour_count)
{
    fputs("<g shape-rendering=\"crispEdges\">\n", stream);
    for (size_t shade = 0; shade < colour_count; shade++) {
        fprintf(stream, "<path fill=\"%s\" d=\"M0 0", colours[shade]);
        trace_runs(stream, frame, shades, shade);
        fputs("\"/>\n", stream);
    }
    fputs("</g>\n", stream);
}
