/* Every normal of a revolved shape meets its axis, at the centre of a ball that touches the surface
 * along a *ring*. The other shape is nearest to a ring when, seen from that centre, it lies along
 * the ring's normal. So the contacts are the roots of one function along the profile. A rim is a
 * fan of rings in one place, whose normals turn from the side's towards the end's. */
#include "query/contact/revolved.h"

#include "shape/convex_shape.h"
#include "shape/curve/tube.h"

/* Without units: a move along a piece at which Newton's method has converged; the lead that counts
 * as a root, and the most that passes for one; and how far from 1 a level face's cosine may be. */
static const double SETTLED = 1e-6, ROOT = 1e-5, ROUGH_ROOT = 1e-2, LEVEL = 1e-12;

/* The slope at which a fan stops, 20 degrees short of its flat end. */
static const double STEEPEST = 2.75;

/* Parts of the shape's radius: the deepest overlap that is trusted, and the distance within which
 * two points are one. */
static const double DEEPEST = 0.03, SAME_POINT = 1e-3;

enum { MOST_STEPS = 24 };

/* The radius at a height, and its derivative by the height. */
typedef struct station {
    double z, radius, slope;
} station;

static station station_at(const bezier *piece, double t, double *bend)
{
    const ball *c = piece->control;
    const double first = c[1].radius - c[0].radius, second = c[2].radius - c[1].radius - first;
    const double third = c[3].radius - c[2].radius - first - 2 * second;
    const double height = c[3].center.z - c[0].center.z, scale = 1 / height;
    *bend = 6 * (second + t * third) * scale * scale;
    return (station){c[0].center.z + t * height,
                     c[0].radius + t * (3 * first + t * (3 * second + t * third)),
                     3 * (first + t * (2 * second + t * third)) * scale};
}

/* Stretch 0 is the bottom's fan, then come the pieces, and the last is the top's fan. */
static station station_on(const curve *body, size_t stretch, double t)
{
    const size_t count = body->pieces.count;
    double bend = 0;
    if (stretch > 0 && stretch <= count)
        return station_at(&body->pieces.items[stretch - 1].shape, t, &bend);
    const bool top = stretch > 0;
    station end = station_at(&body->pieces.items[top ? count - 1 : 0].shape, top, &bend);
    const double last = top ? scalar_min(end.slope, -STEEPEST) : scalar_max(end.slope, STEEPEST);
    end.slope += (top ? t : 1 - t) * (last - end.slope);
    return end;
}

static bool is_smooth(const carom_shape *shape)
{
    if (shape->type != CAROM_REVOLVED) return false;
    const curve *body = &as_tube(shape)->body;
    const ball *ends = body->nodes[0].ends;
    for (uint32_t i = 0; i < body->pieces.count; i++) {
        const arc own = crm_arc_of(body, i);
        const double height = own.hull.control[3].center.z - own.hull.control[0].center.z;
        if (height <= FLAT_ACCURACY * shape->radius ||
            (height > 0.01 * shape->radius &&
             crm_arc_stray(body, &own) <= CURVE_TOLERANCE * shape->radius))
            return false;
    }
    /* A centre outside the shape could be inside another that does not touch it. */
    for (size_t i = 0; i <= body->pieces.count + 2; i++) {
        const station at = station_on(body, i - (i > 0), i > 0);
        const double centre = at.z + at.radius * at.slope, rounding = FLAT_ACCURACY * shape->radius;
        if (centre < ends[0].center.z - rounding || centre > ends[1].center.z + rounding)
            return false;
    }
    return true;
}

static bool is_simple(const carom_shape *shape)
{
    return shape->kind == KIND_HALFSPACE ||
           (shape->kind == KIND_CONVEX && body_of(shape)->kind == CORE_BOX);
}

bool crm_suits_revolved_contacts(const carom_shape *a, const carom_shape *b)
{
    return is_simple(a) ? is_smooth(b) : is_smooth(a) && (is_simple(b) || is_smooth(b));
}

