/* Proves that no point of a triangle lies deeper in a solid mesh than the depth of interest.
 *
 * Halving alone would never end on faces that are flush. So the triangle is first cut along the
 * host's own planes, into fragments that are wholly inside, wholly outside or flush. For those
 * inside, the distance to any one triangle bounds the depth, and is greatest at a corner. */
#include "primitive/triangle.h"
#include "query/midphase/mesh_convex.h"
#include "query/penetration/intrusion.h"

/* With more suspects than this, halving a fragment is tried before cutting it. */
enum { MANY_SUSPECTS = 16, MAX_PEELS = 6 };

typedef struct plane {
    vec3 point, normal;
} plane;

typedef struct height_range {
    double low, high;
} height_range;

static height_range heights(const vec3 *corners, unsigned count, plane cut)
{
    height_range range = {INFINITY, -INFINITY};
    for (unsigned i = 0; i < count; i++) {
        const double height = dot(sub(corners[i], cut.point), cut.normal);
        range = (height_range){scalar_min(range.low, height), scalar_max(range.high, height)};
    }
    return range;
}

static plane reversed(plane cut)
{
    return (plane){cut.point, negated(cut.normal)};
}

/* A surface that is this near counts as flush. */
static double thinness(const intrusion *in)
{
    return 0.5 * in->search->accuracy;
}

/* How near a triangle must come to be a suspect. A face may pass through a crack. */
static double suspicion(const intrusion *in)
{
    return thinness(in) + as_mesh(in->host)->crack_width;
}

static vec3 middle_of_fragment(const fragment *piece)
{
    vec3 middle = vec3_splat(0);
    for (unsigned i = 0; i < piece->count; i++)
        middle = along(middle, piece->corners[i], 1.0 / piece->count);
    return middle;
}

/* The part above a plane, with the suspects that reach there. */
static carom_status part_above(intrusion *in, const fragment *piece, plane cut, fragment *part)
{
    part->count = 0;
    for (unsigned i = 0; i < piece->count && part->count + 2 <= MAX_FRAGMENT_CORNERS; i++) {
        const vec3 from = piece->corners[i], to = piece->corners[(i + 1) % piece->count];
        const double here = dot(sub(from, cut.point), cut.normal);
        const double there = dot(sub(to, cut.point), cut.normal);
        if (here >= 0) part->corners[part->count++] = from;
        if ((here > 0 && there < 0) || (here < 0 && there > 0))
            part->corners[part->count++] = along(from, sub(to, from), here / (here - there));
    }
    TRY(LIST_RESERVE(&in->suspects, piece->end - piece->begin));
    part->begin = in->suspects.count;
    for (size_t i = piece->begin; i < piece->end; i++) {
        vec3 corners[3];
        centred_corners(as_mesh(in->host), in->suspects.items[i], corners);
        if (heights(corners, 3, cut).high >= -suspicion(in))
            in->suspects.items[in->suspects.count++] = in->suspects.items[i];
    }
    part->end = in->suspects.count;
    return CAROM_OK;
}

static carom_status push_above(intrusion *in, const fragment *piece, plane cut)
{
    fragment part;
    TRY(part_above(in, piece, cut, &part));
    return part.count > 0 ? LIST_PUSH(&in->fragments, part) : CAROM_OK;
}

static carom_status split(intrusion *in, const fragment *piece, plane cut)
{
    TRY(push_above(in, piece, cut));
    return push_above(in, piece, reversed(cut));
}

static plane halving_plane(const fragment *piece)
{
    vec3 from = piece->corners[0], span = vec3_splat(0);
    for (unsigned i = 1; i < piece->count; i++) {
        for (unsigned j = 0; j < i; j++) {
            if (squared(sub(piece->corners[i], piece->corners[j])) <= squared(span)) continue;
            from = piece->corners[j];
            span = sub(piece->corners[i], from);
        }
    }
    return (plane){along(from, span, 0.5), unit_or(span, vec3_of(1, 0, 0))};
}

