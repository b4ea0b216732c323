/* The depth of an overlap, by the expanding polytope algorithm (EPA; van den Bergen, 2001).
 *
 * The polytope's shallowest face bounds the depth from below, and the support plane behind that
 * face from above. Unlike the original, it may start with the origin just outside, and flat
 * differences are answered before it starts. */
#include "convex/epa_polytope.h"

/* In radians: the step at which climbing has converged. */
static const double LEAST_ANGLE = 1e-7;

enum { CLIMBING_STEPS = 120, HILLS = 24 };

/* The cosine of the angle within which two directions count as being on one hill. */
static const double SAME_HILL = 0.97;

static vec3 across_simplex(const core_distance *gap, int corners)
{
    const corner *c = gap->simplex;
    if (corners == 3)
        return unit_or(accurate_area_vector(c[0].point, c[1].point, c[2].point), vec3_splat(0));
    if (corners == 1) return gap->normal;
    vec3 axes[3];
    frame_around(unit_or(sub(c[1].point, c[0].point), gap->normal), axes);
    return axes[0];
}

static void note_direction(epa_trail *trail, unsigned corner_index, vec3 direction)
{
    if (trail && corner_index < TRAIL_CORNERS) trail->directions[corner_index] = direction;
}

static void note_faces(const polytope *p, const core_distance *gap, epa_trail *trail)
{
    if (p->vertex_count > TRAIL_CORNERS) return;
    if (!vec3_equal(p->vertices[0].point, gap->simplex[0].point)) {
        const vec3 first = trail->directions[0];
        trail->directions[0] = trail->directions[1];
        trail->directions[1] = first;
    }
    trail->corner_count = (uint8_t)p->vertex_count;
    trail->face_count = 0;
    for (unsigned i = 0; i < p->slot_count; i++) {
        if (p->depths[i] == INFINITY) continue;
        for (int k = 0; k < 3; k++)
            trail->faces[trail->face_count][k] = (uint8_t)p->faces[i].corners[k];
        trail->face_count++;
    }
}

/* Makes up a tetrahedron. Returns false if it comes on a plane at which the cores only touch. */
static bool fill_simplex(const difference *d, epa_trail *trail, core_distance *gap)
{
    while (gap->corners < 4) {
        const vec3 across = across_simplex(gap, gap->corners);
        if (squared(across) == 0) {
            gap->corners--;
            continue;
        }
        const corner low = lowest_corner(d, across), high = lowest_corner(d, negated(across));
        const double bottom = dot(low.point, across), top = dot(high.point, across);
        if (scalar_max(bottom, -top) >= -d->touching) {
            gap->lower = scalar_max(bottom, -top);
            gap->normal = bottom >= -top ? across : negated(across);
            return false;
        }
        const double middle = dot(gap->simplex[0].point, across);
        const bool takes_low = middle - bottom > top - middle;
        note_direction(trail, (unsigned)gap->corners, takes_low ? across : negated(across));
        gap->simplex[gap->corners++] = takes_low ? low : high;
    }
    return true;
}

/* Finds the point of a that goes with a point of a face. Returns the square of how far it misses.
 */
static double point_on_face(const polytope *p, unsigned slot, vec3 target, vec3 *on_a)
{
    const uint16_t *indices = p->faces[slot].corners;
    const corner a = p->vertices[indices[0]], b = p->vertices[indices[1]];
    const corner c = p->vertices[indices[2]];
    const vec3 u = sub(b.point, a.point), v = sub(c.point, a.point), offset = sub(target, a.point);
    const double inverse = 1 / (squared(u) + TINY_DIVISOR);
    const double lean = dot(v, u) * inverse, forward = dot(offset, u) * inverse;
    const vec3 rise = along(v, u, -lean);
    const double t =
        scalar_clamp(dot(along(offset, u, -forward), rise) / (squared(rise) + TINY_DIVISOR), 0, 1);
    const double s = scalar_clamp(forward - t * lean, 0, 1 - t);
    *on_a = along(along(a.on_a, sub(b.on_a, a.on_a), s), sub(c.on_a, a.on_a), t);
    return squared(along(along(offset, u, -s), v, -t));
}

/* The foot of the origin may be on another face in the same plane. */
static vec3 point_under_face(const polytope *p, unsigned slot)
{
    const double depth = p->depths[slot], close = HEIGHT_ERROR * HEIGHT_ERROR;
    const vec3 target = scaled(p->faces[slot].normal, depth);
    vec3 best, on_a;
    double least = point_on_face(p, slot, target, &best);
    for (unsigned i = 0; i < p->slot_count && least > close; i++) {
        if (i == slot || p->depths[i] > depth + 2 * HEIGHT_ERROR) continue;
        const double miss = point_on_face(p, i, target, &on_a);
        if (miss < least) best = on_a;
        least = scalar_min(least, miss);
    }
    return best;
}