/* A point's signed distance from a shape, and the unit direction in which that grows. */
typedef struct reading {
    double distance;
    vec3 outward;
} reading;

static reading read_box(const convex_body *body, vec3 point)
{
    const vec3 offset = sub(point, highest(lowest(point, body->half), negated(body->half)));
    const double length = norm(offset);
    if (length > NO_LENGTH) return (reading){length - body->rounding, scaled(offset, 1 / length)};
    const vec3 beyond = sub(magnitudes(point), body->half);
    const double most = largest(beyond);
    return (reading){most - body->rounding, most == beyond.z ? vec3_of(0, 0, copysign(1, point.z))
                                            : most == beyond.y
                                                ? vec3_of(0, copysign(1, point.y), 0)
                                                : vec3_of(copysign(1, point.x), 0, 0)};
}

static size_t piece_at_nearest_joint(const curve *body, double from_axis, double z, double *t)
{
    const curve_piece *pieces = body->pieces.items;
    const size_t count = body->pieces.count;
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i <= count; i++) {
        const ball *joint = i < count ? &pieces[i].shape.control[0] : &body->nodes[0].ends[1];
        const double up = joint->center.z - z, out = joint->radius - from_axis;
        best = up * up + out * out < least ? i : best;
        least = scalar_min(least, up * up + out * out);
    }
    *t = best == count;
    return best - (best == count);
}

/* By Newton's method from the nearest joint. Returns whether that converged. `*clamped` tells
 * whether it has come to a rim. */
static bool find_station(const curve *body, double from_axis, double z, station *found,
                         bool *clamped)
{
    double t = 0;
    size_t index = piece_at_nearest_joint(body, from_axis, z, &t);
    *clamped = false;
    for (int i = 0; i < MOST_STEPS; i++) {
        const bezier *piece = &body->pieces.items[index].shape;
        double bend = 0;
        const station at = *found = station_at(piece, t, &bend);
        const double out = at.radius - from_axis, straight = 1 + at.slope * at.slope;
        const double move = (z - at.z - out * at.slope) /
                            (scalar_max(straight + out * bend, 0.25 * straight) *
                             (piece->control[3].center.z - piece->control[0].center.z));
        if (fabs(move) < SETTLED) return true;
        if (t == (move > 0 ? 1 : 0)) {
            *clamped = index == (move > 0 ? body->pieces.count - 1 : 0);
            if (*clamped) return true;
            index = move > 0 ? index + 1 : index - 1;
            t = 1 - t;
        } else {
            t = scalar_clamp(t + move, 0, 1);
        }
    }
    return false;
}

/* A point that cannot be read counts as too deep, which leaves the pair to the general search. */
static reading read_revolved(const curve *body, vec3 point)
{
    const double from_axis = sqrt(point.x * point.x + point.y * point.y);
    const ball *ends = body->nodes[0].ends;
    const double below = ends[0].center.z - point.z, above = point.z - ends[1].center.z;
    if (below > 0 && from_axis <= ends[0].radius) return (reading){below, {0, 0, -1}};
    if (above > 0 && from_axis <= ends[1].radius) return (reading){above, {0, 0, 1}};
    bool clamped = false;
    station at;
    if (!find_station(body, from_axis, point.z, &at, &clamped))
        return (reading){-INFINITY, {0, 0, 1}};
    const double out = from_axis - at.radius, up = point.z - at.z;
    const bool by_rim = clamped && out * out + up * up > NO_SQUARE && out - at.slope * up > 0;
    const double level = by_rim ? out : 1, rise = by_rim ? up : -at.slope;
    const double scale = 1 / sqrt(level * level + rise * rise);
    return (reading){(out * level + up * rise) * scale,
                     rim_support(level * scale, rise * scale, point)};
}

