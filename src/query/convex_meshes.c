#include "query/convex_meshes.h"

#include "query/dispatch.h"
#include "query/distance/approach.h"
#include "shape/convex_shape.h"
#include "shape/mesh/probe/surface.h"

/* Parts of a translation: how much of it must be proved, and the gap that a lift leaves. */
static const double PROVEN_PART = 0.9, STANDOFF = 1e-6;

double crm_name_triangle(const carom_shape *mesh, vec3 point, uint32_t *triangle)
{
    shape_point closest;
    ACTIVE_KERNEL(crm_mesh_closest)
    (as_mesh(mesh), &(point_probe){point, INFINITY, PROBE_UNSIGNED}, 1, &closest);
    *triangle = given_triangle(as_mesh(mesh), closest.triangle);
    return norm(sub(closest.point, point));
}

static double name_triangles(const shape_pair *pair, const shape_pair *hulls,
                          const convex_distance *gap, uint32_t *of_a, uint32_t *of_b)
{
    const vec3 on_b = untransform_point(&pair->b_to_a, gap->point_b);
    return (hulls->a != pair->a ? crm_name_triangle(pair->a, gap->point_a, of_a) : 0) +
           (hulls->b != pair->b ? crm_name_triangle(pair->b, on_b, of_b) : 0);
}

void crm_name_contacts(const shape_pair *pair, const shape_pair *hulls,
                       carom_contact_list *contacts, size_t begin)
{
    if (hulls->a == pair->a && hulls->b == pair->b) return;
    for (size_t i = begin; i < contacts->count; i++) {
        carom_contact *own = &contacts->items[i];
        const convex_distance gap = {.point_a = own->point_a,
                                     .point_b = along(own->point_a, own->normal, own->distance)};
        (void)name_triangles(pair, hulls, &gap, &own->triangle_a, &own->triangle_b);
    }
}

/* The most by which the meshes are farther apart than their hulls. */
static double dents_of(const shape_pair *pair)
{
    return (pair->a->kind == KIND_MESH ? as_mesh(pair->a)->dent : 0) +
           (pair->b->kind == KIND_MESH ? as_mesh(pair->b)->dent : 0);
}

static bool is_negligible(const shape_pair *pair, double length)
{
    return length <= pair_accuracy(pair) / 8 + 2 * pair->error;
}

static vec3 shrunk_support(const void *data, vec3 direction)
{
    const triangle_mesh *mesh = data;
    const convex_body *solid = body_of(mesh->hull);
    const vec3 corner = core_support(solid, direction);
    return along(corner, sub(solid->inner, corner), mesh->shrinking);
}

/* A convex body that lies within a shape. */
static convex_body body_within(const carom_shape *shape)
{
    if (shape->kind == KIND_CONVEX) return *body_of(shape);
    convex_body shrunk = *body_of(as_mesh(shape)->hull);
    shrunk.kind = CORE_CUSTOM;
    shrunk.custom.support = shrunk_support;
    shrunk.custom.data = as_mesh(shape);
    return shrunk;
}

static bool meet_within(const shape_pair *pair, const distance_goal *goal, convex_distance *gap)
{
    const convex_body a = body_within(pair->a), b = body_within(pair->b);
    const double lower = gap->lower;
    const bool meet =
        ACTIVE_KERNEL(crm_convex_distance)(&(convex_pair){&a, &b, &pair->b_to_a, pair->error}, goal,
                                           gap) == CAROM_OK &&
        gap->lower <= goal->enough;
    gap->lower = scalar_min(gap->lower, lower);
    return meet;
}

/* For hulls that are apart. */
static bool points_stand(const shape_pair *pair, const shape_pair *hulls, pair_distance *found)
{
    const double off =
        name_triangles(pair, hulls, &found->gap, &found->a.triangle, &found->b.triangle);
    found->gap.upper += off;
    return is_negligible(pair, off);
}

