/* The search for the axes of a box around a core. Any axes are safe, so nothing here is exact.
 *
 * With one axis held, the best box has a side along an edge of the points' shadow (Freeman and
 * Shapira, 1975). Holding each axis in turn refines a box (Barequet and Har-Peled, 2001). We start
 * from the principal axes and also from the faces of the hull, since the principal axes of a cube
 * say nothing. */
#include "bounds/hull/hull.h"
#include "bounds/volumes/obb.h"
#include "math/eigenvectors.h"

/* In radians: the least tilt that is tried. */
static const double LEAST_TILT = 0x1p-12;

enum { MAX_TURNS = 12, MAX_TILTS = 64 };

/* A box must be this much cheaper to replace another, so that rounding turns nothing. */
static const double WORTHWHILE = 1 - 0x1p-30;

/* Points of a shadow that are nearer than this part of its size are one. */
static const double SAME_POINT = 0x1p-30;

static bool keep_cheaper(oriented_box *best, oriented_box box, double pad)
{
    if (!(box_cost(&box, pad) < WORTHWHILE * box_cost(best, pad))) return false;
    *best = box;
    return true;
}

oriented_box crm_box_on_axes(const box_core *core, const vec3 axes[3])
{
    oriented_box box = {{axes[0], axes[1], axes[2]}, aabb_empty()};
    for (uint32_t i = 0; i < core->count; i++)
        box.extent = aabb_with(box.extent, projected(core->points[i], axes));
    return box;
}

typedef struct wrap_step {
    aabb rectangle; /* With its x along the heading. */
    uint32_t next;  /* The point that takes the least turn to the left, or the present one. */
} wrap_step;

static wrap_step look_ahead(const vec3 *shadow, uint32_t count, uint32_t here, vec3 heading,
                            double tolerance)
{
    wrap_step step = {aabb_empty(), here};
    double straightest = -2;
    for (uint32_t i = 0; i < count; i++) {
        const vec3 offset = sub(shadow[i], shadow[here]);
        const double ahead = dot(offset, heading), aside = cross(heading, offset).z;
        step.rectangle = aabb_with(step.rectangle, vec3_of(ahead, aside, 0));
        const double length = fabs(ahead) + fabs(aside);
        if (length <= tolerance || ahead <= straightest * length) continue;
        straightest = ahead / length;
        step.next = i;
    }
    return step;
}

/* Wraps the shadow edge by edge, from its leftmost point until it is back there. */
oriented_box crm_box_about(const box_core *core, vec3 held, double pad)
{
    vec3 frame[3], shadow[CORE_CAPACITY];
    frame_around(held, frame);
    aabb bounds = aabb_empty();
    uint32_t here = 0;
    for (uint32_t i = 0; i < core->count; i++) {
        shadow[i] = vec3_of(dot(core->points[i], frame[0]), dot(core->points[i], frame[1]), 0);
        if (shadow[i].x < bounds.lower.x) here = i;
        bounds = aabb_with(bounds, shadow[i]);
    }
    const double tolerance = SAME_POINT * largest(aabb_sides(bounds));
    vec3 heading = {0, -1, 0}, best = heading;
    double least = INFINITY;
    bool away = false;
    for (uint32_t i = 0; i <= core->count && core->count > 0; i++) {
        const wrap_step step = look_ahead(shadow, core->count, here, heading, tolerance);
        const vec3 sides = aabb_sides(step.rectangle);
        if ((sides.x + pad) * (sides.y + pad) < least) {
            least = (sides.x + pad) * (sides.y + pad);
            best = heading;
        }
        const bool at_start = shadow[here].x <= bounds.lower.x + tolerance;
        if (step.next == here || (away && at_start)) break;
        away = !at_start;
        heading = unit_or(sub(shadow[step.next], shadow[here]), heading);
        here = step.next;
    }
    const vec3 first = unit_or(combined(best, frame), frame[0]);
    return crm_box_on_axes(core, (vec3[]){first, unit_or(cross(held, first), frame[1]), held});
}

oriented_box crm_box_settle(const box_core *core, oriented_box box, double pad)
{
    /* After a turn the held axis is the last, so the count starts again. */
    for (int turns = 0, axis = 0, untried = 3; axis < untried && turns < MAX_TURNS; turns++) {
        if (!keep_cheaper(&box, crm_box_about(core, box.axes[axis++], pad), pad)) continue;
        axis = 0;
        untried = 2;
    }
    return box;
}

/* Along the eigenvectors of the points' covariance. */
static oriented_box principal_box(const box_core *core)
{
    vec3 mean = vec3_splat(0), squares = mean, products = mean, axes[3];
    for (uint32_t i = 0; i < core->count; i++)
        mean = along(mean, core->points[i], 1.0 / core->count);
    for (uint32_t i = 0; i < core->count; i++) {
        const vec3 p = sub(core->points[i], mean);
        squares = add(squares, times(p, p));
        products = add(products, vec3_of(p.y * p.z, p.z * p.x, p.x * p.y));
    }
    eigenvectors(squares, products, axes);
    return crm_box_on_axes(core, axes);
}

/* The best box may lie flush with no face, as for a regular tetrahedron. */
static oriented_box tilt(const box_core *core, oriented_box box, double pad)
{
    double angle = 0.25;
    for (int round = 0; round < MAX_TILTS && angle > LEAST_TILT; round++) {
        bool gained = false;
        for (int k = 0; k < 12; k++) {
            const vec3 held = box.axes[k / 4], towards = box.axes[(k / 4 + 1 + k / 2 % 2) % 3];
            const vec3 tilted = unit_or(along(held, towards, k % 2 ? angle : -angle), held);
            gained |= keep_cheaper(&box, crm_box_about(core, tilted, pad), pad);
        }
        if (!gained) angle /= 2;
    }
    return crm_box_settle(core, box, pad);
}

carom_status crm_box_search(const box_core *core, double pad, oriented_box *box)
{
    hull outline;
    const carom_status status = crm_hull_build(NULL, core->points, core->count, &outline);
    if (status == CAROM_OK) {
        *box = crm_box_settle(core, crm_box_on_axes(core, box->axes), pad);
        keep_cheaper(box, crm_box_settle(core, principal_box(core), pad), pad);
        for (uint32_t i = 0; i < outline.face_count; i++) {
            const oriented_box flush = crm_box_about(core, outline.faces[i].normal, pad);
            /* Settling seldom gains more than this. */
            if (box_cost(&flush, pad) < 1.1 * box_cost(box, pad))
                keep_cheaper(box, crm_box_settle(core, flush, pad), pad);
        }
        *box = tilt(core, *box, pad);
    }
    crm_hull_free(&outline);
    return status;
}
