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

/* A convex body within a mesh: its hull once that is shrunk, or the hull of that and a triangle. */
typedef struct inner_body {
    const convex_body *solid;
    double shrinking;
    vec3 corners[3];
    int corner_count;
} inner_body;

static vec3 inner_support(const void *data, vec3 direction)
{
    const inner_body *own = data;
    const vec3 corner = core_support(own->solid, direction);
    vec3 best = along(corner, sub(own->solid->inner, corner), own->shrinking);
    for (int k = 0; k < own->corner_count; k++)
        if (dot(sub(own->corners[k], best), direction) > 0) best = own->corners[k];
    return best;
}

/* All of a mesh can be seen from behind all its planes, so such a body may reach out to any one
 * triangle. Without one, it may be larger. */
static convex_body body_within(const carom_shape *shape, uint32_t triangle, inner_body *room)
{
    if (shape->kind == KIND_CONVEX) return *body_of(shape);
    const triangle_mesh *mesh = as_mesh(shape);
    const bool reaches = triangle != CAROM_NO_INDEX && mesh->to_kernel < 1;
    *room = (inner_body){body_of(mesh->hull), reaches ? mesh->to_kernel : mesh->to_inside,
                         .corner_count = reaches ? 3 : 0};
    if (reaches) centred_corners(mesh, triangle, room->corners);
    convex_body body = *room->solid;
    body.kind = CORE_CUSTOM;
    body.custom.support = inner_support;
    body.custom.data = room;
    return body;
}

/* The distance of bodies within the two, which that of the shapes does not exceed. */
static bool measure_within(const shape_pair *pair, const distance_goal *goal, site a, site b,
                           convex_distance *gap)
{
    inner_body rooms[2];
    const convex_body in_a = body_within(pair->a, a.triangle, &rooms[0]);
    const convex_body in_b = body_within(pair->b, b.triangle, &rooms[1]);
    const convex_pair bodies = {&in_a, &in_b, &pair->b_to_a, pair->error};
    return ACTIVE_KERNEL(crm_convex_distance)(&bodies, goal, gap) == CAROM_OK;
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
    const double lower = gap->lower;
    if (is_negligible(pair, dents_of(pair)))
        gap->upper += dents_of(pair);
    else if (!measure_within(pair, &own, NO_SITE, NO_SITE, gap) || gap->lower > goal->enough)
        return false;
    gap->lower = scalar_min(gap->lower, lower);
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
    found->gap = (convex_distance){
        -length,        -length - (touch.distance - touch.lower) - 2 * pair->error,
        of_hulls.upper, unit_or(shift, touch.normal),
        touch.point_a,  sub(touch.point_a, shift)};
    return is_negligible(pair, length + of_hulls.distance);
}

/* No point of either is deeper in the other than the translation is long. So it is enough to prove
 * most of that length: by the dents, or else by bodies that reach out to where the two touch. */
static bool prove_depth(const shape_pair *pair, pair_distance *found)
{
    convex_distance *gap = &found->gap, inner;
    const double wanted = PROVEN_PART * gap->distance;
    const distance_goal goal = {INFINITY, wanted - 4 * pair->error, gap->normal, NULL};
    gap->upper += dents_of(pair);
    if (gap->upper > wanted && measure_within(pair, &goal, found->a, found->b, &inner))
        gap->upper = inner.upper;
    gap->upper = scalar_max(gap->upper, gap->distance);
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
               prove_depth(pair, found);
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
    *stands = own.found.gap.lower > cutoff ||
              (own.found.gap.lower > 0 ? points_stand(pair, &hulls, &own.found)
                                       : depth_stands(pair, &hulls, &own));
    own.deepest = middle_of(&own.found.gap);
    if (*stands) *result = own;
    return CAROM_OK;
}
