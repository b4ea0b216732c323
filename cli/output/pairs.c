#include "output/pairs.h"

#include "input/verdict.h"

#include <math.h>
#include <stdio.h>

point_text describe_pair_point(const world *all, const carom_body_separation *pair,
                               carom_vec3 point)
{
    const double size =
        fmin(piece_size(body_a(all, pair)->piece), piece_size(body_b(all, pair)->piece));
    return describe_point(point, isfinite(size) ? size : 0);
}

remark remark_on_pair(const world *all, const carom_body_separation *pair)
{
    const double SHOWN_PRECISION = 1e-5;
    const carom_separation *gap = &pair->separation;
    if (isinf(gap->distance)) return (remark){"no move frees it"};
    remark said = {""};
    if (pair_has_level_set(all, pair)) {
        snprintf(said.text, sizeof said.text, "between %g and %g, given the level set's error",
                 gap->lower, gap->upper);
        return said;
    }
    if (!(gap->flags & CAROM_WIDE_BOUNDS) || pair_touches(all, pair)) return said;

    if (gap->distance >= 0)
        snprintf(said.text, sizeof said.text, "between %g and %g", gap->lower, gap->upper);
    else if (gap->upper - gap->distance <= SHOWN_PRECISION * -gap->distance)
        return said;
    else if (pair_figure(all, pair) == gap->upper)
        snprintf(said.text, sizeof said.text, "at least %g deep; a move of %g frees it",
                 -gap->upper, -gap->distance);
    else
        snprintf(said.text, sizeof said.text, "they cross; a move of %g frees it", -gap->distance);
    return said;
}

static void write_index(json_writer *out, const char *key, uint32_t index)
{
    if (index == CAROM_NO_INDEX)
        write_null(out, key);
    else
        write_count(out, key, index);
}

void write_pair(json_writer *out, const char *key, json_layout layout, const world *all,
                const carom_body_separation *pair)
{
    const carom_separation *gap = &pair->separation;
    const body *a = body_a(all, pair), *b = body_b(all, pair);
    begin_object(out, key, layout);
    write_string(out, "a", a->name);
    write_string(out, "b", b->name);
    write_boolean(out, "collides", pair_collides(pair));
    write_boolean(out, "touches", pair_touches(all, pair));
    write_number(out, "distance", gap->distance);
    write_number(out, "lower", gap->lower);
    write_number(out, "upper", gap->upper);
    write_boolean(out, "wide_bounds", gap->flags & CAROM_WIDE_BOUNDS);
    write_boolean(out, "depth_unknown", gap->flags & CAROM_DEPTH_UNKNOWN);
    write_vector(out, "normal", gap->normal);
    write_vector(out, "point_a", gap->point_a);
    write_vector(out, "point_b", gap->point_b);
    write_vector(out, "deepest", gap->deepest);
    write_index(out, "part_a", gap->part_a);
    write_index(out, "part_b", gap->part_b);
    write_index(out, "triangle_a", source_triangle(a->piece, gap->triangle_a));
    write_index(out, "triangle_b", source_triangle(b->piece, gap->triangle_b));
    write_number(out, "u", gap->u >= 0 ? gap->u : NAN);
    write_number(out, "v", gap->v >= 0 ? gap->v : NAN);
    end_object(out);
}
