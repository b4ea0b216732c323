/* One outline is clipped to the other, as seen along the normal. Each corner of the result is a
 * corner of one outline or the crossing of an edge of each, and its id says which. So the id does
 * not depend on which outline did the clipping, nor on which triangle of a mesh the feature came
 * from. */
#include "query/contact/manifold.h"

#include "base/memory.h"
#include "shape/face.h"

enum { MAX_CLIPPED = 2 * MAX_FACE_CORNERS + 2 };

/* A face must be within 84 degrees of level to clip the other outline. */
static const double LEAST_LEVELNESS = 0.1;

manifold crm_manifold_start(const shape_pair *pair, vec3 normal, double margin,
                            carom_contact_list *contacts)
{
    const double size = scalar_min(shape_size(pair->a), shape_size(pair->b));
    const double tolerance =
        (pair->a->curved || pair->b->curved ? CURVED_ACCURACY : FLAT_ACCURACY) * size +
        16 * pair->error;
    return (manifold){pair,      contacts,  contacts->count,
                      normal,    -INFINITY, margin + tolerance,
                      tolerance, INFINITY,  0};
}

typedef struct clipped_corner {
    vec3 point;
    uint64_t features[2]; /* Of the subject and of the clipper. */
    uint64_t edge;        /* The one that leaves this corner, */
    bool on_clipper;      /* and whose it is. */
} clipped_corner;

typedef struct clipped {
    clipped_corner corners[MAX_CLIPPED];
    unsigned count;
} clipped;

typedef struct wall {
    vec3 point, outward;
    uint32_t from, to; /* The names at the ends of its edge. */
} wall;

static clipped_corner crossing(const clipped_corner *before, vec3 point, const wall *w,
                               bool leaving)
{
    const uint64_t own = feature_between(w->from, w->to);
    clipped_corner made = {
        point, {before->edge, own}, leaving ? own : before->edge, leaving || before->on_clipper};
    if (!before->on_clipper) return made;
    const bool at_start = before->edge >> 32 == w->from || (uint32_t)before->edge == w->from;
    made.features[0] = NO_FEATURE;
    made.features[1] = at_start ? feature_between(w->from, w->from) : feature_between(w->to, w->to);
    return made;
}

/* A corner within the tolerance of the wall stays as it is, so equal faces keep their ids. */
static void clip(const clipped *in, const wall *w, double tolerance, clipped *out)
{
    out->count = 0;
    for (unsigned i = 0; i < in->count && out->count + 2 <= MAX_CLIPPED; i++) {
        const clipped_corner *from = &in->corners[i];
        const vec3 to = in->corners[i + 1 < in->count ? i + 1 : 0].point;
        const double here = dot(sub(from->point, w->point), w->outward);
        const double there = dot(sub(to, w->point), w->outward);
        if (here <= tolerance) out->corners[out->count++] = *from;
        if ((here > tolerance) == (there > tolerance)) continue;
        if (scalar_min(here, there) < -tolerance) {
            const vec3 point = along(from->point, sub(to, from->point), here / (here - there));
            out->corners[out->count++] = crossing(from, point, w, there > tolerance);
        } else if (there > tolerance) {
            out->corners[out->count - 1].edge = feature_between(w->from, w->to);
            out->corners[out->count - 1].on_clipper = true;
        }
    }
}

/* A unit normal, about which the outline runs anticlockwise; zero if it has no area. */
static vec3 normal_of(const support_face *face, double tolerance)
{
    vec3 area = vec3_splat(0);
    double length = 0;
    for (unsigned i = 2; i < face->count; i++) {
        const vec3 u = sub(face->corners[i - 1], face->corners[0]);
        const vec3 v = sub(face->corners[i], face->corners[0]);
        area = add(area, cross(u, v));
        length = scalar_max(length, scalar_max(squared(u), squared(v)));
    }
    return squared(area) > tolerance * tolerance * length ? unit_or(area, vec3_splat(0))
                                                          : vec3_splat(0);
}

/* Of an outline that is seen edge on, keeps the edge that is most nearly level at its leading
 * corner. */
static void keep_leading_edge(support_face *face, vec3 direction)
{
    if (face->count < 3) return;
    unsigned lead = 0, best = 0;
    for (unsigned i = 1; i < face->count; i++)
        if (dot(sub(face->corners[i], face->corners[lead]), direction) > 0) lead = i;
    double least = INFINITY;
    for (unsigned i = 0; i < face->count; i++) {
        const vec3 edge = unit_or(sub(face->corners[lead], face->corners[i]), scaled(direction, 2));
        if (dot(edge, direction) < least) best = i;
        least = scalar_min(least, dot(edge, direction));
    }
    *face = (support_face){{face->corners[lead], face->corners[best]},
                           {face->names[lead], face->names[best]},
                           2,
                           {0, 0}};
}

typedef struct facing_outlines {
    support_face sides[2];
    uint32_t triangles[2];
    int clipper;
    vec3 face_normal; /* The clipper's; zero if it is a segment. */
} facing_outlines;

static wall wall_at(const facing_outlines *f, unsigned i, vec3 normal)
{
    const support_face *clipper = &f->sides[f->clipper];
    const unsigned next = i + 1 < clipper->count ? i + 1 : 0;
    const vec3 from = clipper->corners[i], edge = sub(clipper->corners[next], from);
    if (clipper->count == 2)
        return (wall){from, unit_or(along(negated(edge), normal, dot(edge, normal)), normal),
                      clipper->names[i], clipper->names[i]};
    const vec3 up = dot(f->face_normal, normal) > 0 ? normal : negated(normal);
    return (wall){from, unit_or(cross(edge, up), vec3_splat(0)), clipper->names[i],
                  clipper->names[next]};
}

