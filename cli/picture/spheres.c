/* A mesh from three sides, with its spheres over it. */
#include "carom/probe.h"
#include "output/sphere_model.h"
#include "picture/page.h"
#include "picture/pictures.h"
#include "picture/view.h"
#include "support/failure.h"

#include <math.h>

enum { PIXELS = 480 };

static const char *const GREYS[] = {"#454b54", "#555c66", "#666d78", "#777f8a",
                                    "#89919c", "#9ba3ae", "#aeb5bf", "#c2c8d0"};

/* The light comes from over the viewer's left shoulder. */
static uint8_t shade_of(const view *frame, carom_vec3 normal)
{
    const double light = -0.36 * along_axis(normal, frame->right) +
                         0.48 * along_axis(normal, frame->up) +
                         0.8 * frame->eye_side * along_axis(normal, frame->depth);
    const size_t lightest = COUNT_OF(GREYS) - 1;
    return (uint8_t)lround(fmin(fmax(light, 0), 1) * (double)lightest);
}

static bool draw_source(FILE *stream, const sphere_model *fitted, const view *frame)
{
    const carom_aabb bounds = carom_shape_bounds(fitted->source);
    const double near_face =
        along_axis(frame->eye_side > 0 ? bounds.upper : bounds.lower, frame->depth);
    const size_t count = pixel_count(frame);
    carom_vec3 *origins = pixel_centres(frame, near_face + frame->eye_side * frame->pixel);
    carom_vec3 *normals = allocate(count, sizeof *normals);
    double *lengths = allocate(count, sizeof *lengths);
    uint8_t *shades = allocate(count, sizeof *shades);

    const carom_vec3 direction = view_vector(frame, 0, 0, -frame->eye_side);
    const carom_rays rays = {.origins = carom_view_f64(&origins->x, 3),
                             .directions = {.data = &direction, .type = CAROM_F64}};
    const carom_ray_hit_columns hits = {
        .size = sizeof hits, .distance = lengths, .normal = normals};
    const bool ok = succeeded(carom_raycast_batch(
        fitted->context, &(carom_posed_shapes){.shape = fitted->source}, &rays, count, &hits));
    for (size_t i = 0; ok && i < count; i++)
        shades[i] = isinf(lengths[i]) ? BLANK : shade_of(frame, normals[i]);
    if (ok) paint_pixels(stream, frame, shades, GREYS, COUNT_OF(GREYS));
    free(shades);
    free(lengths);
    free(normals);
    free(origins);
    return ok;
}

/* The group is faded as a whole, so the tint is even however many spheres lie behind each other. */
static void draw_circles(FILE *stream, const sphere_model *fitted, const view *frame,
                         const char *style)
{
    fprintf(stream, "<g %s>\n", style);
    for (const sphere_link *link = fitted->links; link < fitted->links + fitted->link_count; link++)
        for (const carom_ball *own = link->spheres; own < link->spheres + link->figures.leaves;
             own++)
            fprintf(stream, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\"/>\n",
                    (along_axis(own->center, frame->right) - frame->left) / frame->pixel,
                    (frame->top - along_axis(own->center, frame->up)) / frame->pixel,
                    own->radius / frame->pixel);
    fputs("</g>\n", stream);
}

bool draw_spheres(FILE *stream, const void *content)
{
    const sphere_model *fitted = content;
    const carom_aabb bounds = carom_shape_bounds(fitted->inscribed ? fitted->source : fitted->tree);
    page_begin(stream, fitted->inscribed ? "Inscribed spheres" : "Spheres", fitted->path);
    fputs("<p>The mesh is grey, and the spheres are orange. All three views have the same "
          "scale.</p>\n"
          "<div class=\"views\">\n",
          stream);
    for (int i = 0; i < VIEW_COUNT; i++) {
        const view frame = view_of(i, bounds, PIXELS);
        view_begin(stream, &frame, frame.name);
        if (!draw_source(stream, fitted, &frame)) return false;
        draw_circles(stream, fitted, &frame, "fill=\"#ff8c1a\" opacity=\".25\"");
        draw_circles(stream, fitted, &frame,
                     "fill=\"none\" stroke=\"#c84b00\" stroke-width=\".8\" opacity=\".6\"");
        view_end(stream);
    }
    fputs("</div>\n", stream);
    page_table(stream, tabulate_figures(fitted));
    if (fitted->link_count > 1) page_table(stream, tabulate_links(fitted));
    page_end(stream);
    return true;
}
