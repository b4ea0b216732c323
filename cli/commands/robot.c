/* carom robot: a report on a robot, a check of its path, or an SRDF. */
#include "output/progress.h"
#include "picture/pictures.h"
#include "support/files.h"

#include <math.h>
#include <string.h>

enum { SEGMENTS_AT_ONCE = 256 };

static bool check_request(const arguments *given)
{
    const char *output = given->output;
    if (!output) return true;
    if (!has_ending(output, ".html") && !has_ending(output, ".srdf"))
        return FAIL("%s: end the name in .html for a picture, or in .srdf", output);
    return check_destination(output, given->inputs[0]) &&
           (!given->srdf || check_destination(output, given->srdf));
}

static bool read_world(const arguments *given, carom_context *context, robot_run *run)
{
    const arguments files = {.inputs = given->worlds.items, .input_count = given->worlds.count};
    return files.input_count == 0 ||
           (read_inputs(&files, context, &run->obstacles) &&
            succeeded(carom_assembly_to_scene(run->obstacles, &run->world)));
}

static void warn_of_limits(const robot_run *run, const char *path)
{
    const size_t width = run->info.value_count;
    for (size_t i = 0; i < run->length * width; i++) {
        const carom_joint *joint = &run->info.description->joints[run->info.joints[i % width]];
        const double excess = fmax(joint->lower - run->path[i], run->path[i] - joint->upper);
        if (!(excess > 1e-3 * (joint->upper - joint->lower))) continue; /* Files round. */
        print_warning("%s: \"%s\" goes to %g, beyond its limits of %g and %g%s", path, joint->name,
                      run->path[i], joint->lower, joint->upper,
                      joint->type == CAROM_JOINT_REVOLUTE ? "; angles are in radians" : "");
        return;
    }
}

static bool read_path(const arguments *given, robot_run *run)
{
    run->info = info_of(run->robot);
    run->has_path = given->path;
    run->length = 1;
    if (!given->path) {
        run->path = rest_of(run->robot);
        return true;
    }
    double *rows = NULL;
    if (!succeeded(carom_load_configurations(given->path, run->robot, &rows, &run->length)))
        return false;
    const size_t count = run->length * run->info.value_count;
    run->path = memcpy(allocate(count, sizeof *rows), rows, count * sizeof *rows);
    carom_free(rows);
    warn_of_limits(run, given->path);
    return true;
}

static bool check_path(const arguments *given, carom_context *context, robot_run *run)
{
    const size_t width = run->info.value_count, segments = run->length > 1 ? run->length - 1 : 1;
    carom_robot_contact contacts[SEGMENTS_AT_ONCE];
    for (size_t first = 0; first < segments && run->clear; first += SEGMENTS_AT_ONCE) {
        const double *starts = run->path + first * width;
        const carom_robot_query query = {
            .size = sizeof query,
            .world = run->world,
            .configurations = carom_view_f64(starts, (int)width),
            .ends = carom_view_f64(run->length > 1 ? starts + width : starts, (int)width),
            .count = segments - first < SEGMENTS_AT_ONCE ? segments - first : SEGMENTS_AT_ONCE,
            .margin = given->clearance};
        if (!succeeded(carom_robot_first_contact(context, run->robot, &query, contacts)))
            return false;
        for (size_t i = 0; i < query.count && run->clear; i++) {
            run->clear = isinf(contacts[i].time);
            if (run->clear) continue;
            run->segment = first + i;
            run->fraction = contacts[i].time;
        }
    }
    return true;
}

static bool measure(carom_context *context, robot_run *run)
{
    double *values = allocate(run->info.value_count, sizeof *values);
    follow_path(run, run->segment, run->fraction, values);
    const carom_robot_query query = {sizeof query, 0, run->world, carom_view_f64(values, 0),
                                     .count = 1};
    const bool ok =
        succeeded(carom_robot_distance(context, run->robot, &query, INFINITY, &run->gap, NULL));
    free(values);
    return ok;
}

static bool save(const char *path, carom_context *context, robot_run *run)
{
    if (has_ending(path, ".html")) return draw_robot(run, path);
    progress_begin("sampling configurations");
    const carom_status status = carom_robot_needless_pairs(context, run->robot, &run->needless);
    progress_end();
    return succeeded(status) && write_destination(path, write_srdf, run);
}

static void warn_if_bare(const robot_run *run)
{
    const carom_robot_description *robot = run->info.description;
    for (size_t i = 0; i < robot->link_count; i++)
        if (robot->links[i].part_count > 0) return;
    print_warning("%s: no link has a <collision>, so nothing can collide", run->source);
}

static exit_status run_robot(const arguments *given, carom_context *context)
{
    robot_run run = {.source = given->inputs[0], .clear = true};
    const bool ok = check_request(given) && read_robot(given, context, &run.robot) &&
                    read_path(given, &run) && read_world(given, context, &run) &&
                    (!run.has_path || check_path(given, context, &run)) && measure(context, &run) &&
                    (!given->output || save(given->output, context, &run));
    if (ok) warn_if_bare(&run);
    if (ok && given->json)
        write_robot_json(stdout, &run);
    else if (ok)
        print_robot(&run);
    free(run.path);
    carom_free(run.needless.items);
    carom_scene_destroy(run.world);
    carom_assembly_destroy(run.obstacles);
    carom_robot_destroy(run.robot);
    return !ok ? STATUS_ERROR : run.clear ? STATUS_CLEAR : STATUS_COLLISION;
}

const command robot_command = {
    .name = "robot",
    .operands = "FILE.urdf",
    .summary = "Describe a robot, prove its path clear, or write its SRDF",
    .details = "Reports a robot's links and joints. With --path it follows a CSV file, whose\n"
               "header names the joints, in straight lines from row to row. It proves the whole\n"
               "path clear, or gives the first contact and the exit status 1.\n\n"
               "-o FILE.html replays the path. -o FILE.srdf writes the pairs of links that are\n"
               "adjacent, always in contact or never near each other.\n",
    .examples = "  carom robot panda.urdf\n"
                "  carom robot arm.urdf --package arm_description=src/arm -o arm.srdf\n"
                "  carom robot arm.urdf --srdf arm.srdf --world cell.json --path pick.csv\n",
    .takes = {[OPTION_SRDF] = true,
              [OPTION_PACKAGE] = true,
              [OPTION_WORLD] = true,
              [OPTION_PATH] = true,
              [OPTION_MARGIN] = true,
              [OPTION_OUTPUT] = true},
    .takes_one_file = true,
    .shows_progress = true,
    .run = run_robot,
};
