#include "check/shards.h"

#include "base/interrupt.h"
#include "primitive/triangle.h"
#include "query/midphase/mesh_convex.h"
#include "shape/nearest.h"

/* A polygon with more cuts is halved at every other turn, or a round one would take their square.
 */
enum { FEW_CUTS = 8 };

static const double PARALLEL = 0.99;

/* Rounding tilts a narrow triangle, so an edge that is flush with it may end this many flush gaps
 * from its plane. */
static const double TILTED_FLUSH = 64;

typedef struct cut {
    vec3 from, to;
    vec3 across;  /* A unit vector in the triangle's plane. */
    bool pierces; /* Both triangles are sheets, and the host's has a corner on either side. */
} cut;

/* A convex polygon, and the cuts that lie in it. */
typedef struct polygon {
    size_t first_corner, corner_count, first_cut, cut_count;
    bool halved;
} polygon;

/* The guest's triangles are cut by the host's, in the host's frame. */
typedef struct cutter {
    shared_surface *shared;
    int side;
    const skin *host;
    const triangle_mesh *guest_faces, *host_faces;
    transform guest_to_host;

    vec3 triangle[3], normal;
    bool is_sheet;
    LIST(vec3) corners;
    LIST(cut) cuts;
    LIST(polygon) waiting;
} cutter;

/* Keeps what is ahead of a plane. Returns false if that is nothing. */
static bool clip_cut(cut *own, vec3 point, vec3 ahead, double error)
{
    const double from = dot(sub(own->from, point), ahead), to = dot(sub(own->to, point), ahead);
    if (from <= error && to <= error) return false;
    if (from < 0 || to < 0)
        *(from < 0 ? &own->from : &own->to) =
            along(own->from, sub(own->to, own->from), from / (from - to));
    return true;
}

/* Cuts where a triangle of the host meets the plane, given its corners' heights above that. */
static carom_status add_cut(cutter *c, const vec3 corners[3], const double heights[3],
                            bool of_sheets)
{
    vec3 ends[3];
    int count = 0, crossings = 0;
    for (int i = 0; i < 3; i++) {
        const double here = heights[i], next = heights[(i + 1) % 3];
        const bool crosses = (here < 0 && next > 0) || (here > 0 && next < 0);
        crossings += crosses;
        if (here == 0 || crosses)
            ends[count++] = along(corners[i], sub(corners[(i + 1) % 3], corners[i]),
                                  crosses ? here / (here - next) : 0);
    }
    if (count != 2) return CAROM_OK;
    cut made = {ends[0], ends[1], unit_or(cross(c->normal, sub(ends[1], ends[0])), vec3_splat(0)),
                crossings > 0 && of_sheets};
    for (int i = 0; i < 3; i++) {
        const vec3 edge = sub(c->triangle[(i + 1) % 3], c->triangle[i]);
        if (!clip_cut(&made, c->triangle[i], unit_or(cross(c->normal, edge), c->normal),
                      made.pierces ? c->shared->flush : c->shared->error))
            return CAROM_OK;
    }
    if (made.pierces) {
        c->shared->sheets_cross = true;
        c->shared->crossing =
            transform_point(&c->host->frame, scaled(add(made.from, made.to), 0.5));
    }
    return squared(made.across) > 0 ? LIST_PUSH(&c->cuts, made) : CAROM_OK;
}

/* A triangle of the host that only reaches the plane cuts it too: a flush face ends there. A cut
 * too many does no harm, so one that may be flush gets both. */
/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status add_cuts(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    cutter *c = data;
    vec3 corners[3];
    double heights[3], levelled[3];
    bool in_doubt = false;
    centred_corners(c->host_faces, triangle, corners);
    for (int i = 0; i < 3; i++) {
        const double height = dot(sub(corners[i], c->triangle[0]), c->normal);
        heights[i] = fabs(height) <= c->shared->flush ? 0 : height;
        levelled[i] = fabs(height) <= TILTED_FLUSH * c->shared->flush ? 0 : height;
        in_doubt |= levelled[i] != heights[i];
    }
    if (in_doubt) TRY(add_cut(c, corners, levelled, false));
    return add_cut(c, corners, heights, c->is_sheet && is_sheet_triangle(c->host_faces, triangle));
}

/* Queues the part of a polygon that is ahead of a plane, if it has any. */
static carom_status queue_part(cutter *c, polygon whole, vec3 point, vec3 ahead)
{
    polygon part = {c->corners.count, 0, c->cuts.count, 0, whole.halved};
    bool any = false;
    TRY(LIST_RESERVE(&c->corners, 2 * whole.corner_count));
    const vec3 *corners = c->corners.items + whole.first_corner;
    for (size_t i = 0; i < whole.corner_count; i++) {
        const vec3 here = corners[i], next = corners[(i + 1) % whole.corner_count];
        const double from = dot(sub(here, point), ahead), to = dot(sub(next, point), ahead);
        any |= from > c->shared->error;
        if (from >= 0) c->corners.items[c->corners.count++] = here;
        if ((from < 0 && to > 0) || (from > 0 && to < 0))
            c->corners.items[c->corners.count++] = along(here, sub(next, here), from / (from - to));
    }
    if (!any) return CAROM_OK;
    for (size_t i = 0; i < whole.cut_count; i++) {
        cut own = c->cuts.items[whole.first_cut + i];
        if (clip_cut(&own, point, ahead, c->shared->error)) TRY(LIST_PUSH(&c->cuts, own));
    }
    part.corner_count = c->corners.count - part.first_corner;
    part.cut_count = c->cuts.count - part.first_cut;
    return LIST_PUSH(&c->waiting, part);
}