/* Pushes the parts of a fragment that are above any of some planes, and leaves it with the rest. */
static carom_status peel(intrusion *in, fragment *piece, const plane *planes, int count)
{
    for (int i = 0; i < count; i++) {
        if (heights(piece->corners, piece->count, planes[i]).high <= in->error) continue;
        const fragment whole = *piece;
        TRY(push_above(in, &whole, planes[i]));
        TRY(part_above(in, &whole, reversed(planes[i]), piece));
    }
    return CAROM_OK;
}

/* Fills in the three walls that stand on a triangle's edges, and then its plane. Returns how far
 * outside a wall the whole fragment is; infinity for a triangle without area. */
static double walls_of(const vec3 corners[3], const fragment *piece, plane planes[4])
{
    const vec3 normal = crm_unit_normal(corners);
    if (squared(normal) == 0) return INFINITY;
    double outside = -INFINITY;
    for (int i = 0; i < 3; i++) {
        const vec3 edge = sub(corners[(i + 1) % 3], corners[i]);
        planes[i] = (plane){corners[i], unit_or(cross(edge, normal), normal)};
        outside = scalar_max(outside, heights(piece->corners, piece->count, planes[i]).low);
    }
    planes[3] = (plane){corners[0], normal};
    return outside;
}

/* The sides of a beam along one of a triangle's edges, if there is one that holds a point and lies
 * within `limit` of the edge. */
static bool beam_around_edge(const vec3 corners[3], vec3 point, double limit, double error,
                             plane planes[6])
{
    const double height = 0.96 * limit, width = 0.27 * limit;
    for (int i = 0; i < 3; i++) {
        const vec3 from = corners[i], to = corners[(i + 1) % 3];
        vec3 axes[3];
        frame_around(unit_or(sub(to, from), vec3_of(0, 0, 1)), axes);
        const vec3 seen = projected(sub(point, from), axes), off = {seen.x, seen.y, 0};
        if (seen.z <= error || seen.z >= norm(sub(to, from)) - error || norm(off) > 0.98 * height)
            continue;
        const vec3 up = combined(unit_or(off, vec3_of(1, 0, 0)), axes), side = cross(up, axes[2]);
        planes[0] = (plane){from, negated(axes[2])};
        planes[1] = (plane){to, axes[2]};
        planes[2] = (plane){along(from, up, height), up};
        planes[3] = reversed((plane){along(from, up, -height), up});
        planes[4] = (plane){along(from, side, width), side};
        planes[5] = reversed((plane){along(from, side, -width), side});
        return true;
    }
    return false;
}

/* For a fragment that the host's surface does not pass through. */
static carom_status settle(intrusion *in, fragment *piece)
{
    const vec3 middle = middle_of_fragment(piece);
    const nearest_point host = crm_sample_depth(in, middle);
    if (host.distance > in->error) return CAROM_OK;

    vec3 nearest[3] = {host.closest, host.closest, host.closest}, worst = middle;
    if (host.triangle != CAROM_NO_INDEX) centred_corners(as_mesh(in->host), host.triangle, nearest);
    double bound = 0;
    for (unsigned i = 0; i < piece->count; i++) {
        const double distance = crm_distance_to_triangle(nearest, piece->corners[i]);
        if (distance > bound) worst = piece->corners[i];
        bound = scalar_max(bound, distance);
    }
    if (bound > host_depth_of_interest(in)) (void)crm_sample_depth(in, worst);
    const double limit = host_depth_of_interest(in);
    if (bound <= limit) return CAROM_OK;

    plane planes[MAX_PEELS];
    if (walls_of(nearest, &(fragment){.corners = {middle}, .count = 1}, planes) < -in->error) {
        planes[4] = (plane){along(nearest[0], planes[3].normal, -limit), negated(planes[3].normal)};
        planes[3].point = along(nearest[0], planes[3].normal, limit);
        return peel(in, piece, planes, 5);
    }
    if (beam_around_edge(nearest, middle, limit, in->error, planes))
        return peel(in, piece, planes, 6);
    return split(in, piece, halving_plane(piece));
}