/* One shape's rings against the other shape, in the frame of the first. */
typedef struct ring_search {
    const shape_pair *whole;
    bool exchanged;
    const carom_shape *own, *other;
    transform frame; /* Of the other. */
    double margin;
    revolved_contacts *found;
    uint32_t patches;
    bool failed;
    bool near_end, on_end; /* Whether the other is within the margin of a fan, or beyond one. */
} ring_search;

static reading read_other(const ring_search *search, vec3 point)
{
    const carom_shape *other = search->other;
    const vec3 seen = untransform_point(&search->frame, point);
    const reading got = other->kind == KIND_HALFSPACE ? (reading){seen.z, {0, 0, 1}}
                        : other->kind == KIND_CONVEX  ? read_box(body_of(other), seen)
                                                      : read_revolved(&as_tube(other)->body, seen);
    return (reading){got.distance, transform_direction(&search->frame, got.outward)};
}

typedef struct ring {
    double centre, radius; /* Of its ball. */
    reading seen;          /* From that centre. */
    double lead;           /* Positive if the other shape is nearer to the rings above. */
} ring;

static ring ring_on(const ring_search *search, size_t stretch, double t)
{
    const station at = station_on(&as_tube(search->own)->body, stretch, t);
    const double stretching = sqrt(1 + at.slope * at.slope), centre = at.z + at.radius * at.slope;
    const reading seen = read_other(search, vec3_of(0, 0, centre));
    return (ring){centre, at.radius * stretching, seen, at.slope / stretching - seen.outward.z};
}

static double gap_of(const ring *own)
{
    return own->seen.distance - own->radius;
}

/* Joins the latest patch. The search from the other side may have found the same contact. */
static void add_contact(ring_search *search, vec3 point, reading seen, uint64_t id)
{
    const shape_pair *whole = search->whole;
    revolved_contacts *found = search->found;
    if (seen.distance > search->margin) return;
    search->failed |= !(seen.distance >= -DEEPEST * search->own->radius) ||
                      found->count == MOST_REVOLVED_CONTACTS;
    if (search->failed) return;
    vec3 normal = negated(seen.outward);
    if (search->exchanged) {
        point = transform_point(&whole->b_to_a, along(point, normal, seen.distance));
        normal = transform_direction(&whole->b_to_a, seen.outward);
    }
    point = transform_point(&whole->a_to_world, point);
    normal = transform_direction(&whole->a_to_world, normal);
    for (size_t i = 0; i < found->count; i++)
        if (norm(sub(found->items[i].point_a, point)) < SAME_POINT * search->own->radius) return;
    found->items[found->count++] = (carom_contact){.point_a = point,
                                                   .point_b = along(point, normal, seen.distance),
                                                   .normal = normal,
                                                   .distance = seen.distance,
                                                   .id = 2 * id + search->exchanged,
                                                   .patch = search->patches};
}

static void add_ring(ring_search *search, const ring *own, size_t stretch)
{
    search->patches++;
    add_contact(search, along(vec3_of(0, 0, own->centre), own->seen.outward, -own->radius),
                (reading){gap_of(own), own->seen.outward}, 8 + stretch);
}

/* By false position, with the Illinois rule. */
static void add_root(ring_search *search, size_t stretch, const ring ends[2])
{
    double t[2] = {0, 1}, leads[2] = {ends[0].lead, ends[1].lead};
    ring own = ends[0];
    for (int i = 0, last = -1; i < MOST_STEPS && fabs(own.lead) > ROOT; i++) {
        const double middle = t[0] + (t[1] - t[0]) * leads[0] / (leads[0] - leads[1]);
        own = ring_on(search, stretch, middle);
        const int side = own.lead <= 0;
        t[side] = middle;
        leads[side] = own.lead;
        if (side == last) leads[!side] /= 2;
        last = side;
    }
    /* The direction to a concave shape may jump, and then there is no root to converge to. */
    if (fabs(own.lead) < ROUGH_ROOT)
        add_ring(search, &own, stretch);
    else
        search->failed |= gap_of(&own) <= search->margin;
}