static carom_status split(cutter *c, polygon whole)
{
    cut *cuts = c->cuts.items + whole.first_cut, chosen = cuts[whole.cut_count / 2];
    whole.halved = !whole.halved && whole.cut_count > FEW_CUTS;
    if (whole.halved) {
        /* Between the chosen cut and the one that is farthest from it. */
        vec3 far = chosen.from;
        for (size_t i = 0; i < whole.cut_count; i++) far = farther(far, cuts[i].from, chosen.from);
        chosen.across = unit_or(sub(far, chosen.from), chosen.across);
        chosen.from = scaled(add(far, chosen.from), 0.5);
    } else {
        cuts[whole.cut_count / 2] = cuts[whole.cut_count - 1];
        whole.cut_count--;
    }
    TRY(queue_part(c, whole, chosen.from, chosen.across));
    return queue_part(c, whole, chosen.from, negated(chosen.across));
}

/* The host may just touch a polygon at any one point, so a second decides if the first is flush. */
static nearest_point sound(const cutter *c, polygon own, vec3 *point)
{
    const vec3 *corners = c->corners.items + own.first_corner;
    vec3 middle = vec3_splat(0);
    for (size_t i = 0; i < own.corner_count; i++)
        middle = along(middle, corners[i], 1 / (double)own.corner_count);
    const nearest_point first = crm_shape_nearest(&c->host->mesh->shape, *point = middle);
    if (fabs(first.distance) > c->shared->flush) return first;
    const vec3 aside =
        along(along(middle, sub(corners[0], middle), 0.41), sub(corners[1], middle), 0.17);
    const nearest_point second = crm_shape_nearest(&c->host->mesh->shape, aside);
    if (fabs(second.distance) <= c->shared->flush) return first;
    *point = aside;
    return second;
}

static carom_status keep(cutter *c, polygon own)
{
    shared_surface *shared = c->shared;
    vec3 point;
    const nearest_point host = sound(c, own, &point);
    const bool deep = -host.distance > shared->flush,
               outside = host.distance > NEARLY_FLUSH * shared->flush;
    shared->enters[c->side] |= deep;
    shared->sheet_enters[c->side] |= deep && c->is_sheet;
    shared->strays[c->side] |= outside;
    /* A face that is level with the host's own, as where two beams of one height cross, joins no
     * way in to a way out. */
    if (outside || (!deep && dot(host.gradient, c->normal) > PARALLEL)) return CAROM_OK;
    const transform *frame = &c->host->frame;
    TRY(LIST_PUSH(&shared->shards, (shard){shared->corners.count, (uint32_t)own.corner_count,
                                           (uint8_t)c->side, deep, transform_point(frame, point),
                                           -host.distance, transform_direction(frame, c->normal)}));
    for (size_t i = 0; i < own.corner_count; i++)
        TRY(LIST_PUSH(&shared->corners,
                      transform_point(frame, c->corners.items[own.first_corner + i])));
    return CAROM_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): an item_visitor. */
static carom_status cut_triangle(void *data, uint32_t triangle, double *reach)
{
    (void)reach;
    cutter *c = data;
    const triangle_mesh *guest = c->guest_faces;
    const triangle_role role = guest->info.solid ? guest->roles[triangle] : (triangle_role){0};
    vec3 corners[3], origin;
    centred_corners(guest, triangle, corners);
    for (int i = 0; i < 3; i++)
        c->triangle[i] = transform_point(&c->guest_to_host, corners[role.facing < 0 ? 2 - i : i]);
    c->normal = crm_unit_normal(c->triangle);
    c->is_sheet = is_sheet_triangle(guest, triangle);
    if (role.spare || squared(c->normal) == 0) return CAROM_OK;
    TRY(crm_heed_interrupt());

    c->corners.count = c->cuts.count = 0;
    const convex_body body = triangle_body(c->triangle, &origin);
    mesh_and_body near = {c->host_faces, &body, transform_identity(), c->shared->error, false};
    near.mesh_to_body.origin = negated(origin);
    TRY(ACTIVE_KERNEL(crm_triangles_near_body)(&near, &(double){c->shared->flush}, add_cuts, c));
    for (int i = 0; i < 3; i++) TRY(LIST_PUSH(&c->corners, c->triangle[i]));
    TRY(LIST_PUSH(&c->waiting, (polygon){0, 3, 0, c->cuts.count, false}));
    while (c->waiting.count > 0) {
        const polygon next = c->waiting.items[--c->waiting.count];
        TRY(next.cut_count > 0 ? split(c, next) : keep(c, next));
    }
    return CAROM_OK;
}

carom_status crm_cut_shards(shared_surface *shared, int side)
{
    const skin *guest = &shared->skins[side], *host = &shared->skins[!side];
    const transform into_host = transform_inverse(&host->frame);
    cutter c = {shared,
                side,
                host,
                outside_of(guest->mesh),
                outside_of(host->mesh),
                .guest_to_host = transform_compose(&into_host, &guest->frame)};
    const transform unmoved = transform_identity();
    const convex_body box = box_body(turned_half(&host->mesh->shape, &unmoved), 0);
    const mesh_and_body near = {c.guest_faces, &box, c.guest_to_host, shared->error, false};
    const carom_status status = ACTIVE_KERNEL(crm_triangles_near_body)(
        &near, &(double){NEARLY_FLUSH * shared->flush}, cut_triangle, &c);
    carom_free(c.corners.items);
    carom_free(c.cuts.items);
    carom_free(c.waiting.items);
    return status;
}
