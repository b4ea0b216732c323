#include "shape/compound/compound.h"

#include <stdio.h>

/* What one level of nesting adds to the rounding of a member's place, as a part of the radius. */
static const double NESTING_ERROR = 0x1p-47;

transform crm_part_frame(const carom_part *part, vec3 origin)
{
    placement at, unmoved;
    (void)crm_place(NULL, "", &unmoved);
    (void)crm_place(&part->pose, "", &at);
    at.frame.origin = crm_precise_offset(&unmoved, origin, &at, part->shape->centre);
    return at.frame;
}

static carom_status check_part(const carom_part *part, size_t index)
{
    char name[sizeof "part 18446744073709551615"];
    snprintf(name, sizeof name, "part %zu", index);
    if (!part->shape) return FAIL(CAROM_INVALID_INPUT, "%s: the shape is NULL", name);
    if (part->shape->kind == KIND_HALFSPACE)
        return FAIL(CAROM_INVALID_INPUT,
                    "%s: a compound cannot hold a half-space; make that a body of its own", name);
    if (part->shape->kind == KIND_COMPOUND &&
        as_compound(part->shape)->nesting == CAROM_MAX_NESTING)
        return FAIL(CAROM_INVALID_INPUT, "%s: compounds are nested more than %d deep", name,
                    CAROM_MAX_NESTING);
    placement at;
    return crm_place(&part->pose, name, &at);
}

static carom_status count_members(const carom_part *parts, size_t count, size_t *members)
{
    *members = 0;
    for (size_t i = 0; i < count; i++) {
        TRY(check_part(&parts[i], i));
        *members += members_in(parts[i].shape);
        if (*members > CAROM_MAX_PARTS)
            return FAIL(CAROM_INVALID_INPUT,
                        "the compound has more than %d parts, counting those of nested ones",
                        CAROM_MAX_PARTS);
    }
    return CAROM_OK;
}

static void add_members(compound_shape *compound, uint32_t part)
{
    const carom_shape *shape = compound->parts[part].shape;
    const transform frame = crm_part_frame(&compound->parts[part], compound->shape.centre);
    compound->shape.curved |= shape->curved;
    compound->shape.rounded |= shape->rounded;
    compound->shape.searched |= shape->searched;
    compound->shape.blur = scalar_max(compound->shape.blur, shape->blur);
    compound->shape.slack = scalar_max(compound->shape.slack, shape->slack);
    if (shape->kind != KIND_COMPOUND) {
        compound->members[compound->member_count++] = (compound_member){shape, frame, part, false};
        return;
    }
    const compound_shape *inner = as_compound(shape);
    if (inner->nesting >= compound->nesting) compound->nesting = inner->nesting + 1;
    for (uint32_t i = 0; i < inner->member_count; i++) {
        const compound_member own = member_of(inner, i);
        compound->members[compound->member_count++] =
            (compound_member){own.shape, transform_compose(&frame, &own.frame), part, false};
    }
}

static carom_status build_tree(carom_context *context, compound_shape *compound)
{
    carom_shape *shape = &compound->shape;
    aabb *boxes = NULL;
    TRY(ALLOCATE(boxes, compound->member_count));
    for (uint32_t i = 0; i < compound->member_count; i++) {
        const compound_member *member = &compound->members[i];
        boxes[i] = crm_shape_tight_box(member->shape, &member->frame);
        const double by_box = norm(highest(negated(boxes[i].lower), boxes[i].upper));
        const double by_sphere = norm(member->frame.origin) + member->shape->radius;
        shape->radius =
            scalar_max(shape->radius, scalar_min(by_box, by_sphere) * (1 + SHAPE_ERROR));
    }
    shape->slack += NESTING_ERROR * shape->radius + PRECISE_ERROR * norm(shape->centre);
    for (uint32_t i = 0; i < compound->member_count; i++)
        boxes[i] = aabb_grown(boxes[i], SHAPE_ERROR * shape->radius + shape->slack);
    const box_source source = crm_boxes_in(boxes, compound->member_count);
    carom_status status = crm_aabb_tree_build(context, &source, &compound->tree);
    if (status == CAROM_OK) status = crm_compound_unite(context, compound, boxes);
    carom_free(boxes);
    return status;
}

carom_status crm_compound_build(carom_context *context, compound_shape *compound,
                                const carom_part *parts, size_t count)
{
    size_t members = 0;
    TRY(count_members(parts, count, &members));
    TRY(ALLOCATE(compound->parts, count));
    TRY(ALLOCATE(compound->members, members));
    aabb bounds = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        compound->parts[compound->part_count++] =
            (carom_part){carom_shape_retain(parts[i].shape), parts[i].pose};
        const transform frame = crm_part_frame(&parts[i], vec3_splat(0));
        bounds = aabb_union(bounds, crm_shape_tight_box(parts[i].shape, &frame));
    }
    if (!vec3_in_range(bounds.lower) || !vec3_in_range(bounds.upper))
        return FAIL(CAROM_INVALID_INPUT, "the compound reaches beyond %g", CAROM_MAX_LENGTH);
    TRY(crm_shape_set_bounds(&compound->shape, bounds));
    compound->nesting = 1;
    for (uint32_t i = 0; i < count; i++) add_members(compound, i);
    return build_tree(context, compound);
}

carom_status carom_compound_create(const carom_part *parts, size_t count, carom_shape **compound)
{
    return carom_compound_build(NULL, parts, count, compound);
}

carom_status carom_compound_build(carom_context *context, const carom_part *parts, size_t count,
                                  carom_shape **compound)
{
    REQUIRE(compound);
    *compound = NULL;
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "the compound is empty: it needs a part");
    REQUIRE(parts);
    TRY(crm_shape_create(&crm_compound_ops, sizeof(compound_shape), compound));
    return crm_shape_finish(crm_compound_build(context, (compound_shape *)*compound, parts, count),
                            compound);
}

carom_status carom_compound_parts(const carom_shape *compound, const carom_part **parts,
                                  size_t *count)
{
    TRY(crm_expect_type(compound, CAROM_COMPOUND));
    REQUIRE(parts);
    REQUIRE(count);
    *parts = as_compound(compound)->parts;
    *count = as_compound(compound)->part_count;
    return CAROM_OK;
}
