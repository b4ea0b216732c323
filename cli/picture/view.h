/* A look along one axis, drawn in SVG from a fixed number of pixels. So the size of a picture does
 * not grow with the mesh. */
#ifndef CLI_PICTURE_VIEW_H
#define CLI_PICTURE_VIEW_H

#include "carom/geometry.h"

#include <stdint.h>
#include <stdio.h>

enum { VIEW_COUNT = 3, BLANK = UINT8_MAX };

typedef struct view {
    const char *name;
    int right, up, depth; /* Axes: 0 for x, 1 for y and 2 for z. */
    double eye_side;      /* 1 or -1: the end of the depth axis that the eye is at. */
    double left, top;     /* The corner of the first pixel, along `right` and `up`. */
    double pixel;         /* Its side. */
    int width, height;
    int room; /* The width of its figure, in pixels. */
} view;

/* Frames the bounds with a margin, from the top, the front or the side. All three have one scale,
 * at which the widest fills `pixels`. */
view view_of(int index, carom_aabb bounds, int pixels);

static inline double along_axis(carom_vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

static inline size_t pixel_count(const view *frame)
{
    return (size_t)frame->width * (size_t)frame->height;
}

carom_vec3 view_vector(const view *frame, double right, double up, double depth);

/* The centres of the pixels at one depth, row by row from the top; for free(). */
carom_vec3 *pixel_centres(const view *frame, double depth);

/* Opens and closes a figure. Between the two, a unit of SVG is a pixel. */
void view_begin(FILE *stream, const view *frame, const char *caption);
void view_end(FILE *stream);

/* Paints each pixel with the colour that its shade indexes, unless that is BLANK. */
void paint_pixels(FILE *stream, const view *frame, const uint8_t *shades,
                  const char *const *colours, size_t colour_count);

#endif
