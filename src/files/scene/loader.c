#include "files/scene/loader.h"

#include "base/options.h"
#include "math/rotation.h"

carom_status crm_begin_loading(carom_context *context, loader *all)
{
    *all = (loader){.store.context = context};
    TRY(carom_assembly_create(&all->assembly));
    all->store.lasting = &all->assembly->memory;
    return CAROM_OK;
}

/* A mistyped name in a mask would hide collisions, but may also be meant for another file. */
carom_status crm_finish_loading(loader *all, const char *path)
{
    carom_assembly *assembly = all->assembly;
    if (assembly->members.count == 0) return DAMAGED("%s: the scene has no bodies", path);
    for (size_t i = 0; i < all->groups.bits.entries.count; i++) {
        const dictionary_entry *group = &all->groups.bits.entries.items[i];
        if (!(all->groups.occupied >> group->value & 1))
            TRY(WARN(&assembly->memory, &assembly->warnings,
                     "a mask names the group \"%s\", but no body is in it", group->key));
    }
    return crm_number_namesakes(assembly, 0, &assembly->names);
}

void crm_free_loader(loader *all)
{
    carom_assembly_destroy(all->assembly);
    crm_free_store(&all->store);
    crm_dictionary_free(&all->groups.bits);
    carom_free(all->bodies.items);
}

static carom_status place_piece(loader *all, const piece *part, const char *name,
                                const carom_pose *pose, const carom_body_options *filter)
{
    member given = {.name = name ? name : part->name,
                    .side = all->side,
                    .traits = part->inherited,
                    .rounding = part->rounding,
                    .triangle_numbers = part->triangle_numbers,
                    .first_triangle = part->first_triangle};
    if (name && part->name)
        TRY(crm_arena_format(&all->store.memory, &given.name, "%s/%s", name, part->name));
    placement outer;
    TRY(crm_place(pose, "pose", &outer));
    const carom_pose within_file = {transform_point(&outer.frame, part->pose.position),
                                    quat_after(outer.rotation, part->pose.rotation)};
    TRY(LIST_RESERVE(&all->bodies, 1));
    all->bodies.items[all->bodies.count++].piece = part;
    return crm_add_member(all->assembly, part->shape, part->posed ? &within_file : pose, filter,
                          given);
}

carom_status crm_place_asset(loader *all, asset placed, const char *name, const carom_pose *pose,
                             const carom_body_options *filter)
{
    const size_t first = all->assembly->members.count;
    for (size_t i = 0; i < placed.count; i++)
        TRY(place_piece(all, &placed.pieces[i], name, pose, filter));
    if (placed.count == 1) return CAROM_OK;
    dictionary taken = {0};
    const carom_status status = crm_number_namesakes(all->assembly, first, &taken);
    crm_dictionary_free(&taken);
    return status;
}

carom_status crm_read_json_file(arena *memory, const char *path, field *root)
{
    block_list blocks = {0};
    span bytes;
    carom_status status = crm_read_bytes(&blocks, path, SIZE_MAX, &bytes);
    if (status == CAROM_OK) status = within(path, crm_json_read(memory, bytes, true, root));
    crm_free_blocks(&blocks);
    return status;
}

static carom_status read_scene_input(loader *all, const char *path)
{
    arena memory = {0};
    field root;
    carom_status status = crm_read_json_file(&memory, path, &root);
    if (status == CAROM_OK) status = within(path, crm_read_scene(all, path, &root));
    crm_arena_free(&memory);
    return status;
}

/* A mesh file goes by its own name, or by its path if another has that name too. Alone, it leaves
 * its parts their own names. */
static carom_status read_inputs(loader *all, const char *const *paths, size_t count,
                                const carom_load_options *chosen, dictionary *uses)
{
    for (size_t i = 0; i < count; i++) {
        REQUIRE(paths[i]);
        TRY(enter(uses, base_name(paths[i]), 1 + (size_t)look_up(uses, base_name(paths[i]), NULL)));
    }
    recipe how = plain_mesh(all->split);
    how.fill = chosen->fill;
    for (size_t i = 0; i < count; i++) {
        all->side = count - i <= chosen->against;
        if (has_ending(paths[i], ".json") && !crm_is_saved_shape(paths[i])) {
            TRY(read_scene_input(all, paths[i]));
            continue;
        }
        size_t namesakes = 0;
        asset made;
        look_up(uses, base_name(paths[i]), &namesakes);
        TRY(crm_load_asset(&all->store, paths[i], &how, &made));
        const char *name = count == 1 && made.count > 1 ? NULL
                           : namesakes > 1              ? paths[i]
                                                        : base_name(paths[i]);
        TRY(within(paths[i], crm_place_asset(all, made, name, NULL, NULL)));
    }
    return crm_finish_loading(all, paths[0]);
}

carom_status carom_load_scene(carom_context *context, const char *const *paths, size_t count,
                              const carom_load_options *options, carom_assembly **assembly)
{
    REQUIRE(assembly);
    *assembly = NULL;
    if (count == 0) return FAIL(CAROM_INVALID_INPUT, "there is no file to load");
    REQUIRE(paths);
    carom_load_options chosen;
    TRY(READ_OPTIONS(carom_load_options, options, &chosen));
    if (chosen.against >= count)
        return FAIL(CAROM_INVALID_INPUT, "all the files are on one side, with none against them");
    loader all;
    dictionary uses = {0};
    carom_status status = crm_begin_loading(context, &all);
    all.split = chosen.parts;
    all.store.whole_meshes = chosen.whole_meshes;
    if (status == CAROM_OK) status = read_inputs(&all, paths, count, &chosen, &uses);
    if (status == CAROM_OK) {
        *assembly = all.assembly;
        all.assembly = NULL;
    }
    crm_dictionary_free(&uses);
    crm_free_loader(&all);
    return status;
}
