/* The proof of a cover. Every point goes to the sphere in which its power, |p - c|² - r², is least.
 * That cuts space into convex cells. An extreme point of the solid within a cell lies on a
 * triangle, or else is a corner of the cell. So a sphere that holds those holds all its share.
 *
 * Two powers differ by a linear function. Each cell takes in a little more than its own, so that
 * rounding leaves no gap between them. */
#include "base/sort.h"
#include "fit/spheres.h"
#include "shape/mesh/probe/inside.h"
#include "shape/nearest.h"

/* A part of the squared extent: what the squared distances of the proof may round. */
static const double SQUARE_ERROR = 0x1p-42;

enum { FEW_RIVALS = 6, MOST_TRIANGLE_CUTS = 10, MOST_CUBE_CUTS = 7 };

typedef struct prover {
    const triangle_mesh *mesh;
    const carom_ball *spheres;
    double allowance;      /* In power. */
    LIST(uint32_t) rivals; /* A stack of lists: the spheres that may own a point of some place. */
    point_list polygon, clipped;
    point_list points;
    LIST(keyed) owners;      /* Of those points. */
    uint32_t *vertex_owners; /* The last to have claimed each, plus one. */
} prover;

static double power_of(const prover *p, uint32_t sphere, vec3 point)
{
    const carom_ball own = p->spheres[sphere];
    return squared(sub(point, own.center)) - own.radius * own.radius;
}

/* Pushes those of the rivals from `begin` on that may own a point of a ball. */
static carom_status narrow(prover *p, size_t begin, vec3 centre, double radius)
{
    const size_t end = p->rivals.count;
    TRY(LIST_RESERVE(&p->rivals, end - begin));
    uint32_t *rivals = p->rivals.items, best = rivals[begin];
    double least = INFINITY;
    for (size_t i = begin; i < end; i++) {
        const double power = power_of(p, rivals[i], centre);
        if (power < least) best = rivals[i];
        least = scalar_min(least, power);
    }
    for (size_t i = begin; i < end; i++) {
        const double apart = norm(sub(p->spheres[rivals[i]].center, p->spheres[best].center));
        if (rivals[i] == best || (apart > 0 && power_of(p, rivals[i], centre) - least <=
                                                   2 * radius * apart + p->allowance))
            rivals[p->rivals.count++] = rivals[i];
    }
    return CAROM_OK;
}

/* Keeps the part of the polygon that is behind a wall, whose normal may have any length. */
static carom_status clip_polygon(prover *p, wall limit)
{
    p->clipped.count = 0;
    TRY(crm_clip_polygon(p->polygon.items, p->polygon.count, limit, 0, &p->clipped));
    const point_list kept = p->clipped;
    p->clipped = p->polygon;
    p->polygon = kept;
    return CAROM_OK;
}

/* Behind it, the first sphere has the lower power. */
static wall wall_between(const prover *p, uint32_t own, uint32_t other)
{
    const vec3 zero = vec3_splat(0);
    return (wall){scaled(sub(p->spheres[other].center, p->spheres[own].center), 2),
                  power_of(p, other, zero) - power_of(p, own, zero)};
}

static carom_status clip_to_cell(prover *p, uint32_t own, size_t rivals)
{
    for (size_t i = rivals; i < p->rivals.count && p->polygon.count > 0; i++) {
        wall limit = wall_between(p, own, p->rivals.items[i]);
        limit.offset += p->allowance;
        TRY(clip_polygon(p, limit));
    }
    return CAROM_OK;
}

static carom_status claim(prover *p, uint32_t owner, vec3 point)
{
    TRY(LIST_PUSH(&p->owners, (keyed){owner, p->points.count}));
    return LIST_PUSH(&p->points, point);
}