static vec3 slope_at(vec3 point, vec3 normal)
{
    return along(point, normal, -dot(point, normal));
}

/* Climbs to the top of a hill, and offers that. The hill may be all but flat, so steps can grow
 * very long. One that fails may have crossed a ridge, so the slope beyond is blended in (Wolfe,
 * 1975). */
static void climb(const difference *d, vec3 normal, core_distance *gap)
{
    const vec3 start = lowest_corner(d, normal).point;
    vec3 slope = slope_at(start, normal);
    double height = dot(start, normal), angle = 0.02;
    for (int i = 0; i < CLIMBING_STEPS && angle > LEAST_ANGLE; i++) {
        const vec3 tried = unit_or(along(normal, unit_or(slope, normal), angle), normal);
        const vec3 point = lowest_corner(d, tried).point, beyond = slope_at(point, tried);
        if (dot(point, tried) > height) {
            height = dot(point, tried);
            normal = tried;
            slope = beyond;
            angle = scalar_min(2 * angle, 0.5);
            continue;
        }
        slope = blended_slope(slope, beyond);
        angle *= 0.6;
    }
    if (height <= gap->lower) return;
    gap->lower = height;
    gap->normal = normal;
}

/* The polytope runs out of vertices only where the depth hardly changes with the direction. Its
 * normals then sample those directions finely enough to show the hills. This spoils its depths. */
static void climb_hills(const difference *d, polytope *p, core_distance *gap)
{
    climb(d, gap->normal, gap);
    for (unsigned i = 0; i < p->slot_count; i++) {
        const vec3 outward = p->faces[i].normal;
        if (p->depths[i] < INFINITY)
            p->depths[i] = dot(lowest_corner(d, negated(outward)).point, outward);
    }
    for (int hill = 0; hill < HILLS; hill++) {
        const vec3 outward = p->faces[shallowest_face(p)].normal;
        climb(d, negated(outward), gap);
        for (unsigned i = 0; i < p->slot_count; i++)
            if (dot(p->faces[i].normal, outward) > SAME_HILL) p->depths[i] = INFINITY;
    }
}

/* Finds the points that touch once b has moved out, by moving it a little farther. */
static void find_points_outside(const difference *d, core_distance *gap)
{
    transform moved = *d->pair.b_to_a;
    moved.origin = along(moved.origin, gap->normal, (d->tolerance / 4 - gap->lower) / d->scale);
    difference outside = *d;
    outside.pair.b_to_a = &moved;
    outside.tolerance = scalar_max(d->tolerance / 4, d->touching);
    core_distance there = {.lower = -INFINITY, .normal = gap->normal};
    (void)crm_gjk_precise(&outside, INFINITY, d->touching, &there);
    gap->on_a = there.on_a;
}

static carom_status expand(const difference *d, double cutoff, double enough, polytope *p,
                           epa_trail *trail, core_distance *gap)
{
    gap->lower = -INFINITY;
    for (;;) {
        const unsigned slot = shallowest_face(p);
        const double depth = p->depths[slot];
        const vec3 normal = negated(p->faces[slot].normal);
        const corner lowest = lowest_corner(d, normal);
        const double height = dot(lowest.point, normal);
        if (depth > HEIGHT_ERROR) gap->upper = HEIGHT_ERROR - depth;
        if (-height - depth <= scalar_max(d->tolerance, 2 * HEIGHT_ERROR)) {
            if (depth > 0 || gap->upper == 0) gap->on_a = point_under_face(p, slot);
            gap->distance = gap->lower = height;
            gap->normal = normal;
            if (trail) note_faces(p, gap, trail);
            return CAROM_OK;
        }
        if (height > gap->lower) {
            gap->lower = height;
            gap->normal = normal;
        }
        gap->distance = gap->lower;
        if (gap->lower > cutoff || gap->upper <= enough) return CAROM_OK;
        if (p->vertex_count == MAX_VERTICES) break;
        if (p->vertex_count == p->capacity) TRY(polytope_enlarge(p));
        note_direction(trail, p->vertex_count, normal);
        polytope_grow(p, slot, lowest);
    }
    climb_hills(d, p, gap);
    find_points_outside(d, gap);
    gap->distance = gap->lower;
    return CAROM_OK;
}

carom_status KERNEL(crm_epa)(const difference *d, double cutoff, double enough,
                             const warm_start *warm, core_distance *gap)
{
    epa_trail *trail = warm ? warm->trail : NULL;
    for (unsigned i = 0; trail && i < 4; i++)
        trail->directions[i] = warm->directions[i < warm->count ? warm->count - 1 - i : 0];
    small_room room;
    polytope p;
    for (;;) {
        if (!fill_simplex(d, trail, gap)) return CAROM_OK;
        if (polytope_start(&p, &room, gap->simplex)) break;
        gap->corners = 1;
    }
    const carom_status status = expand(d, cutoff, enough, &p, trail, gap);
    carom_free(p.large);
    return status;
}
