#include "check/verdict.h"

#include "check/kind.h"
#include "check/point_depth.h"
#include "check/thickness.h"
#include "query/penetration/deepest.h"
#include "scene/body_pair.h"

/* As carom/query.h promises it. */
static const double PROVEN_PART_OF_DEPTH = 0.9;

/* A pair passes once its points are proved no deeper than this part of the tolerance. The rest is
 * room for a motion to go on. With DEPTH_SHARE, it is still more than the part above. */
static const double PASSING_PART = 0.985;

typedef struct hearing {
    const terms *rules;
    const member *a, *b;
    shape_pair shapes;
    double paddings[2];
    double accuracy;
    verdict *own;
} hearing;

const char *carom_clash_name(carom_clash kind)
{
    static const char *const names[] = {NULL,      "too close", "touches",  "overlaps",
                                        "through", "inside",    "duplicate"};
    return (unsigned)kind < sizeof names / sizeof *names ? names[kind] : NULL;
}

/* A depth that the overlap does not exceed. Only between concave solids does `upper` give one:
 * surfaces, and bodies as thin as their rounding, can cross far with no point deep inside the
 * other, and the `upper` of round convex shapes may stay wide. */
static double most_depth(const hearing *h)
{
    const carom_separation *gap = &h->own->found.separation;
    shape_facts *a = h->a->facts, *b = h->b->facts;
    if ((a->traits | b->traits) & HAS_SURFACE || gap->flags & CAROM_DEPTH_UNKNOWN ||
        (shape_is_convex(a->shape) && shape_is_convex(b->shape)) ||
        fmin(crm_mean_thickness(a), crm_mean_thickness(b)) <= h->own->allowance)
        return -gap->distance;
    return fmin(-gap->distance, fmax(-gap->upper, 0) / PROVEN_PART_OF_DEPTH);
}

static void describe(const hearing *h)
{
    carom_finding *found = &h->own->found;
    const carom_separation *gap = &found->separation;
    const double size = fmin(shape_size(h->shapes.a), shape_size(h->shapes.b));
    found->size = isfinite(size) ? size : 0;
    found->collides = gap->lower <= 0;
    found->coarse = pair_blur(&h->shapes) > 0;
    found->in_doubt = found->coarse && found->collides && gap->upper > 0;
    found->touches = found->collides && !found->coarse && most_depth(h) <= h->own->allowance;
    const bool has_proven_depth = -gap->upper > PROVEN_PART_OF_DEPTH * h->own->allowance;
    found->figure = found->touches                                       ? 0
                    : gap->flags & CAROM_WIDE_BOUNDS && has_proven_depth ? gap->upper
                                                                         : gap->distance;
    found->depth = fmax(-gap->upper, 0) + 0.0;
    found->place = gap->deepest;
    found->kind = found->touches                      ? CAROM_CLASH_TOUCHES
                  : found->collides                   ? CAROM_CLASH_OVERLAPS
                  : gap->lower <= h->rules->clearance ? CAROM_CLASH_TOO_CLOSE
                                                      : CAROM_CLASH_NONE;
}

/* Solids that only touch are of no graver kind, but sheets may be, at no depth. Padding has none.
 */
static carom_status find_kind(const hearing *h)
{
    carom_finding *found = &h->own->found;
    const bool has_sheet = (h->a->traits | h->b->traits) & HAS_SHEET;
    const double bare = found->separation.distance + h->paddings[0] + h->paddings[1];
    if (!found->collides || bare > h->own->allowance || (found->touches && !has_sheet))
        return CAROM_OK;
    const bool flush = found->touches || bare >= -h->own->allowance;
    const transform *frame = &h->shapes.a_to_world;
    clash seen = {flush ? CAROM_CLASH_TOUCHES : CAROM_CLASH_OVERLAPS,
                  untransform_point(frame, found->place),
                  projected(found->separation.normal, frame->axes)};
    const vec3 before = seen.place;
    TRY(crm_classify(&h->shapes, h->a->rounding + h->b->rounding, &seen));
    if (!vec3_equal(seen.place, before)) found->place = transform_point(frame, seen.place);
    if (seen.kind <= CAROM_CLASH_OVERLAPS) return CAROM_OK;
    found->kind = seen.kind;
    found->touches = false;
    return CAROM_OK;
}

