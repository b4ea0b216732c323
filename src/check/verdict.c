#include "check/verdict.h"

#include "carom/mesh.h"

/* As carom/query.h promises it. */
static const double PROVEN_PART_OF_DEPTH = 0.9;

typedef struct judged_pair {
    const member *a, *b;
    const carom_separation *gap;
    double accuracy;
    double allowance; /* The depth that the rounding of the files and the accuracy account for. */
} judged_pair;

static double finite_size(const carom_shape *shape)
{
    return shape_is_finite(shape) ? shape_size(shape) : 0;
}

static judged_pair consider(const carom_assembly *assembly, const carom_finding *pair)
{
    const member *a = &assembly->members.items[pair->a], *b = &assembly->members.items[pair->b];
    const carom_shape *first = a->facts->shape, *second = b->facts->shape;
    const double accuracy = (first->curved || second->curved ? CURVED_ACCURACY : FLAT_ACCURACY) *
                            fmax(finite_size(first), finite_size(second));
    return (judged_pair){a, b, &pair->separation, accuracy, a->rounding + b->rounding + accuracy};
}

/* At most a few times a body's mean thickness. No point can lie much deeper than that in it. */
static double measure_thickness(const carom_shape *shape)
{
    if (!shape_is_finite(shape)) return INFINITY;
    carom_mesh_info info;
    if (carom_mesh_describe(shape, &info) == CAROM_OK)
        return info.volume > 0 ? info.volume / info.area : 0;
    const double size = shape_size(shape);
    carom_mass mass;
    return carom_shape_mass(shape, &mass) == CAROM_OK && size > 0 ? mass.volume / size / size : 0;
}

static double thickness_of(shape_facts *facts)
{
    if (!facts->thickness_known) facts->thickness = measure_thickness(facts->shape);
    facts->thickness_known = true;
    return facts->thickness;
}

/* A depth that the overlap does not exceed. Only between concave solids does `upper` give one:
 * surfaces, and bodies as thin as their rounding, can cross far with no point deep inside the
 * other, and the `upper` of round convex shapes may stay wide. */
static double most_depth(const judged_pair *pair)
{
    const carom_separation *gap = pair->gap;
    shape_facts *a = pair->a->facts, *b = pair->b->facts;
    if ((a->traits | b->traits) & HAS_SURFACE || gap->flags & CAROM_DEPTH_UNKNOWN ||
        (shape_is_convex(a->shape) && shape_is_convex(b->shape)) ||
        fmin(thickness_of(a), thickness_of(b)) <= pair->allowance)
        return -gap->distance;
    return fmin(-gap->distance, fmax(-gap->upper, 0) / PROVEN_PART_OF_DEPTH);
}

carom_finding crm_judge_pair(const carom_assembly *assembly, const carom_body_separation *pair)
{
    carom_finding found = {.a = (uint32_t)pair->bodies.user_a,
                           .b = (uint32_t)pair->bodies.user_b,
                           .separation = pair->separation};
    const judged_pair own = consider(assembly, &found);
    const carom_shape *a = own.a->facts->shape, *b = own.b->facts->shape;
    carom_separation *gap = &found.separation;
    found.name_a = own.a->name;
    found.name_b = own.b->name;
    gap->triangle_a = triangle_in_file(own.a, gap->triangle_a);
    gap->triangle_b = triangle_in_file(own.b, gap->triangle_b);
    const double size = fmin(shape_size(a), shape_size(b));
    found.size = isfinite(size) ? size : 0;

    found.collides = gap->lower <= 0;
    found.coarse = a->blur > 0 || b->blur > 0;
    found.in_doubt = found.coarse && found.collides && gap->upper > 0;
    found.touches = found.collides && !found.coarse && most_depth(&own) <= own.allowance;
    const bool has_proven_depth = -gap->upper > PROVEN_PART_OF_DEPTH * own.allowance;
    found.figure = found.touches                                        ? 0
                   : gap->flags & CAROM_WIDE_BOUNDS && has_proven_depth ? gap->upper
                                                                        : gap->distance;
    return found;
}

bool crm_is_excused(const carom_assembly *assembly, const carom_finding *pair, double clearance)
{
    const judged_pair own = consider(assembly, pair);
    return clearance < 0 && !((own.a->traits | own.b->traits) & HAS_SURFACE) && pair->touches &&
           most_depth(&own) + own.accuracy < -clearance;
}