static carom_status share_triangle(prover *p, const vec3 c[3], size_t rivals, int cuts_left)
{
    const size_t own_rivals = p->rivals.count;
    const vec3 middle = combined(vec3_splat(1.0 / 3), c);
    TRY(narrow(p, rivals, middle,
               largest(vec3_of(norm(sub(c[0], middle)), norm(sub(c[1], middle)),
                               norm(sub(c[2], middle))))));
    if (p->rivals.count - own_rivals > 4 * FEW_RIVALS && cuts_left > 0) {
        const int k = largest_axis(
            vec3_of(squared(sub(c[1], c[2])), squared(sub(c[2], c[0])), squared(sub(c[0], c[1]))));
        const vec3 cut = scaled(add(c[(k + 1) % 3], c[(k + 2) % 3]), 0.5);
        for (int i = 1; i < 3; i++)
            TRY(share_triangle(p, (vec3[]){c[k], cut, c[(k + i) % 3]}, own_rivals, cuts_left - 1));
    } else {
        for (size_t i = own_rivals; i < p->rivals.count; i++) {
            p->polygon.count = 0;
            for (int k = 0; k < 3; k++) TRY(LIST_PUSH(&p->polygon, c[k]));
            TRY(clip_to_cell(p, p->rivals.items[i], own_rivals));
            for (size_t k = 0; k < p->polygon.count; k++)
                TRY(claim(p, p->rivals.items[i], p->polygon.items[k]));
        }
    }
    p->rivals.count = own_rivals;
    return CAROM_OK;
}

static carom_status share_leaf(prover *p, tree_node node, size_t rivals)
{
    const mesh_leaf *leaf = &p->mesh->leaves[node_index(node)];
    for (unsigned lane = 0; lane < node_width(node); lane++) {
        vec3 corners[3];
        centred_corners(p->mesh, leaf->triangles[lane], corners);
        if (p->rivals.count - rivals > 1) {
            TRY(share_triangle(p, corners, rivals, 2 * MOST_TRIANGLE_CUTS));
            continue;
        }
        const uint32_t owner = p->rivals.items[rivals];
        for (int k = 0; k < 3; k++) {
            uint32_t *last = &p->vertex_owners[leaf->vertices[k][lane]];
            if (*last != owner + 1) TRY(claim(p, owner, corners[k]));
            *last = owner + 1;
        }
    }
    return CAROM_OK;
}

static carom_status share_node(prover *p, tree_node node, size_t rivals)
{
    if (node_is_leaf(node)) return share_leaf(p, node, rivals);
    const obb_tree *tree = &p->mesh->tree;
    const obb_branch *branch = &tree->branches[node_index(node)];
    const size_t own_rivals = p->rivals.count;
    for (unsigned lane = 0; lane < node_width(node); lane++) {
        TRY(narrow(p, rivals, scaled(float_block_get(&branch->centre, lane), tree->unit),
                   (norm(float_block_get(&branch->half, lane)) + FLOAT_SLACK) * tree->unit));
        TRY(share_node(p, branch->children[lane], own_rivals));
        p->rivals.count = own_rivals;
    }
    return CAROM_OK;
}

typedef struct cube {
    vec3 centre;
    double half;
    bool inside; /* All of it. */
} cube;

/* The corners of the face between two cells, within a cube. */
static carom_status share_face(prover *p, cube box, uint32_t a, uint32_t b, size_t rivals)
{
    const wall plane = wall_between(p, a, b);
    const double length = norm(plane.normal);
    if (length < TINY_LENGTH) return CAROM_OK;
    vec3 axes[3];
    frame_around(scaled(plane.normal, 1 / length), axes);
    const double height = (plane.offset - dot(plane.normal, box.centre)) / length;
    if (fabs(height) > 2 * box.half) return CAROM_OK;
    p->polygon.count = 0;
    for (int k = 0; k < 4; k++) {
        const vec3 corner = {(k < 2 ? 2 : -2) * box.half, (k % 3 ? 2 : -2) * box.half, height};
        TRY(LIST_PUSH(&p->polygon, add(box.centre, combined(corner, axes))));
    }
    TRY(clip_to_cell(p, a, rivals));
    for (int side = 0; side < 6 && p->polygon.count > 0; side++) {
        const vec3 normal = scaled(transform_identity().axes[side / 2], side % 2 ? 1 : -1);
        TRY(clip_polygon(p,
                         (wall){normal, dot(normal, box.centre) + box.half * (1 + POINT_ERROR)}));
    }
    for (const vec3 *point = p->polygon.items; point < p->polygon.items + p->polygon.count;
         point++) {
        if (!box.inside && !crm_mesh_contains(p->mesh, *point)) continue;
        TRY(claim(p, a, *point));
        TRY(claim(p, b, *point));
    }
    return CAROM_OK;
}

