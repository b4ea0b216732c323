#include "check/assembly.h"

#include "base/options.h"
#include "base/sort.h"
#include "carom/mesh.h"
#include "carom/writing.h"
#include "shape/ops.h"

static unsigned mesh_traits(const carom_mesh_info *info)
{
    const bool unasked = info->fill == CAROM_FILL_AUTO;
    if (info->solid) return HAS_MESH | (unasked && info->holes > 0 ? HAS_CAP : 0);
    return HAS_MESH | HAS_SURFACE | (unasked ? HAS_OPEN_MESH : 0);
}

unsigned crm_traits_of(const carom_shape *shape)
{
    const carom_part *parts = NULL;
    const size_t count = shape->ops->parts ? shape->ops->parts(shape, &parts) : 0;
    unsigned traits = 0;
    for (size_t i = 0; i < count; i++) traits |= crm_traits_of(parts[i].shape);
    carom_mesh_info mesh;
    if (shape->type == CAROM_MESH && carom_mesh_describe(shape, &mesh) == CAROM_OK)
        return mesh_traits(&mesh);
    if (shape->kind != KIND_CONVEX && shape->kind != KIND_TUBE) return traits;
    carom_mass mass;
    return carom_shape_mass(shape, &mass) != CAROM_OK || mass.volume == 0 ? HAS_SURFACE : 0;
}

carom_status carom_assembly_create(carom_assembly **assembly)
{
    REQUIRE(assembly);
    TRY(ALLOCATE_ZEROED(*assembly, 1));
    const carom_status status = carom_scene_create(&(*assembly)->scene);
    if (status == CAROM_OK) return CAROM_OK;
    carom_free(*assembly);
    *assembly = NULL;
    return status;
}

void carom_assembly_destroy(carom_assembly *assembly)
{
    if (!assembly) return;
    for (size_t i = 0; i < assembly->facts.count; i++) {
        shape_facts *own = assembly->facts.items[i];
        carom_shape_release((carom_shape *)own->shape);
        carom_shape_release(own->uncapped);
        carom_free(own->self_intersections.items);
    }
    carom_scene_destroy(assembly->scene);
    carom_free(assembly->members.items);
    carom_free((void *)assembly->facts.items);
    carom_free((void *)assembly->warnings.items);
    crm_dictionary_free(&assembly->facts_by_shape);
    crm_dictionary_free(&assembly->names);
    crm_arena_free(&assembly->memory);
    carom_free(assembly);
}

static carom_status find_facts(carom_assembly *assembly, const carom_shape *shape,
                               shape_facts **facts)
{
    const uintptr_t key = (uintptr_t)shape;
    const dictionary_entry *known =
        crm_dictionary_find(&assembly->facts_by_shape, &key, sizeof key);
    if (known) {
        *facts = assembly->facts.items[known->value];
        return CAROM_OK;
    }
    TRY(ARENA_ALLOCATE(&assembly->memory, *facts, 1));
    TRY(LIST_PUSH(&assembly->facts, *facts));
    **facts = (shape_facts){.shape = carom_shape_retain(shape), .traits = crm_traits_of(shape)};
    return crm_dictionary_set(&assembly->facts_by_shape, &key, sizeof key,
                              assembly->facts.count - 1);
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
    REQUIRE(shape);
    carom_body_options chosen;
    TRY(crm_read_filter(filter, &chosen));
    chosen.size = sizeof chosen;
    chosen.user = assembly->members.count;
    TRY(copy_name(assembly, &given.name));
    TRY(find_facts(assembly, shape, &given.facts));
    TRY(LIST_RESERVE(&assembly->members, 1));
    TRY(carom_scene_add(assembly->scene, shape, pose, &chosen, &given.handle));
    given.traits |= given.facts->traits;
    /* The doubles of its position are rounded too. */
    if (pose) given.rounding += ROUNDINGS(1) * norm(pose->position);
    return LIST_PUSH(&assembly->members, given);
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
    const member given = {.name = chosen.name ? chosen.name : "body", .rounding = chosen.rounding};
    TRY(crm_add_member(assembly, shape, pose, chosen.filter, given));
    const size_t last = assembly->members.count - 1;
    const carom_status status = crm_number_namesakes(assembly, last, &assembly->names);
    if (status == CAROM_OK) return CAROM_OK;
    (void)carom_scene_remove(assembly->scene, assembly->members.items[last].handle);
    assembly->members.count--;
    return status;
}

carom_status crm_expect_member(const carom_assembly *assembly, size_t index)
{
    REQUIRE(assembly);
    if (index < assembly->members.count) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the assembly has %zu bodies, so none has the number %zu",
                assembly->members.count, index);
}

carom_status carom_assembly_ignore(carom_assembly *assembly, size_t a, size_t b)
{
    TRY(crm_expect_member(assembly, a));
    TRY(crm_expect_member(assembly, b));
    const member *members = assembly->members.items;
    return carom_scene_ignore(assembly->scene, members[a].handle, members[b].handle, true);
}

carom_status carom_assembly_ignored(const carom_assembly *assembly, carom_index_pairs *pairs)
{
    REQUIRE(pairs);
    pairs->count = 0;
    REQUIRE(assembly);
    size_t count = 0;
    for (size_t a = 0; a < assembly->members.count; a++)
        count += body_of(assembly, a)->ignored_count;
    TRY(LIST_RESERVE(pairs, count / 2));
    for (uint32_t a = 0; a < assembly->members.count; a++) {
        const scene_body *own = body_of(assembly, a);
        for (size_t k = 0; k < own->ignored_count; k++) {
            const uint64_t b = assembly->scene->bodies.items[slot_of(own->ignored[k])].options.user;
            if (a < b) pairs->items[pairs->count++] = (carom_index_pair){a, (uint32_t)b};
        }
    }
    const carom_status status = crm_sort_pairs(pairs);
    if (status != CAROM_OK) pairs->count = 0;
    return status;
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
    const scene_body *placed = body_of(assembly, index);
    *body = (carom_member){.name = own->name,
                           .shape = placed->shape,
                           .pose = placed->pose,
                           .groups = placed->options.groups,
                           .mask = placed->options.mask,
                           .padding = placed->options.padding,
                           .rounding = own->rounding,
                           .open = (own->traits & HAS_OPEN_MESH) != 0};
    return CAROM_OK;
}

const carom_scene *carom_assembly_scene(const carom_assembly *assembly)
{
    return assembly ? assembly->scene : NULL;
}

carom_warnings carom_assembly_warnings(const carom_assembly *assembly)
{
    return assembly ? (carom_warnings){assembly->warnings.items, assembly->warnings.count}
                    : (carom_warnings){0};
}
