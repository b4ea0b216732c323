#include "check/assembly.h"

#include "base/options.h"
#include "carom/mesh.h"
#include "carom/saved.h"
#include "carom/writing.h"
#include "check/skin.h"
#include "shape/ops.h"

static unsigned mesh_traits(const triangle_mesh *mesh)
{
    const bool unasked = mesh->info.fill == CAROM_FILL_AUTO;
    if (!mesh->info.solid)
        return HAS_MESH | HAS_SURFACE | HAS_SHEET | (unasked ? HAS_OPEN_MESH : 0);
    bool has_sheet = false;
    for (uint32_t i = 0; mesh->layers && i < mesh->info.triangles && !has_sheet; i++)
        has_sheet = is_sheet_triangle(mesh, i) && !mesh->roles[i].spare;
    return HAS_MESH | (unasked && mesh->info.holes > 0 ? HAS_CAP : 0) | (has_sheet ? HAS_SHEET : 0);
}

unsigned crm_traits_of(const carom_shape *shape)
{
    const carom_part *parts = NULL;
    const size_t count = shape->ops->parts ? shape->ops->parts(shape, &parts) : 0;
    unsigned traits = 0;
    for (size_t i = 0; i < count; i++) traits |= crm_traits_of(parts[i].shape);
    if (shape->type == CAROM_MESH) return mesh_traits(as_mesh(shape));
    if (shape->kind != KIND_CONVEX && shape->kind != KIND_TUBE) return traits;
    carom_mass mass;
    return carom_shape_mass(shape, &mass) != CAROM_OK || mass.volume == 0 ? HAS_SURFACE | HAS_SHEET
                                                                          : 0;
}

carom_status carom_assembly_create(carom_assembly **assembly)
{
    REQUIRE(assembly);
    TRY(ALLOCATE_ZEROED(*assembly, 1));
    (*assembly)->duration = -1;
    return CAROM_OK;
}

void carom_assembly_destroy(carom_assembly *assembly)
{
    if (!assembly) return;
    for (size_t i = 0; i < assembly->facts.count; i++) {
        carom_shape_release(assembly->facts.items[i]->uncapped);
        carom_free(assembly->facts.items[i]->self_intersections.items);
    }
    for (size_t i = 0; i < assembly->held.count; i++)
        carom_shape_release((carom_shape *)assembly->held.items[i]);
    for (size_t i = 0; i < assembly->members.count; i++)
        carom_free(assembly->members.items[i].exclusions.items);
    carom_free(assembly->members.items);
    carom_free((void *)assembly->facts.items);
    carom_free((void *)assembly->held.items);
    carom_free((void *)assembly->warnings.items);
    crm_dictionary_free(&assembly->facts_by_shape);
    crm_dictionary_free(&assembly->facts_by_outline);
    crm_dictionary_free(&assembly->names);
    crm_arena_free(&assembly->memory);
    carom_free(assembly);
}

static carom_status compare_shapes(const carom_shape *a, const carom_shape *b, bool *equal)
{
    carom_bytes first = {0}, second = {0};
    carom_status status = carom_shape_encode(a, &first);
    if (status == CAROM_OK) status = carom_shape_encode(b, &second);
    *equal = status == CAROM_OK && first.count == second.count &&
             memcmp(first.items, second.items, first.count) == 0;
    carom_free(first.items);
    carom_free(second.items);
    return status;
}

/* Files often spell out one shape many times. */
static carom_status facts_of_equal(carom_assembly *assembly, const carom_shape *shape,
                                   size_t *index)
{
    const struct {
        aabb bounds;
        double radius, type;
    } outline = {shape->bounds, shape->radius, shape->type};
    const dictionary_entry *alike =
        crm_dictionary_find(&assembly->facts_by_outline, &outline, sizeof outline);
    bool equal = false;
    if (alike) TRY(compare_shapes(assembly->facts.items[alike->value]->shape, shape, &equal));
    *index = equal ? alike->value : assembly->facts.count;
    if (equal) return CAROM_OK;
    shape_facts *facts = NULL;
    TRY(ARENA_ALLOCATE(&assembly->memory, facts, 1));
    *facts = (shape_facts){shape, crm_traits_of(shape), .thickness = -1, .thinnest_wall = -1};
    TRY(LIST_PUSH(&assembly->facts, facts)); /* NOLINT(bugprone-sizeof-expression) */
    return crm_dictionary_set(&assembly->facts_by_outline, &outline, sizeof outline, *index);
}

static carom_status find_facts(carom_assembly *assembly, const carom_shape *shape,
                               shape_facts **facts)
{
    const uintptr_t key = (uintptr_t)shape;
    const dictionary_entry *known =
        crm_dictionary_find(&assembly->facts_by_shape, &key, sizeof key);
    size_t index = known ? known->value : 0;
    if (!known) {
        TRY(LIST_RESERVE(&assembly->held, 1)); /* NOLINT(bugprone-sizeof-expression) */
        assembly->held.items[assembly->held.count++] = carom_shape_retain(shape);
        TRY(facts_of_equal(assembly, shape, &index));
        TRY(crm_dictionary_set(&assembly->facts_by_shape, &key, sizeof key, index));
    }
    *facts = assembly->facts.items[index];
    return CAROM_OK;
}

