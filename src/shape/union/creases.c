/* The creases of a union of balls. */
#include "base/parallel.h"
#include "math/trigonometry.h"
#include "shape/union/balls.h"

/* With more spans than this on one circle, a cover is passed over, which only makes depths less. */
enum { MOST_SPANS = 32 };

enum { BALLS_PER_TASK = 64, NEAREST_FEW = 32 };

typedef struct span {
    double from, to;
} span;

/* What is left of the circle on which two balls meet, as angles from 0 to 2π. */
typedef struct circle {
    vec3 centre, axes[3];
    double radius;
    span spans[MOST_SPANS];
    unsigned count;
} circle;

static void take_out(circle *c, double from, double to)
{
    for (unsigned i = c->count; i-- > 0;) {
        span *own = &c->spans[i];
        if (to <= own->from || from >= own->to) continue;
        if (from > own->from && to < own->to) {
            if (c->count == MOST_SPANS) continue;
            c->spans[c->count++] = (span){to, own->to};
            own->to = from;
        } else if (from > own->from) {
            own->to = from;
        } else if (to < own->to) {
            own->from = to;
        } else {
            *own = c->spans[--c->count];
        }
    }
}

/* The ball is taken a little smaller, so that a point in which many balls meet stays. */
static void cover(circle *c, carom_ball other)
{
    const vec3 seen = projected(sub(other.center, c->centre), c->axes);
    const double reach = 2 * c->radius * sqrt(seen.x * seen.x + seen.y * seen.y);
    const double squares = squared(seen) + c->radius * c->radius;
    const double needed = squares * (1 + AMPLE_ERROR) - other.radius * other.radius;
    if (needed >= reach) return;
    if (needed <= -reach) {
        c->count = 0;
        return;
    }
    const double middle = atan2(seen.y, seen.x), half = acos(needed / reach);
    take_out(c, middle - half, middle + half);
    take_out(c, middle - half + 2 * PI, middle + half + 2 * PI);
}

static bool find_circle(carom_ball a, carom_ball b, circle *c)
{
    const vec3 between = sub(b.center, a.center);
    const double apart = norm(between);
    if (apart <= fabs(a.radius - b.radius)) return false;
    const double place = (apart + (a.radius - b.radius) * (a.radius + b.radius) / apart) / 2;
    c->centre = along(a.center, between, place / apart);
    c->radius = sqrt(scalar_max((a.radius - place) * (a.radius + place), 0));
    frame_around(scaled(between, 1 / apart), c->axes);
    c->spans[0] = (span){0, 2 * PI};
    c->count = 1;
    return true;
}

/* What the first `count` neighbours leave of the circle of one. Returns whether there is a circle.
 */
static bool trim_circle(const ball_neighbours *s, size_t neighbour, size_t count, circle *c)
{
    if (!find_circle(s->balls[s->own], s->balls[s->near.items[neighbour].value], c)) return false;
    for (size_t k = 0; k < count && c->count > 0; k++)
        if (k != neighbour) cover(c, s->balls[s->near.items[k].value]);
    return true;
}

/* What some caps leave of a sphere is bounded by their circles. */
static bool is_buried_by_few(const ball_neighbours *s)
{
    circle c;
    for (size_t i = 0; i < NEAREST_FEW; i++)
        if (!trim_circle(s, i, NEAREST_FEW, &c) || c.count > 0) return false;
    return true;
}

static carom_status add_creases(ball_neighbours *s, ball_creases *found)
{
    if (s->balls[s->own].radius == 0) return CAROM_OK;
    TRY(crm_find_ball_neighbours(s));
    if (s->near.count / 2 > NEAREST_FEW && is_buried_by_few(s)) return CAROM_OK;
    for (size_t i = 0; i < s->near.count; i++) {
        circle c;
        if (s->near.items[i].value < s->own || !trim_circle(s, i, s->near.count, &c)) continue;
        for (const span *left = c.spans; left < c.spans + c.count; left++) {
            const circle_point middle = crm_circle_point((left->from + left->to) / 2);
            const circle_point half = crm_circle_point((left->to - left->from) / 2);
            TRY(LIST_PUSH(&found->arcs,
                          (crease){c.centre,
                                   combined(vec3_of(middle.cosine, middle.sine, 0), c.axes),
                                   combined(vec3_of(-middle.sine, middle.cosine, 0), c.axes),
                                   c.radius, half.cosine, half.sine, s->own}));
        }
    }
    return CAROM_OK;
}

static carom_status search_some(void *data, size_t begin, size_t end, void *arcs)
{
    ball_neighbours s = *(const ball_neighbours *)data;
    ball_creases found = {0};
    memcpy(&found.arcs, arcs, sizeof found.arcs);
    carom_status status = CAROM_OK;
    for (s.own = (uint32_t)begin; s.own < end && status == CAROM_OK; s.own++)
        status = add_creases(&s, &found);
    memcpy(arcs, &found.arcs, sizeof found.arcs);
    carom_free(s.near.items);
    return status;
}

static void read_boxes(const void *data, const uint32_t *items, size_t count, aabb *boxes)
{
    for (size_t i = 0; i < count; i++) {
        const crease *arc = (const crease *)data + items[i];
        const vec3 middle =
            along(arc->centre, arc->middle, arc->radius * scalar_max(arc->cosine, 0));
        boxes[i] =
            aabb_grown((aabb){middle, middle}, arc->radius * (arc->cosine > 0 ? arc->sine : 1));
    }
}

carom_status crm_find_creases(carom_context *context, const carom_ball *balls, uint32_t count,
                              const aabb_tree *boxes, ball_creases *creases)
{
    ball_neighbours search = {.balls = balls, .boxes = boxes};
    TRY(PARALLEL_LIST(context, count, BALLS_PER_TASK, search_some, &search, &creases->arcs));
    const box_source source = {read_boxes, creases->arcs.items, (uint32_t)creases->arcs.count};
    return crm_aabb_tree_build(context, &source, &creases->tree);
}

typedef struct crease_probe {
    const crease *arcs;
    vec3 point;
    nearest_point best;
} crease_probe;

static carom_status keep_nearest(void *data, uint32_t item, double *reach)
{
    crease_probe *probe = data;
    const crease *arc = &probe->arcs[item];
    const vec3 offset = sub(probe->point, arc->centre);
    vec3 way =
        unit_or(vec3_of(dot(offset, arc->middle), dot(offset, arc->across), 0), vec3_of(1, 0, 0));
    if (way.x < arc->cosine) way = vec3_of(arc->cosine, copysign(arc->sine, way.y), 0);
    const vec3 out = along(scaled(arc->middle, way.x), arc->across, way.y),
               closest = along(arc->centre, out, arc->radius);
    const double distance = norm(sub(closest, probe->point));
    if (distance >= *reach) return CAROM_OK;
    *reach = distance;
    probe->best = (nearest_point){-distance, closest, unit_or(sub(closest, probe->point), out),
                                  arc->ball, CAROM_NO_INDEX};
    return CAROM_OK;
}

nearest_point crm_nearest_crease(const ball_creases *creases, vec3 point)
{
    crease_probe probe = {creases->arcs.items, point, nearest_none()};
    (void)crm_aabb_tree_near(&creases->tree, (aabb){point, point}, &(double){INFINITY},
                             keep_nearest, &probe);
    return probe.best;
}