/* A corner of a cell takes four rivals. */
static carom_status share_cube(prover *p, cube box, size_t rivals, int cuts_left)
{
    const size_t own_rivals = p->rivals.count;
    const double radius = 1.75 * box.half;
    TRY(narrow(p, rivals, box.centre, radius));
    const size_t count = p->rivals.count - own_rivals;
    const double distance = count < 4    ? INFINITY
                            : box.inside ? -INFINITY
                                         : crm_shape_nearest(&p->mesh->shape, box.centre).distance;
    box.inside = distance < -radius;
    for (int k = 0; k < 8 && distance <= radius && count > 2 * FEW_RIVALS && cuts_left > 0; k++) {
        const vec3 way = {k & 1 ? 1 : -1, k & 2 ? 1 : -1, k & 4 ? 1 : -1};
        TRY(share_cube(p, (cube){along(box.centre, way, box.half / 2), box.half / 2, box.inside},
                       own_rivals, cuts_left - 1));
    }
    if (distance <= radius && (count <= 2 * FEW_RIVALS || cuts_left == 0))
        for (size_t i = own_rivals; i < p->rivals.count; i++)
            for (size_t j = own_rivals; j < i; j++)
                TRY(share_face(p, box, p->rivals.items[i], p->rivals.items[j], own_rivals));
    p->rivals.count = own_rivals;
    return CAROM_OK;
}

static carom_status gather_claims(prover *p, carom_balls *spheres, sphere_claims *claims)
{
    const double room =
        POINT_ERROR * p->mesh->shape.radius + p->mesh->crack_width + p->mesh->shape.blur;
    TRY(crm_sort_keyed(p->owners.items, p->owners.count));
    carom_free(claims->starts);
    claims->points.count = 0;
    TRY(ALLOCATE(claims->starts, spheres->count + 1));
    TRY(LIST_RESERVE(&claims->points, p->owners.count));
    spheres->count = 0;
    for (size_t i = 0; i < p->owners.count; i++) {
        const keyed entry = p->owners.items[i];
        if (i == 0 || entry.key != p->owners.items[i - 1].key) {
            claims->starts[spheres->count] = i;
            spheres->items[spheres->count++] = (carom_ball){spheres->items[entry.key].center, 0};
        }
        carom_ball *own = &spheres->items[spheres->count - 1];
        const vec3 point = p->points.items[entry.value];
        own->radius = scalar_max(own->radius, norm(sub(point, own->center)) + room);
        claims->points.items[claims->points.count++] = (carom_ball){point, room};
    }
    claims->starts[spheres->count] = claims->points.count;
    return CAROM_OK;
}

static carom_status prove(prover *p, carom_balls *spheres, sphere_claims *claims)
{
    const triangle_mesh *mesh = p->mesh;
    double extent = mesh->shape.radius;
    for (uint32_t i = 0; i < spheres->count; i++) {
        TRY(LIST_PUSH(&p->rivals, i));
        extent = scalar_max(extent, norm(spheres->items[i].center) + spheres->items[i].radius);
    }
    if (!p->rivals.items) return FAIL(CAROM_INVALID_INPUT, "a cover needs a sphere");
    p->allowance = SQUARE_ERROR * extent * extent;
    TRY(ALLOCATE_ZEROED(p->vertex_owners, mesh->info.vertices));
    TRY(share_node(p, node_in(&mesh->tree, root_slot(&mesh->tree)), 0));
    if (mesh->info.solid)
        TRY(share_cube(p, (cube){vec3_splat(0), 0.51 * shape_size(&mesh->shape), false}, 0,
                       MOST_CUBE_CUTS));
    return gather_claims(p, spheres, claims);
}

carom_status crm_prove_cover(const triangle_mesh *mesh, carom_balls *spheres, sphere_claims *claims)
{
    prover p = {.mesh = mesh, .spheres = spheres->items};
    const carom_status status = prove(&p, spheres, claims);
    void *const blocks[] = {p.rivals.items, p.polygon.items, p.clipped.items,
                            p.points.items, p.owners.items,  p.vertex_owners};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    return status;
}