/* Returns whether each half has clearly fewer suspects, and only then pushes them. */
static carom_status try_halving(intrusion *in, const fragment *piece, bool *halved)
{
    const size_t fragments = in->fragments.count, suspects = in->suspects.count;
    TRY(split(in, piece, halving_plane(piece)));
    *halved = true;
    for (const fragment *half = in->fragments.items + fragments;
         half < in->fragments.items + in->fragments.count; half++)
        *halved &= 4 * (half->end - half->begin) < 3 * (piece->end - piece->begin);
    if (*halved) return CAROM_OK;
    in->fragments.count = fragments;
    in->suspects.count = suspects;
    return CAROM_OK;
}

/* Takes the suspect in the middle of the range, which tends to divide the others evenly. */
static uint32_t take_suspect(intrusion *in, fragment *piece)
{
    uint32_t *items = in->suspects.items;
    const size_t middle = (piece->begin + piece->end) / 2;
    const uint32_t taken = items[middle];
    items[middle] = items[piece->begin++];
    return taken;
}

static carom_status examine(intrusion *in, fragment *piece)
{
    /* Each plane adds a corner at most. */
    if (piece->count + MAX_PEELS + 2 > MAX_FRAGMENT_CORNERS)
        return split(in, piece, halving_plane(piece));
    bool halved = false;
    if (piece->end - piece->begin > MANY_SUSPECTS) TRY(try_halving(in, piece, &halved));
    if (halved) return CAROM_OK;

    const double thin = thinness(in);
    while (piece->begin < piece->end) {
        vec3 corners[3];
        plane planes[4];
        centred_corners(as_mesh(in->host), take_suspect(in, piece), corners);
        const double outside = walls_of(corners, piece, planes);
        if (outside > suspicion(in)) continue;
        const height_range range = heights(piece->corners, piece->count, planes[3]);
        if (range.low < -thin && range.high > thin) return split(in, piece, planes[3]);
        if (range.low < -thin || range.high > thin || outside >= -in->error) continue;
        TRY(peel(in, piece, planes, 3));
        if (piece->count > 0) (void)crm_sample_depth(in, middle_of_fragment(piece));
        return CAROM_OK;
    }
    return settle(in, piece);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status add_suspect(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    intrusion *in = data;
    return LIST_PUSH(&in->suspects, triangle);
}

static carom_status find_suspects(intrusion *in, const vec3 corners[3])
{
    /* In a frame along its longest edge, a triangle's box is as small as can be. */
    fragment whole = {.corners = {corners[0], corners[1], corners[2]}, .count = 3};
    transform frame = {.origin = corners[0]};
    frame_around(halving_plane(&whole).normal, frame.axes);
    const vec3 sideways = unit_or(cross(frame.axes[2], crm_unit_normal(corners)), frame.axes[0]);
    frame.axes[0] = sideways;
    frame.axes[1] = cross(frame.axes[2], sideways);
    for (int i = 0; i < 3; i++) whole.corners[i] = untransform_point(&frame, corners[i]);
    vec3 middle;
    const convex_body body = triangle_body(whole.corners, &middle);
    frame.origin = transform_point(&frame, middle);

    const mesh_and_body pair = {as_mesh(in->host), &body, transform_inverse(&frame), 4 * in->error,
                                false};
    double reach = suspicion(in);
    in->suspects.count = 0;
    return ACTIVE_KERNEL(crm_triangles_near_body)(&pair, &reach, add_suspect, in);
}

carom_status crm_search_face(intrusion *in, const vec3 corners[3])
{
    TRY(find_suspects(in, corners));
    in->fragments.count = 0;
    TRY(LIST_PUSH(&in->fragments,
                  (fragment){{corners[0], corners[1], corners[2]}, 3, 0, in->suspects.count}));
    for (; in->fragments.count > 0 && in->work_left > 0 && !in->search->unfinished;
         in->work_left--) {
        fragment piece = in->fragments.items[--in->fragments.count];
        in->suspects.count = piece.end;
        TRY(examine(in, &piece));
    }
    in->search->unfinished |= in->fragments.count > 0;
    return CAROM_OK;
}
