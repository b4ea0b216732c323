#include "check/kind.h"

#include "check/assembly.h"
#include "check/shards.h"
#include "query/convex_meshes.h"
#include "shape/ops.h"

/* A body that is no thicker than this many flush gaps is taken for a surface. */
static const double THIN = 4;
static const double SAME_VOLUME = 1e-3;

/* A part of a round shape's radius: the most by which its skin falls short of it. And a cosine. */
static const double FACET_ERROR = 0.005, FACING = 0.99;

enum { CLIMBING_STEPS = 8 };

static nearest_point seen_from_a(const shape_pair *pair, vec3 point_of_b)
{
    return crm_shape_nearest(pair->a, transform_point(&pair->b_to_a, point_of_b));
}

/* Follows the normals of a from a direction, to the point of b that stands out of it the most. */
static bool stands_out(const shape_pair *pair, vec3 direction, double slack)
{
    for (int step = 0; step < CLIMBING_STEPS; step++) {
        const nearest_point seen = seen_from_a(
            pair, crm_shape_support(pair->b, projected(direction, pair->b_to_a.axes)).point);
        if (seen.distance > slack) return true;
        if (dot(seen.gradient, direction) > 1 - FLAT_ACCURACY) break;
        direction = seen.gradient;
    }
    return false;
}

/* How points all over b's surface stand to a. */
typedef enum enclosure { STANDS_OUT, WITHIN, ON_SURFACE } enclosure;

static enclosure note_sample(const shape_pair *pair, vec3 point, double slack, enclosure so_far,
                             nearest_point *outermost)
{
    const nearest_point seen = seen_from_a(pair, point);
    if (seen.distance > outermost->distance) *outermost = seen;
    if (seen.distance > slack) return STANDS_OUT;
    /* A point of one member or shell among several may be deep in b too. Only the depths of a mesh
     * are exact there. */
    const bool buried = so_far == ON_SURFACE && seen.distance < -slack &&
                        pair->b->kind != KIND_COMPOUND && pair->b->kind != KIND_TUBE &&
                        seen.distance < crm_shape_nearest(pair->b, point).distance - slack;
    return buried ? WITHIN : so_far;
}

static enclosure enclose_samples(const shape_pair *pair, const tessellation *drawn, double slack)
{
    const vec3 *vertices = drawn->vertices.items;
    const bool round = pair->b->curved || pair->b->rounded;
    nearest_point outermost = {.distance = -INFINITY};
    enclosure found = ON_SURFACE;
    for (size_t i = 0; i < drawn->vertices.count && found != STANDS_OUT; i++)
        found = note_sample(pair, vertices[i], slack, found, &outermost);
    if (round) return stands_out(pair, outermost.gradient, slack) ? STANDS_OUT : found;
    for (size_t i = 0; i < drawn->corners.count && found != STANDS_OUT; i += 3) {
        if (found == WITHIN && shape_is_convex(pair->a)) break;
        const uint32_t *c = drawn->corners.items + i;
        const vec3 sum = add(add(vertices[c[0]], vertices[c[1]]), vertices[c[2]]);
        found = note_sample(pair, scaled(sum, 1.0 / 3), slack, found, &outermost);
    }
    return found;
}

/* If the points lie in a convex a, all of b does. */
static carom_status enclose(const shape_pair *pair, double slack, enclosure *found)
{
    *found = STANDS_OUT;
    if (!shape_is_finite(pair->b)) {
        const double height = pair->b_to_a.origin.z;
        const bool level = norm(sub(pair->b_to_a.axes[2], vec3_of(0, 0, 1))) <= SHAPE_ERROR;
        if (!shape_is_finite(pair->a) && level && height <= slack)
            *found = height < -slack ? WITHIN : ON_SURFACE;
        return CAROM_OK;
    }
    const transform unmoved = transform_identity();
    for (int i = 0; i < 6; i++)
        if (stands_out(pair, scaled(unmoved.axes[i / 2], i % 2 ? -1 : 1), slack)) return CAROM_OK;
    tessellation drawn;
    const carom_status status = crm_tessellate(pair->b, &drawn);
    if (status == CAROM_OK) *found = enclose_samples(pair, &drawn, slack);
    carom_free(drawn.vertices.items);
    carom_free(drawn.corners.items);
    return status;
}

/* The surface of a solid with a void lies within the same solid without it, and the reverse. */
static carom_status have_one_volume(const shape_pair *pair, double slack, bool *same)
{
    *same = true;
    if (!shape_is_finite(pair->a)) return CAROM_OK;
    carom_mass a, b;
    TRY(carom_shape_mass(pair->a, &a));
    TRY(carom_shape_mass(pair->b, &b));
    const double size = shape_size(pair->a);
    *same = fabs(a.volume - b.volume) <= SAME_VOLUME * a.volume + 6 * size * size * slack;
    return CAROM_OK;
}

static bool lies_in_both(const shape_pair *pair, vec3 point, double slack)
{
    return crm_shape_nearest(pair->a, point).distance <= slack &&
           crm_shape_nearest(pair->b, untransform_point(&pair->b_to_a, point)).distance <= slack;
}

static const shard *deepest_shard(const shared_surface *shared)
{
    const shard *best = NULL;
    for (size_t i = 0; i < shared->shards.count; i++)
        if (!best || shared->shards.items[i].depth > best->depth) best = &shared->shards.items[i];
    return best;
}

