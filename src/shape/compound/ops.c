/* The operations of a compound. */
#include "shape/compound/compound.h"

/* A compound of very many members is drawn with fewer facets around each. */
enum { MANY_MEMBERS = 100, FEW_FACETS = 16 };

enum { SAVED_PART_BYTES = 60 };

void crm_compound_clear(carom_shape *shape)
{
    compound_shape *compound = (compound_shape *)shape;
    for (uint32_t i = 0; i < compound->part_count; i++)
        carom_shape_release((carom_shape *)compound->parts[i].shape);
    carom_free(compound->parts);
    carom_free(compound->members);
    crm_aabb_tree_free(&compound->tree);
    carom_free(compound->balls);
    carom_free(compound->creases.arcs.items);
    crm_aabb_tree_free(&compound->creases.tree);
    if (compound->boundary) crm_mesh_clear(compound->boundary);
    carom_free(compound->boundary);
}

size_t crm_compound_memory(const carom_shape *shape)
{
    const compound_shape *compound = as_compound(shape);
    return crm_block_bytes(compound) + crm_block_bytes(compound->parts) +
           crm_block_bytes(compound->members) + crm_aabb_tree_memory(&compound->tree) +
           crm_block_bytes(compound->balls) + crm_block_bytes(compound->creases.arcs.items) +
           crm_aabb_tree_memory(&compound->creases.tree) +
           (compound->boundary ? crm_mesh_memory(compound->boundary) : 0);
}

shape_point crm_compound_support(const carom_shape *shape, vec3 direction)
{
    const compound_shape *compound = as_compound(shape);
    shape_point best = {0};
    double farthest = -INFINITY;
    const double length = norm(direction);
    for (uint32_t i = 0; i < compound->member_count; i++) {
        const compound_member member = member_of(compound, i);
        if (dot(member.frame.origin, direction) + member.shape->radius * length < farthest)
            continue;
        const shape_point own =
            crm_shape_support(member.shape, projected(direction, member.frame.axes));
        const vec3 point = transform_point(&member.frame, own.point);
        if (dot(point, direction) <= farthest) continue;
        farthest = dot(point, direction);
        best = (shape_point){point, member.part, own.triangle};
    }
    return best;
}

vec3 crm_compound_farthest(const carom_shape *shape, vec3 from)
{
    const compound_shape *compound = as_compound(shape);
    vec3 best = from;
    for (uint32_t i = 0; i < compound->member_count; i++) {
        const compound_member member = member_of(compound, i);
        const vec3 seen = untransform_point(&member.frame, from);
        if (norm(seen) + member.shape->radius < norm(sub(best, from))) continue;
        const vec3 point =
            transform_point(&member.frame, member.shape->ops->farthest(member.shape, seen));
        best = farther(best, point, from);
    }
    return best;
}

void crm_add_placed(material *whole, const material *own, const transform *frame, double times)
{
    material placed = {.volume = times * own->volume,
                       .area = scalar_max(times, 0) * own->area,
                       .centre = transform_point(frame, own->centre)};
    for (int k = 0; k < 3; k++)
        add_outer(placed.spread, frame->axes[k], transform_direction(frame, own->spread[k]), times);
    join(whole, &placed);
}

carom_status crm_compound_measure(const carom_shape *shape, material *whole)
{
    const compound_shape *compound = as_compound(shape);
    *whole = compound->united;
    if (compound->balls) TRY(crm_union_material(compound->balls, compound->member_count, whole));
    const carom_shape *measured = NULL;
    material own = {0};
    for (const compound_member *member = compound->members;
         member < compound->members + compound->member_count; member++) {
        if (member->united && (compound->balls || compound->boundary)) continue;
        if (member->shape != measured) {
            own = (material){0};
            measured = member->shape;
            TRY(measured->ops->measure(measured, &own));
        }
        crm_add_placed(whole, &own, &member->frame, 1);
    }
    return CAROM_OK;
}

double crm_compound_depth(const carom_shape *shape)
{
    double least = INFINITY;
    for (uint32_t i = 0; i < as_compound(shape)->member_count; i++)
        least = scalar_min(least, crm_core_depth(member_of(as_compound(shape), i).shape));
    return least;
}

/* Members are never compounds, so their frames need no composing. */
carom_status crm_compound_tessellate(const carom_shape *shape, tessellation *out)
{
    const compound_shape *compound = as_compound(shape);
    if (compound->member_count > MANY_MEMBERS) out->around = FEW_FACETS;
    for (uint32_t i = 0; i < compound->member_count; i++) {
        const compound_member member = member_of(compound, i);
        out->frame = member.frame;
        TRY(member.shape->ops->tessellate(member.shape, out));
    }
    return CAROM_OK;
}

static size_t list_parts(const carom_shape *shape, const carom_part **parts)
{
    *parts = as_compound(shape)->parts;
    return as_compound(shape)->part_count;
}

static void save(const carom_shape *shape, record_writer *out)
{
    const compound_shape *compound = as_compound(shape);
    put_u32(out, compound->part_count);
    for (uint32_t i = 0; i < compound->part_count; i++) {
        put_u32(out, out->record_of(out, compound->parts[i].shape));
        put_doubles(out, &compound->parts[i].pose, 7);
    }
}

static carom_status load(record_reader *in, carom_shape **shape)
{
    uint32_t count = 0;
    TRY(take(in, &count, 1, sizeof count));
    TRY(expect(in, count, SAVED_PART_BYTES));
    carom_part *parts = in->arrays[0] = crm_allocate(count, sizeof *parts);
    if (!parts) return CAROM_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        TRY(in->take_part(in, &parts[i].shape));
        TRY(take(in, &parts[i].pose, 7, sizeof(double)));
    }
    return carom_compound_build(in->context, parts, count, shape);
}

const shape_ops crm_compound_ops = {
    COMPOUND_OPS,
    .type = CAROM_COMPOUND,
    .name = "compound",
    .keyword = "compound",
    .clear = crm_compound_clear,
    .memory = crm_compound_memory,
    .parts = list_parts,
    .save = save,
    .load = load,
};
