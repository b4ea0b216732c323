/* carom spheres: spheres that cover a mesh or a robot, or that lie inside it. */
#include "carom/compound.h"
#include "carom/saved.h"
#include "inputs.h"
#include "output/progress.h"
#include "output/shape_facts.h"
#include "output/sphere_model.h"
#include "picture/pictures.h"
#include "support/files.h"

#include <math.h>
#include <string.h>

enum { SPHERE_COLUMNS = 4, USUAL_SPHERE_COUNT = 64 };

static bool is_robot(const arguments *given)
{
    return has_ending(given->inputs[0], ".urdf") || has_ending(given->inputs[0], ".xacro");
}

static bool check_request(const arguments *given)
{
    if (given->inscribed && given->overshoot > 0)
        return FAIL("inscribed spheres never overshoot; use --count with --inscribed");
    if (given->link && given->parts)
        return FAIL("--parts names each link after its part, so it does not go with --link");
    if (is_robot(given) && (given->link || given->parts || given->solid))
        return FAIL("--link, --parts and --solid are for a mesh, and not for a robot");
    if (!given->output) return true;
    if (carom_is_mesh_name(given->output))
        return FAIL("%s: that ending is for a mesh; end the name in .json, .urdf, .yaml, .html "
                    "or " SAVED_ENDING,
                    given->output);
    return check_destination(given->output, given->inputs[0]);
}

static char *stem_of(const char *path)
{
    const char *name = base_name(path), *dot = strrchr(name, '.');
    return dot && dot > name ? format_text("%.*s", (int)(dot - name), name) : copy_text(name);
}

static void keep_spheres(sphere_link *link, const carom_ball *spheres, size_t count)
{
    link->spheres = memcpy(allocate(count, sizeof *spheres), spheres, count * sizeof *spheres);
}

static bool cover(const arguments *given, carom_context *context, sphere_link *link)
{
    const bool limited = given->count > 0 || given->overshoot > 0;
    const carom_sphere_fit_options options = {
        sizeof options, limited ? given->count : USUAL_SPHERE_COUNT, given->overshoot};
    const carom_ball *leaves = NULL;
    size_t count = 0;
    if (!succeeded(carom_fit_spheres(context, link->source, &options, &link->tree)) ||
        !succeeded(carom_sphere_tree_describe(link->tree, &link->figures)) ||
        !succeeded(carom_sphere_tree_level(link->tree, link->figures.levels - 1, &leaves, &count)))
        return false;
    keep_spheres(link, leaves, count);
    return true;
}

static bool inscribe(const arguments *given, carom_context *context, sphere_link *link)
{
    carom_balls found = {0};
    const size_t most = given->count > 0 ? given->count : USUAL_SPHERE_COUNT;
    const bool ok =
        succeeded(carom_fit_inscribed_spheres(context, link->source, most, &found)) &&
        (found.count > 0 || FAIL("it is too thin to hold a sphere")) &&
        succeeded(carom_sphere_tree_create(carom_view_f64(&found.items->center.x, SPHERE_COLUMNS),
                                           found.count, &link->tree)) &&
        succeeded(carom_sphere_tree_describe(link->tree, &link->figures));
    if (ok) {
        keep_spheres(link, found.items, found.count);
        link->figures.volume_ratio = volume_of(link->tree) / volume_of(link->source);
    }
    carom_free(found.items);
    return ok;
}

static bool fit_link(const arguments *given, carom_context *context, bool open, sphere_link *link)
{
    if (open && given->inscribed)
        return FAIL(
            "the mesh is an open surface, so it has no inside; use --solid to fill its holes");
    progress_begin("fitting spheres");
    const bool ok = (given->inscribed ? inscribe : cover)(given, context, link);
    progress_end();
    if (ok && open)
        print_warning("%s: the mesh is an open surface, so the spheres need not cover what it "
                      "encloses; use --solid to fill its holes",
                      link->name);
    return ok;
}

/* Gives a new reference to the union of the links' trees, or of their sources. */
static bool unite(const sphere_model *fitted, bool trees, carom_shape **whole)
{
    carom_part *parts = allocate(fitted->link_count, sizeof *parts);
    for (size_t i = 0; i < fitted->link_count; i++)
        parts[i] = (carom_part){trees ? fitted->links[i].tree : fitted->links[i].source,
                                fitted->links[i].pose};
    if (fitted->link_count == 1 && !fitted->robot) *whole = carom_shape_retain(parts->shape);
    const bool ok = *whole || succeeded(carom_compound_create(parts, fitted->link_count, whole));
    free(parts);
    return ok;
}

static carom_sphere_tree_info total_figures(const sphere_model *fitted)
{
    if (fitted->link_count == 1) return fitted->links->figures;
    carom_sphere_tree_info total = {0};
    double of_spheres = 0, of_sources = 0;
    for (const sphere_link *link = fitted->links; link < fitted->links + fitted->link_count;
         link++) {
        total.leaves += link->figures.leaves;
        if (link->figures.levels > total.levels) total.levels = link->figures.levels;
        total.overshoot = fmax(total.overshoot, link->figures.overshoot);
        of_spheres += volume_of(link->tree);
        of_sources += volume_of(link->source);
    }
    total.volume_ratio = of_sources > 0 ? of_spheres / of_sources : INFINITY;
    return total;
}

