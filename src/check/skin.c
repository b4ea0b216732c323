#include "check/skin.h"

#include "query/members.h"
#include "shape/compound/compound.h"

/* Many round members get fewer facets, since their union must be found. */
enum { FACETS = 48, BANDS = 6, FEW_FACETS = 16, MANY_MEMBERS = 8 };

/* Uniting more balls of a point cloud takes seconds. They get no skin, as bare points have none. */
enum { MOST_CLOUD_BALLS = 32 };

/* NOLINTNEXTLINE(readability-non-const-parameter): a member_visitor. */
static carom_status mark_members(void *data, const member_pair *members, double *reach)
{
    (void)reach;
    bool **near = data;
    near[0][members->a.member == CAROM_NO_INDEX ? 0 : members->a.member] = true;
    near[1][members->b.member == CAROM_NO_INDEX ? 0 : members->b.member] = true;
    return CAROM_OK;
}

static compound_member member_at(const carom_shape *shape, uint32_t index)
{
    return shape->kind == KIND_COMPOUND ? member_of(as_compound(shape), index)
                                        : (compound_member){.shape = shape, transform_identity()};
}

static carom_status draw_member(compound_member own, tessellation *out)
{
    const uint32_t first = (uint32_t)out->vertices.count;
    out->frame = own.frame;
    TRY(own.shape->ops->tessellate(own.shape, out));
    if (own.shape->kind != KIND_MESH) return CAROM_OK;
    const triangle_mesh *mesh = as_mesh(own.shape);
    for (uint32_t i = mesh->info.triangles; i < triangles_with_caps(mesh); i++) {
        const uint32_t *c = mesh->triangles[i].corners;
        TRY(crm_draw_triangle(out, first + c[0], first + c[1], first + c[2]));
    }
    return CAROM_OK;
}

/* A block of a half-space that reaches well past a shape whose centre is at `middle`. */
static carom_status draw_ground(const carom_shape *other, vec3 middle, tessellation *out)
{
    const double side = 4 * (other->radius + fabs(middle.z));
    out->around = 4;
    out->frame.origin = vec3_of(middle.x, middle.y, -side);
    return crm_draw_frustum(out, side, side, side);
}

static carom_status build(const tessellation *drawn, carom_fill fill, skin *own)
{
    if (drawn->corners.count == 0) return CAROM_OK;
    const mesh_arrays arrays = {carom_view_f64(&drawn->vertices.items->x, 3),
                                carom_view_u32(drawn->corners.items, 3), drawn->vertices.count,
                                drawn->corners.count / 3, .scale = vec3_splat(1)};
    TRY(crm_shape_create(&crm_mesh_ops, sizeof(triangle_mesh), &own->made));
    TRY(crm_mesh_build(NULL, (triangle_mesh *)own->made, &arrays, fill));
    own->mesh = as_mesh(own->made)->info.area > 0 ? as_mesh(own->made) : NULL;
    own->frame.origin = transform_point(&own->frame, own->made->centre);
    return CAROM_OK;
}

/* The skin of `pair->a`, whose `frame` places that shape so far. */
static carom_status make_skin(const shape_pair *pair, const bool *near, tessellation *drawn,
                              skin *own)
{
    uint32_t count = 0, last = 0;
    bool solid = false, swept = false;
    for (uint32_t i = 0; i < members_in(pair->a); i++) {
        if (!near[i]) continue;
        count++;
        last = i;
        solid |= crm_core_depth(member_at(pair->a, i).shape) > 0;
        swept |= member_at(pair->a, i).shape->type == CAROM_SWEPT;
    }
    if (pair->a->type == CAROM_POINT_CLOUD && count > MOST_CLOUD_BALLS) return CAROM_OK;
    const compound_member only = member_at(pair->a, last);
    if (count == 1 && only.shape->kind == KIND_MESH) {
        own->mesh = as_mesh(only.shape);
        own->frame = transform_compose(&own->frame, &only.frame);
        return CAROM_OK;
    }
    if (pair->a->kind == KIND_HALFSPACE) {
        TRY(draw_ground(pair->b, pair->b_to_a.origin, drawn));
        return build(drawn, CAROM_FILL_AUTO, own);
    }
    if (count > MANY_MEMBERS) drawn->around = FEW_FACETS;
    for (uint32_t i = 0; i < members_in(pair->a); i++)
        if (near[i]) TRY(draw_member(member_at(pair->a, i), drawn));
    /* A swept shape is drawn as open tubes between balls, and a short one would count as a sheet.
     */
    const carom_fill fill = swept ? CAROM_FILL_SOLID : CAROM_FILL_AUTO;
    return build(drawn, solid ? fill : CAROM_FILL_SURFACE, own);
}

carom_status crm_make_skins(const shape_pair *pair, double reach, skin skins[2])
{
    bool *near[2] = {NULL, NULL};
    TRY(ALLOCATE_ZEROED(near[0], (size_t)members_in(pair->a) + members_in(pair->b)));
    near[1] = near[0] + members_in(pair->a);
    carom_status status = crm_visit_members(pair, &reach, mark_members, (void *)near);
    for (int side = 0; side < 2 && status == CAROM_OK; side++) {
        const shape_pair seen = side ? pair_exchanged(pair) : *pair;
        tessellation drawn = {.frame = transform_identity(), .around = FACETS, .along = BANDS};
        skins[side].frame = side ? pair->b_to_a : transform_identity();
        status = make_skin(&seen, near[side], &drawn, &skins[side]);
        carom_free(drawn.vertices.items);
        carom_free(drawn.corners.items);
    }
    carom_free(near[0]);
    return status;
}
