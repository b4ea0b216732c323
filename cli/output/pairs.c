#include "output/pairs.h"

#include <math.h>

point_text describe_pair_point(const world *all, const carom_body_gap *pair, carom_vec3 point)
{
    const double size_a = size_of(carom_shape_bounds(body_a(all, pair)->piece->shape));
    const double size_b = size_of(carom_shape_bounds(body_b(all, pair)->piece->shape));
    return describe_point(point, fmin(size_a, size_b));
}

static void write_triangle(json_writer *out, const char *key, const body *owner, uint32_t triangle)
{
    if (triangle == CAROM_NO_INDEX)
        write_null(out, key);
    else
        write_count(out, key, source_triangle(owner->piece, triangle));
}

void write_pair(json_writer *out, const char *key, json_layout layout, const world *all,
                const carom_body_gap *pair)
{
    const carom_separation *separation = &pair->separation;
    const bool measured = pair_is_measured(pair);
    begin_object(out, key, layout);
    write_string(out, "a", body_a(all, pair)->name);
    write_string(out, "b", body_b(all, pair)->name);
    write_boolean(out, "collides", pair_collides(pair));
    write_number(out, "distance", measured ? separation->distance : NAN);
    write_number(out, "lower", measured ? separation->lower : NAN);
    write_number(out, "upper", measured ? separation->upper : NAN);
    if (measured)
        write_vector(out, "normal", separation->normal);
    else
        write_null(out, "normal");
    write_vector(out, "point_a", separation->point_a);
    write_vector(out, "point_b", separation->point_b);
    write_triangle(out, "triangle_a", body_a(all, pair), separation->triangle_a);
    write_triangle(out, "triangle_b", body_b(all, pair), separation->triangle_b);
    end_object(out);
}
