/* carom levelset: the signed distance of a mesh, on a grid. */
#include "carom/level_set.h"
#include "carom/saved.h"
#include "inputs.h"
#include "output/progress.h"
#include "output/shape_facts.h"
#include "picture/pictures.h"
#include "support/files.h"

typedef struct sampled_mesh {
    carom_context *context;
    const char *path;
    carom_shape *level_set;
} sampled_mesh;

static bool check_output(const arguments *given)
{
    const char *path = given->output;
    if (!path) return true;
    if (carom_is_mesh_name(path) || has_ending(path, ".json"))
        return FAIL("%s: that ending is for a %s; end the name in " SAVED_ENDING
                    " to save the level set, or in .html for a picture",
                    path, carom_is_mesh_name(path) ? "mesh" : "scene");
    return check_destination(path, given->inputs[0]);
}

static bool sample(const arguments *given, carom_member source, sampled_mesh *sampled)
{
    if (source.open && given->thickness == 0)
        return FAIL(
            "%s: the mesh is an open surface, with edges that no other triangle closes, so it "
            "has no inside; use --solid to fill its holes, or --thickness T to make a shell of it",
            sampled->path);
    const carom_level_set_options options = {.size = sizeof options,
                                             .resolution = given->resolution,
                                             .band = given->band,
                                             .thickness = given->thickness};
    progress_begin("sampling the distance");
    const bool ok = succeeded(
        carom_level_set_from_shape(sampled->context, source.shape, &options, &sampled->level_set));
    progress_end();
    return ok || FAIL("%s: %s", sampled->path, failure_cause());
}

static bool save(const char *path, const sampled_mesh *sampled)
{
    if (has_ending(path, ".html"))
        return draw_level_set(sampled->context, sampled->path, sampled->level_set, path);
    return succeeded(carom_shape_save(sampled->level_set, path));
}

static void write_report(const sampled_mesh *sampled)
{
    json_writer out = {.stream = stdout};
    begin_object(&out, NULL, LINE_EACH);
    write_string(&out, "file", sampled->path);
    write_shape_facts(&out, sampled->level_set);
    end_object(&out);
}

static void print_report(const sampled_mesh *sampled, const char *output)
{
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "File", "%s", sampled->path);
    add_shape_facts(&sheet, sampled->level_set);
    TABLE_ENTRY(&sheet, "Wrote", "%s", output ? output : "nothing; use -o FILE to save it");
    table_finish(&sheet);
}

static exit_status run_levelset(const arguments *given, carom_context *context)
{
    carom_assembly *lone = NULL;
    sampled_mesh sampled = {.context = context, .path = given->inputs[0]};
    const bool ok = check_output(given) && read_lone_mesh(given, context, &lone) &&
                    sample(given, member_of(lone, 0), &sampled) &&
                    (!given->output || save(given->output, &sampled));
    if (ok && given->json)
        write_report(&sampled);
    else if (ok)
        print_report(&sampled, given->output);
    carom_shape_release(sampled.level_set);
    carom_assembly_destroy(lone);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command levelset_command = {
    .name = "levelset",
    .operands = "MESH",
    .summary = "Sample a mesh's signed distance on a grid, and save it",
    .details = "Makes a level set of a mesh or a saved shape, and reports its cell and its error.\n"
               "An open surface has no inside, so it needs --solid or --thickness.\n\n"
               "-o FILE.html draws slices of it. Any other ending but that of a mesh or a scene\n"
               "saves it, for use as an input or in a scene.\n",
    .examples = "  carom levelset statue.obj -o statue.carom\n"
                "  carom levelset scan.ply --solid --resolution 512 --band 3 -o scan.carom\n"
                "  carom levelset sail.obj --thickness 0.01 -o sail.html\n",
    .takes = {[OPTION_RESOLUTION] = true,
              [OPTION_BAND] = true,
              [OPTION_THICKNESS] = true,
              [OPTION_SOLID] = true,
              [OPTION_OUTPUT] = true},
    .takes_one_file = true,
    .shows_progress = true,
    .run = run_levelset,
};