static void move_into_shared_space(const shape_pair *pair, const shared_surface *shared,
                                   const shard *way_in, vec3 *place)
{
    if (!way_in && lies_in_both(pair, *place, shared->flush)) return;
    if (!way_in) way_in = deepest_shard(shared);
    if (shared->sheets_cross)
        *place = shared->crossing;
    else if (way_in)
        *place = way_in->point;
}

/* `within` tells for each side how it stands to the other. */
static carom_status judge_shards(const shape_pair *pair, const enclosure within[2],
                                 shared_surface *shared, clash *found)
{
    const bool overlaps = found->kind >= CAROM_CLASH_OVERLAPS;
    TRY(crm_make_skins(pair, shared->flush, shared->skins));
    bool thin[2], pierced = false, buried = false;
    for (int side = 0; side < 2; side++)
        thin[side] = crm_core_depth(side ? pair->b : pair->a) <= THIN * shared->flush;
    const bool drawn = shared->skins[0].mesh && shared->skins[1].mesh;
    for (int side = 0; side < 2 && drawn; side++) TRY(crm_cut_shards(shared, side));
    for (int side = 0; side < 2; side++) {
        pierced |= shared->sheet_enters[side] ||
                   (shared->enters[side] &&
                    crm_core_depth(&shared->skins[side].mesh->shape) <= THIN * shared->flush);
        buried |= within[side] != STANDS_OUT && !thin[!side] && !shared->strays[side] &&
                  !shared->enters[!side];
    }
    /* Sheets may cross along their edges, and a line anywhere, with no shard to show it. */
    pierced |= shared->sheets_cross || (overlaps && (!drawn || (thin[0] && thin[1])));
    const shard *way_in = NULL;
    if (!buried && !pierced) TRY(crm_find_passage(shared, &way_in));
    if (buried && overlaps)
        found->kind = CAROM_CLASH_INSIDE;
    else if (pierced || way_in)
        found->kind = CAROM_CLASH_THROUGH;
    move_into_shared_space(pair, shared, way_in, &found->place);
    return CAROM_OK;
}

/* Whether the tip of a round b stands out of the far side of a, by less than its facets may hide.
 */
static bool tip_shows(const shape_pair *pair, vec3 inwards, double slack)
{
    if (!(pair->b->curved || pair->b->rounded)) return false;
    const nearest_point seen =
        seen_from_a(pair, crm_shape_support(pair->b, projected(inwards, pair->b_to_a.axes)).point);
    return seen.distance > slack && seen.distance < FACET_ERROR * pair->b->radius &&
           dot(seen.gradient, inwards) > FACING &&
           crm_shape_nearest(pair->b, untransform_point(&pair->b_to_a, seen.closest)).distance <
               -slack;
}

/* Each of two such shapes meets the other's surface in one patch. */
static bool cannot_pass_through(const shape_pair *pair)
{
    if (pair->a->type == CAROM_SPHERE && pair->b->type == CAROM_SPHERE) return true;
    return pair_has(pair, KIND_HALFSPACE) && shape_is_convex(hull_within(pair->a, 0)) &&
           shape_is_convex(hull_within(pair->b, 0));
}

static double finite_size(const carom_shape *shape)
{
    return shape_is_finite(shape) ? shape_size(shape) : 0;
}

carom_status crm_classify(const shape_pair *pair, double rounding, clash *found)
{
    const shape_pair views[2] = {pair_exchanged(pair), *pair};
    const double slack = rounding + pair_accuracy(pair) + 4 * pair->error;
    enclosure within[2];
    bool same = false;
    for (int side = 0; side < 2; side++) TRY(enclose(&views[side], slack, &within[side]));
    if (within[0] == ON_SURFACE && within[1] == ON_SURFACE)
        TRY(have_one_volume(pair, slack, &same));
    for (int side = 0; side < 2; side++) {
        const bool buried = within[side] != STANDS_OUT && found->kind == CAROM_CLASH_OVERLAPS &&
                            shape_is_convex(views[side].a);
        if (!same && !buried) continue;
        found->kind = same ? CAROM_CLASH_DUPLICATE : CAROM_CLASH_INSIDE;
        if (lies_in_both(pair, found->place, slack)) return CAROM_OK;
        const vec3 point = crm_shape_nearest(views[side].b, vec3_splat(0)).closest;
        found->place = side ? transform_point(&pair->b_to_a, point) : point;
        return CAROM_OK;
    }
    if (cannot_pass_through(pair)) return CAROM_OK;
    if (found->kind == CAROM_CLASH_OVERLAPS &&
        (tip_shows(&views[0], projected(found->normal, pair->b_to_a.axes), slack) ||
         tip_shows(&views[1], negated(found->normal), slack)))
        found->kind = CAROM_CLASH_THROUGH;

    const double size = scalar_max(finite_size(pair->a), finite_size(pair->b));
    shared_surface shared = {.flush = rounding + FLAT_ACCURACY * size + 4 * pair->error,
                             .error = pair->error + SHAPE_ERROR * size};
    const carom_status status = judge_shards(pair, within, &shared, found);
    carom_shape_release(shared.skins[0].made);
    carom_shape_release(shared.skins[1].made);
    carom_free(shared.shards.items);
    carom_free(shared.corners.items);
    return status;
}