/* The other shape lies beyond the last ring of a fan. */
static void add_end(ring_search *search, const ring *last, bool top)
{
    const curve *body = &as_tube(search->own)->body;
    const ball end = body->nodes[0].ends[top];
    if (end.radius == 0) {
        add_ring(search, last, top ? body->pieces.count + 1 : 0);
        return;
    }
    const reading middle = read_other(search, end.center);
    if (middle.distance - end.radius > search->margin) return;
    search->on_end = true;
    if (search->other->kind == KIND_TUBE) return;
    const vec3 down = negated(middle.outward);
    const bool level = down.x * down.x + down.y * down.y < LEVEL;
    vec3 point = rim_support(end.radius, end.center.z, level ? vec3_of(1, 0, 0) : down);
    search->patches++;
    for (unsigned i = 0; i < 4; i++) {
        const reading seen = read_other(search, point);
        search->failed |= dot(seen.outward, middle.outward) < 1 - LEVEL;
        add_contact(search, point, seen, 4U * top + i);
        point = vec3_of(-point.y, point.x, point.z);
    }
}

/* Whether a piece is beyond the margin, by what was seen from a ring. */
static bool is_clear(const ring_search *search, const bezier *piece, const ring *from)
{
    const ball *c = piece->control;
    const double room = from->seen.distance - search->margin;
    const double widest = scalar_max(c[0].radius, c[3].radius);
    const double farthest =
        scalar_max(fabs(c[0].center.z - from->centre), fabs(c[3].center.z - from->centre));
    return room > 0 && room * room > widest * widest + farthest * farthest;
}

static void search_rings(ring_search *search)
{
    const curve *body = &as_tube(search->own)->body;
    const size_t count = body->pieces.count;
    ring ends[2] = {{0}, ring_on(search, 0, 0)};
    search->near_end = gap_of(&ends[1]) <= search->margin;
    search->on_end = false;
    if (search->near_end && ends[1].lead <= 0) add_end(search, &ends[1], false);
    bool skipped = false;
    for (size_t stretch = 0; stretch <= count + 1 && !search->failed; stretch++) {
        const bezier *piece =
            stretch > 0 && stretch <= count ? &body->pieces.items[stretch - 1].shape : NULL;
        if (piece && is_clear(search, piece, &ends[1])) {
            skipped = true;
            continue;
        }
        ends[0] = skipped ? ring_on(search, stretch, 0) : ends[1];
        ends[1] = ring_on(search, stretch, 1);
        skipped = false;
        search->failed |= ends[1].seen.distance < -DEEPEST * search->own->radius;
        const double dip = piece ? piece->control[3].center.z - piece->control[0].center.z
                                 : fabs(ends[1].radius - ends[0].radius);
        if (ends[0].lead > 0 && ends[1].lead <= 0 &&
            scalar_min(gap_of(&ends[0]), gap_of(&ends[1])) - dip <= search->margin)
            add_root(search, stretch, ends);
    }
    if (gap_of(&ends[1]) > search->margin) return;
    search->near_end = true;
    if (ends[1].lead > 0) add_end(search, &ends[1], true);
}

static void search_from(ring_search *search, bool exchanged)
{
    const shape_pair *pair = search->whole;
    search->exchanged = exchanged;
    search->own = exchanged ? pair->b : pair->a;
    search->other = exchanged ? pair->a : pair->b;
    search->frame = exchanged ? transform_inverse(&pair->b_to_a) : pair->b_to_a;
    search_rings(search);
}

bool crm_revolved_contacts(const shape_pair *pair, double margin, revolved_contacts *found)
{
    ring_search search = {.whole = pair, .margin = margin, .found = found};
    found->count = 0;
    search_from(&search, pair->a->kind != KIND_TUBE);
    /* The balls of a fan are large, and may see another part of a concave shape. An end is found
     * better by the other shape's rings. */
    if (search.other->kind == KIND_TUBE && search.near_end) {
        const bool on_end = search.on_end;
        search_from(&search, true);
        if (on_end && search.on_end) return false;
    }
    return !search.failed;
}