/* How far along the normal the clipper is from a point, or NaN if that line misses it. */
static double height_to_clipper(const manifold *patch, const facing_outlines *f, vec3 point)
{
    const support_face *clipper = &f->sides[f->clipper];
    const vec3 normal = patch->normal, offset = sub(clipper->corners[0], point);
    if (clipper->count > 2) return dot(offset, f->face_normal) / dot(normal, f->face_normal);

    const vec3 edge = sub(clipper->corners[1], clipper->corners[0]);
    const vec3 level = along(edge, normal, -dot(edge, normal));
    const double share = scalar_clamp(-dot(offset, level) / (squared(level) + TINY_DIVISOR), 0, 1);
    const vec3 nearest = along(offset, edge, share);
    /* On a round side, a small miss moves a point off the surface only by its square. */
    const double radius =
        clipper->roundness[0] + share * (clipper->roundness[1] - clipper->roundness[0]);
    const double allowed = patch->tolerance * (radius + patch->tolerance);
    return squared(cross(nearest, normal)) <= allowed ? dot(nearest, normal) : NAN;
}

static carom_status add_contact(manifold *patch, vec3 point_a, double distance, uint64_t id,
                                const uint32_t triangles[2])
{
    if (!(distance >= patch->least && distance <= patch->most)) return CAROM_OK;
    return LIST_PUSH(patch->contacts, (carom_contact){.point_a = point_a,
                                                      .normal = patch->normal,
                                                      .distance = distance,
                                                      .id = id,
                                                      .triangle_a = triangles[0],
                                                      .triangle_b = triangles[1]});
}

carom_status crm_manifold_add_point(manifold *patch, const convex_distance *gap,
                                    const uint32_t triangles[2])
{
    const uint64_t id = (uint64_t)3 << 62 | mixed_in(mixed_in(1, triangles[0]), triangles[1]) >> 2;
    return add_contact(patch, gap->point_a, gap->distance, id, triangles);
}

static carom_status add_clipped(manifold *patch, const facing_outlines *f)
{
    const support_face *subject = &f->sides[!f->clipper], *clipper = &f->sides[f->clipper];
    clipped stages[2], *kept = stages;
    kept->count = subject->count;
    for (unsigned i = 0; i < subject->count; i++) {
        const uint32_t name = subject->names[i], next = subject->names[(i + 1) % subject->count];
        kept->corners[i] = (clipped_corner){subject->corners[i],
                                            {feature_between(name, name), NO_FEATURE},
                                            feature_between(name, next),
                                            false};
    }
    for (unsigned i = 0; i < clipper->count && kept->count > 0; i++) {
        const wall w = wall_at(f, i, patch->normal);
        clip(kept, &w, patch->tolerance, &stages[(i + 1) % 2]);
        kept = &stages[(i + 1) % 2];
    }
    /* Walls that are each a tolerance out meet far beyond a sharp corner. */
    aabb bounds = aabb_empty();
    for (unsigned i = 0; i < clipper->count; i++) bounds = aabb_with(bounds, clipper->corners[i]);
    for (const clipped_corner *c = kept->corners; c < kept->corners + kept->count; c++) {
        const double height = height_to_clipper(patch, f, c->point);
        const vec3 foot = along(c->point, patch->normal, height);
        if (clipper->count > 2 && aabb_distance(bounds, (aabb){foot, foot}) > 2 * patch->tolerance)
            continue;
        const uint64_t id = id_of_features(c->features[!f->clipper], c->features[f->clipper]);
        TRY(add_contact(patch, f->clipper ? c->point : foot, f->clipper ? height : -height, id,
                        f->triangles));
    }
    return CAROM_OK;
}

carom_status crm_manifold_add_pieces(manifold *patch, uint32_t triangle_a, uint32_t triangle_b)
{
    const shape_pair *pair = patch->pair;
    const vec3 normal = patch->normal;
    facing_outlines f;
    f.triangles[0] = triangle_a;
    f.triangles[1] = triangle_b;
    crm_supporting_face(pair->a, triangle_a, normal, &f.sides[0]);
    crm_supporting_face(pair->b, triangle_b, negated(projected(normal, pair->b_to_a.axes)),
                        &f.sides[1]);
    for (unsigned i = 0; i < f.sides[1].count; i++)
        f.sides[1].corners[i] = transform_point(&pair->b_to_a, f.sides[1].corners[i]);

    const vec3 normals[2] = {normal_of(&f.sides[0], patch->tolerance),
                             normal_of(&f.sides[1], patch->tolerance)};
    /* Where both are all but level, a always clips, so that rounding does not decide. */
    f.clipper = fabs(dot(normals[1], normal)) > fabs(dot(normals[0], normal)) + 0.01;
    f.face_normal = normals[f.clipper];
    if (fabs(dot(f.face_normal, normal)) < LEAST_LEVELNESS) {
        keep_leading_edge(&f.sides[0], normal);
        keep_leading_edge(&f.sides[1], negated(normal));
        if (f.sides[0].count < 2 || f.sides[1].count < 2) return CAROM_OK;
        f.clipper = pair->b->curved || pair->b->type == CAROM_CAPSULE;
    }
    return add_clipped(patch, &f);
}