/* Bytes that are not UTF-8 are spelled out at once, so that every report has the same name. */
static carom_status copy_name(carom_assembly *assembly, const char **name)
{
    char *valid = NULL;
    TRY(carom_escape_text(*name, CAROM_TEXT_PLAIN, &valid));
    const carom_status status = crm_arena_copy(&assembly->memory, valid, strlen(valid), name);
    carom_free(valid);
    return status;
}

carom_status crm_add_member(carom_assembly *assembly, const carom_shape *shape,
                            const carom_pose *pose, const carom_body_options *filter, member given)
{
    TRY(crm_describe_body(shape, pose, filter, &given.body));
    TRY(copy_name(assembly, &given.name));
    TRY(find_facts(assembly, shape, &given.facts));
    given.body.shape = given.facts->shape;
    given.body.options.size = sizeof given.body.options;
    given.body.options.user = assembly->members.count;
    given.traits |= given.facts->traits;
    /* The doubles of its position are rounded too. */
    if (pose) given.rounding += ROUNDINGS(1) * norm(pose->position);
    TRY(LIST_PUSH(&assembly->members, given));
    assembly->has_sides |= given.side;
    return CAROM_OK;
}

static carom_status number_namesake(arena *memory, dictionary *taken, const char **name)
{
    const char *plain = *name;
    size_t number = 0;
    look_up(taken, plain, &number);
    for (number++; number > 1; number++) {
        TRY(crm_arena_format(memory, name, "%s #%zu", plain, number));
        if (!look_up(taken, *name, NULL)) break;
    }
    TRY(enter(taken, *name, 1));
    return enter(taken, plain, number);
}

carom_status crm_number_namesakes(carom_assembly *assembly, size_t first, dictionary *taken)
{
    member *members = assembly->members.items;
    /* No number may give one body the name that a later one has of its own. */
    for (size_t i = first; i < assembly->members.count; i++)
        if (!look_up(taken, members[i].name, NULL)) TRY(enter(taken, members[i].name, 0));
    for (size_t i = first; i < assembly->members.count; i++)
        TRY(number_namesake(&assembly->memory, taken, &members[i].name));
    return CAROM_OK;
}

carom_status carom_assembly_add(carom_assembly *assembly, const carom_shape *shape,
                                const carom_pose *pose, const carom_member_options *options)
{
    REQUIRE(assembly);
    carom_member_options chosen;
    TRY(READ_OPTIONS(carom_member_options, options, &chosen));
    if (!(chosen.rounding >= 0 && chosen.rounding <= CAROM_MAX_LENGTH))
        return FAIL(CAROM_INVALID_INPUT, "the rounding is %g, but must be finite and at least 0",
                    chosen.rounding);
    if (chosen.side > 1)
        return FAIL(CAROM_INVALID_INPUT, "the side is %u, but must be 0 or 1",
                    (unsigned)chosen.side);
    const member given = {.name = chosen.name ? chosen.name : "body",
                          .side = chosen.side,
                          .rounding = chosen.rounding};
    const bool had_sides = assembly->has_sides;
    TRY(crm_add_member(assembly, shape, pose, chosen.filter, given));
    const carom_status status =
        crm_number_namesakes(assembly, assembly->members.count - 1, &assembly->names);
    if (status == CAROM_OK) return CAROM_OK;
    assembly->members.count--;
    assembly->has_sides = had_sides;
    return status;
}

carom_status crm_expect_member(const carom_assembly *assembly, size_t index)
{
    REQUIRE(assembly);
    if (index < assembly->members.count) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the assembly has %zu bodies, so none has the number %zu",
                assembly->members.count, index);
}

carom_status carom_assembly_script(carom_assembly *assembly, size_t index, const carom_script *plan)
{
    TRY(crm_expect_member(assembly, index));
    REQUIRE(plan);
    carom_script chosen;
    TRY(READ_OPTIONS(carom_script, plan, &chosen));
    member *own = &assembly->members.items[index];
    return crm_plan_itinerary(&assembly->memory, &own->body.at, &chosen, &own->way);
}

size_t carom_assembly_count(const carom_assembly *assembly)
{
    return assembly ? assembly->members.count : 0;
}

carom_status carom_assembly_member(const carom_assembly *assembly, size_t index, carom_member *body)
{
    REQUIRE(body);
    TRY(crm_expect_member(assembly, index));
    const member *own = &assembly->members.items[index];
    const scene_body *placed = &own->body;
    *body = (carom_member){.name = own->name,
                           .shape = placed->shape,
                           .pose = placed->pose,
                           .groups = placed->options.groups,
                           .mask = placed->options.mask,
                           .padding = placed->options.padding,
                           .rounding = own->rounding,
                           .open = (own->traits & HAS_OPEN_MESH) != 0,
                           .side = own->side};
    return CAROM_OK;
}

carom_warnings carom_assembly_warnings(const carom_assembly *assembly)
{
    return assembly ? (carom_warnings){assembly->warnings.items, assembly->warnings.count}
                    : (carom_warnings){0};
}