/* A depth that no point of either body exceeds in the other. Past the tolerance it may be loose. */
static double bound_point_depth(const hearing *h)
{
    const carom_finding *found = &h->own->found;
    const carom_separation *gap = &found->separation;
    const double most = PASSING_PART * h->rules->tolerance, blur = pair_blur(&h->shapes);
    double bound = -gap->lower;
    if (!(gap->flags & CAROM_DEPTH_UNKNOWN) && gap->flags & CAROM_WIDE_BOUNDS &&
        !(shape_is_convex(h->shapes.a) && shape_is_convex(h->shapes.b)))
        bound = fmin(bound, fmax(blur - gap->upper, 0) / DEPTH_SHARE + blur + h->accuracy);
    if (bound <= most || pair_has(&h->shapes, KIND_HALFSPACE)) return bound;
    const bool shallow =
        crm_is_shallow(&h->shapes, h->paddings, PROVEN_PART_OF_DEPTH * h->rules->tolerance - blur,
                       most - blur, untransform_point(&h->shapes.a_to_world, found->place));
    return shallow ? most : bound;
}

/* How much room the tolerance leaves a pair; negative if it does not pass it. */
static double room_by_tolerance(const hearing *h)
{
    const carom_finding *found = &h->own->found;
    const double tolerance = h->rules->tolerance;
    /* Rounding parts flush faces as often as it makes them overlap. */
    if (found->touches || (!found->collides && found->separation.distance <= h->own->allowance))
        return tolerance;
    if (found->kind != CAROM_CLASH_OVERLAPS) return -1;
    const double bound = bound_point_depth(h);
    return bound <= PASSING_PART * tolerance ? tolerance - bound : -1;
}

/* The same for the clearance. A negative one also passes a peg that fits its hole exactly: rounding
 * makes them overlap, and only pulling the peg all the way out would end that. */
static double room_by_clearance(const hearing *h)
{
    const carom_finding *found = &h->own->found;
    const double clearance = h->rules->clearance;
    if (found->separation.lower > clearance) return found->separation.lower - clearance;
    if (clearance >= 0 || (h->a->traits | h->b->traits) & HAS_SURFACE || !found->touches) return -1;
    const double room = -clearance - most_depth(h) - h->accuracy;
    return room > 0 ? room : -1;
}

static void name_bodies(const carom_assembly *assembly, body_match pair, carom_finding *found)
{
    found->a = (uint32_t)pair.a->options.user;
    found->b = (uint32_t)pair.b->options.user;
    found->name_a = member_of(assembly, pair.a)->name;
    found->name_b = member_of(assembly, pair.b)->name;
}

carom_status crm_judge(const terms *rules, body_match pair, double cutoff, double drift,
                       verdict *own)
{
    hearing h = {rules,
                 member_of(rules->assembly, pair.a),
                 member_of(rules->assembly, pair.b),
                 shapes_in(pair),
                 {pair.a->options.padding, pair.b->options.padding},
                 .own = own};
    carom_body_separation gap;
    TRY(crm_measure_bodies(pair, cutoff + drift, &gap));
    gap.separation.lower -= drift;
    gap.separation.upper += drift;
    h.accuracy = pair_accuracy(&h.shapes);
    *own = (verdict){.found.separation = gap.separation,
                     .allowance = h.a->rounding + h.b->rounding + h.accuracy};
    name_bodies(rules->assembly, pair, &own->found);
    if (is_beyond_cutoff(own)) return CAROM_OK;
    describe(&h);
    TRY(find_kind(&h));
    own->room = room_by_clearance(&h);
    if (rules->tolerant)
        own->room =
            own->found.kind > CAROM_CLASH_OVERLAPS ? -1 : fmax(own->room, room_by_tolerance(&h));
    own->fails = own->room < 0;
    return CAROM_OK;
}

carom_finding crm_carry_over(const carom_assembly *assembly, carom_finding found, body_match from,
                             body_match to)
{
    if (from.a == to.a && from.b == to.b) return found;
    const transform old = shapes_in(from).a_to_world, frame = shapes_in(to).a_to_world;
    carom_separation *gap = &found.separation;
    vec3 *points[] = {&gap->point_a, &gap->point_b, &gap->deepest, &found.place, NULL};
    for (vec3 **point = points; *point; point++)
        **point = transform_point(&frame, untransform_point(&old, **point));
    gap->normal = transform_direction(&frame, projected(gap->normal, old.axes));
    name_bodies(assembly, to, &found);
    return found;
}

carom_finding crm_as_in_files(const carom_assembly *assembly, carom_finding found)
{
    carom_separation *gap = &found.separation;
    gap->triangle_a = triangle_in_file(&assembly->members.items[found.a], gap->triangle_a);
    gap->triangle_b = triangle_in_file(&assembly->members.items[found.b], gap->triangle_b);
    return found;
}
