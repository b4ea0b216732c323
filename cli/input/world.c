#include "input/world.h"

#include "input/poses.h"
#include "input/saved_shapes.h"
#include "input/sphere_lists.h"

void world_free(world *all)
{
    carom_scene_destroy(all->scene);
    for (size_t i = 0; i < all->body_count; i++) free(all->bodies[i].name);
    free(all->bodies);
    for (size_t i = 0; i < all->asset_count; i++) asset_free(&all->assets[i]);
    free(all->assets);
    names_free(&all->file_assets);
    names_free(&all->groups.bits);
}

size_t world_adopt(world *all, piece whole)
{
    APPEND(all->assets, all->asset_count, asset_of(whole));
    return all->asset_count - 1;
}

bool world_build(world *all, const model *source, const recipe *how, size_t *asset_index)
{
    *asset_index = all->asset_count;
    APPEND(all->assets, all->asset_count, (asset){0});
    if (!asset_build(all->context, source, how, &all->assets[*asset_index])) return false;
    if (all->keeps_sources && how->form != AS_HULL)
        piece_keep_source(all->assets[*asset_index].pieces, source, how);
    return true;
}

static bool build_file(world *all, const char *path, const recipe *how, size_t *asset_index)
{
    const bool saved = is_saved_shape(path);
    if (saved || how->form == AS_SPHERE_LIST) {
        piece whole;
        if (!(saved ? load_saved_shape(all->context, path, how, &whole)
                    : load_sphere_list(path, &whole)))
            return false;
        *asset_index = world_adopt(all, whole);
        return true;
    }
    model source;
    const bool ok =
        model_read(all->context, path, &source) &&
        (world_build(all, &source, how, asset_index) || FAIL("%s: %s", path, failure_cause()));
    model_free(&source);
    return ok;
}

bool world_load(world *all, const char *path, const recipe *how, size_t *asset_index)
{
    char *key = format_text("%d %d %a %a %a %s", (int)how->form, (int)how->fill, how->scale.x,
                            how->scale.y, how->scale.z, path);
    const bool ok =
        names_find(&all->file_assets, key, asset_index) || build_file(all, path, how, asset_index);
    if (ok) names_set(&all->file_assets, key, *asset_index);
    free(key);
    return ok;
}

static char *name_piece(const char *name, const piece *part)
{
    if (name && part->name) return format_text("%s/%s", name, part->name);
    return copy_text(name ? name : part->name);
}

bool world_place(world *all, size_t asset_index, const char *name, const carom_pose *pose,
                 carom_body_options options)
{
    if (!all->scene && !succeeded(carom_scene_create(&all->scene))) return false;
    const asset placed = all->assets[asset_index];
    const size_t first = all->body_count;
    options.size = sizeof options;
    for (piece *part = placed.pieces; part < placed.pieces + placed.count; part++) {
        carom_body handle = CAROM_NO_BODY;
        options.user = all->body_count;
        if (!succeeded(carom_scene_add(all->scene, part->shape, pose, &options, &handle)))
            return false;
        APPEND(all->bodies, all->body_count,
               (body){name_piece(name, part), part, handle, part->rounding + pose_rounding(pose)});
    }
    if (placed.count > 1) world_number_namesakes(all, first);
    return true;
}

/* `uses` holds every name that is taken, with the highest number that it has been given so far. */
static void number_namesake(name_table *uses, body *named)
{
    size_t number = 0;
    names_find(uses, named->name, &number);
    if (++number == 1) {
        names_set(uses, named->name, number);
        return;
    }
    char *numbered = format_text("%s #%zu", named->name, number);
    while (names_find(uses, numbered, NULL)) {
        free(numbered);
        numbered = format_text("%s #%zu", named->name, ++number);
    }
    names_set(uses, named->name, number);
    free(named->name);
    named->name = numbered;
}

void world_number_namesakes(world *all, size_t first)
{
    name_table uses = {0};
    for (size_t i = first; i < all->body_count; i++) names_set(&uses, all->bodies[i].name, 0);
    for (size_t i = first; i < all->body_count; i++) number_namesake(&uses, &all->bodies[i]);
    names_free(&uses);
}