static bool fit_parts(const arguments *given, const carom_assembly *parts, sphere_model *fitted)
{
    const size_t count = carom_assembly_count(parts);
    fitted->links = allocate(count, sizeof *fitted->links);
    for (size_t i = 0; i < count; i++) {
        const carom_member part = member_of(parts, i);
        sphere_link *link = &fitted->links[fitted->link_count++];
        *link = (sphere_link){count == 1 ? fitted->name : part.name, carom_shape_retain(part.shape),
                              .pose.rotation.w = 1};
        if (fit_link(given, fitted->context, part.open, link)) continue;
        if (count > 1) set_failure("%s: %s", part.name, failure_cause());
        return FAIL("%s: %s", fitted->path, failure_cause());
    }
    return true;
}

static bool fit_robot(const arguments *given, const carom_robot *robot, sphere_model *fitted)
{
    const carom_robot_info info = info_of(robot);
    const carom_robot_description *own = fitted->robot = info.description;
    fitted->name = own->name;
    fitted->links = allocate(own->link_count, sizeof *fitted->links);
    carom_pose *poses = allocate(own->link_count, sizeof *poses);
    double *rest = rest_of(robot);
    bool ok = succeeded(carom_robot_link_poses(robot, carom_view_f64(rest, 0), 1, poses));
    for (const carom_link *at = own->links; ok && at < own->links + own->link_count; at++) {
        if (at->part_count == 0) continue;
        sphere_link *link = &fitted->links[fitted->link_count++];
        *link = (sphere_link){at->name, .pose = poses[at - own->links]};
        ok = (succeeded(carom_compound_create(at->parts, at->part_count, &link->source)) &&
              fit_link(given, fitted->context, false, link)) ||
             FAIL("%s: %s: %s", fitted->path, at->name, failure_cause());
    }
    free(rest);
    free(poses);
    return ok && (fitted->link_count > 0 || FAIL("%s: no link has a <collision>", fitted->path));
}

static bool sum_up(sphere_model *fitted)
{
    fitted->figures = total_figures(fitted);
    return unite(fitted, false, &fitted->source) && unite(fitted, true, &fitted->tree);
}

static void free_links(sphere_model *fitted)
{
    for (size_t i = 0; i < fitted->link_count; i++) {
        carom_shape_release(fitted->links[i].source);
        carom_shape_release(fitted->links[i].tree);
        free(fitted->links[i].spheres);
    }
    free(fitted->links);
    carom_shape_release(fitted->source);
    carom_shape_release(fitted->tree);
}

static bool save(const char *path, const sphere_model *fitted)
{
    static const struct {
        const char *ending;
        content_writer *write;
    } formats[] = {{".json", write_spheres_json},
                   {".urdf", write_spheres_urdf},
                   {".yaml", write_spheres_yaml},
                   {".yml", write_spheres_yaml}};
    if (has_ending(path, ".html")) return draw_spheres(fitted, path);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_ending(path, formats[i].ending))
            return write_destination(path, formats[i].write, fitted);
    return succeeded(carom_shape_save(fitted->tree, path));
}

static void print_report(const sphere_model *fitted, const char *output)
{
    table sheet = tabulate_figures(fitted);
    TABLE_ENTRY(&sheet, "Wrote", "%s",
                output ? output : "nothing; use -o FILE or --json to get the spheres");
    table_finish(&sheet);
    if (fitted->link_count == 1) return;
    putchar('\n');
    sheet = tabulate_links(fitted);
    table_finish(&sheet);
}

static exit_status run_spheres(const arguments *given, carom_context *context)
{
    const char *path = given->inputs[0];
    char *name = given->link ? copy_text(given->link) : stem_of(path);
    carom_assembly *parts = NULL;
    carom_robot *robot = NULL;
    sphere_model fitted = {
        .context = context, .path = path, .name = name, .inscribed = given->inscribed};
    const bool ok =
        check_request(given) &&
        (is_robot(given)
             ? read_robot(given, context, &robot) && fit_robot(given, robot, &fitted)
             : read_lone_mesh(given, context, &parts) && fit_parts(given, parts, &fitted)) &&
        sum_up(&fitted) && (!given->output || save(given->output, &fitted));
    if (ok && given->json)
        write_spheres_json(stdout, &fitted);
    else if (ok)
        print_report(&fitted, given->output);
    free_links(&fitted);
    carom_assembly_destroy(parts);
    carom_robot_destroy(robot);
    free(name);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command spheres_command = {
    .name = "spheres",
    .operands = "MESH",
    .summary = "Cover a mesh or a robot with spheres, as JSON, URDF or YAML",
    .details =
        "Finds spheres that provably cover a mesh or a saved shape, its inside too. It\n"
        "reports their overshoot, which is their farthest reach outside it, and their\n"
        "volume over its volume. With --parts, each part becomes a link of its own.\n"
        "In place of MESH, a .urdf file has each of its links covered, and keeps its joints.\n\n"
        "-o writes .json, .urdf, .yaml or .yml (for cuRobo), or .html (a picture). Any\n"
        "other ending but that of a mesh saves the sphere tree.\n",
    .examples = "  carom spheres forearm.stl --count 16 -o forearm.urdf\n"
                "  carom spheres hand.obj --overshoot 0.005 --link panda_hand -o hand.yaml\n"
                "  carom spheres panda.urdf --count 12 -o panda.yml\n"
                "  carom spheres statue.ply --inscribed -o statue.html\n",
    .takes = {[OPTION_PACKAGE] = true,
              [OPTION_SPHERE_COUNT] = true,
              [OPTION_OVERSHOOT] = true,
              [OPTION_INSCRIBED] = true,
              [OPTION_LINK] = true,
              [OPTION_SOLID] = true,
              [OPTION_PARTS] = true,
              [OPTION_OUTPUT] = true},
    .takes_one_file = true,
    .shows_progress = true,
    .run = run_spheres,
};