bool crm_approach_by_hulls(const shape_pair *pair, const distance_goal *goal, bool with_points,
                           pair_distance *found)
{
    const shape_pair hulls = hulls_within(pair, 1);
    distance_goal own = *goal;
    /* A search for the verdict alone finds no points. */
    if (with_points) own.cutoff = scalar_max(own.cutoff, nextafter(own.enough, INFINITY));
    if (crm_find_distance(&hulls, &own, found) != CAROM_OK) return false;
    convex_distance *gap = &found->gap;
    if (gap->lower > goal->cutoff) return true;
    if (gap->lower > goal->enough) return points_stand(pair, &hulls, found);
    if (is_negligible(pair, dents_of(pair)))
        gap->upper += dents_of(pair);
    else if (!meet_within(pair, &own, gap))
        return false;
    if (with_points)
        (void)name_triangles(pair, &hulls, gap, &found->a.triangle, &found->b.triangle);
    return true;
}

/* The hulls' translation has left a gap at a dent. Closing that cannot make the meshes overlap. */
static bool close_gap(const shape_pair *pair, vec3 lift, pair_distance *found)
{
    const convex_distance of_hulls = found->gap;
    const shape_pair lifted = pair_shifted(pair, lift);
    const double standoff = norm(lift) + of_hulls.distance;
    if (!crm_find_nearest(&lifted, 2 * (standoff + dents_of(pair)), found) || found->gap.lower <= 0)
        return false;
    const convex_distance touch = found->gap;
    const vec3 shift = along(lift, touch.normal, -touch.distance);
    const double length = norm(shift);
    found->gap = (convex_distance){-length,
                                   -length - (touch.distance - touch.lower) - 2 * pair->error,
                                   of_hulls.upper,
                                   unit_or(shift, touch.normal),
                                   touch.point_a,
                                   sub(touch.point_a, shift)};
    return is_negligible(pair, length + of_hulls.distance);
}

/* No point of either is deeper in the other than the translation is long. So it is enough to prove
 * most of that length: by the dents, or else by the depth of one of its own two points. */
static bool prove_depth(const shape_pair *pair, pair_answer *result)
{
    convex_distance *gap = &result->found.gap;
    const double wanted = PROVEN_PART * gap->distance, slack = pair_accuracy(pair) + pair->error;
    gap->upper = scalar_max(gap->upper + dents_of(pair), gap->distance);
    result->deepest = middle_of(gap);
    for (int side = 0; side < 2 && gap->upper > wanted; side++) {
        const vec3 own = side ? gap->point_b : gap->point_a;
        const vec3 seen = side ? own : untransform_point(&pair->b_to_a, own);
        gap->upper = scalar_max(crm_shape_nearest(side ? pair->a : pair->b, seen).distance + slack,
                                gap->distance);
        result->deepest = own;
    }
    return gap->upper <= wanted;
}

static bool depth_stands(const shape_pair *pair, const shape_pair *hulls, pair_answer *result)
{
    pair_distance *found = &result->found;
    const double depth = scalar_max(-found->gap.distance, 0), upper = found->gap.upper;
    const double standoff = scalar_max(pair_accuracy(pair) + 16 * pair->error, STANDOFF * depth);
    result->lift = scaled(found->gap.normal, depth + standoff);
    const bool on_meshes = points_stand(pair, hulls, found);
    found->gap.upper = upper;
    if (!is_negligible(pair, dents_of(pair)))
        return upper < -standoff && (on_meshes || close_gap(pair, result->lift, found)) &&
               prove_depth(pair, result);
    found->gap.upper += dents_of(pair);
    return true;
}

carom_status crm_separate_by_hulls(const shape_pair *pair, double cutoff, pair_answer *result,
                                   bool *stands)
{
    const shape_pair hulls = hulls_within(pair, 1);
    pair_answer own = {.warm = result->warm};
    TRY(crm_find_distance(&hulls, &(distance_goal){cutoff, -INFINITY, {0, 0, 0}, own.warm},
                          &own.found));
    own.deepest = middle_of(&own.found.gap);
    *stands = own.found.gap.lower > cutoff ||
              (own.found.gap.lower > 0 ? points_stand(pair, &hulls, &own.found)
                                       : depth_stands(pair, &hulls, &own));
    if (*stands) *result = own;
    return CAROM_OK;
}
