/* carom distance: the closest pair of bodies. */
#include "command.h"
#include "input/caps.h"
#include "input/inputs.h"
#include "input/verdict.h"
#include "output/pairs.h"
#include "picture/pictures.h"

#include <math.h>
#include <stdio.h>

typedef struct side {
    const body *owner;
    carom_vec3 point;
    uint32_t part, triangle;
    double parameter; /* Along a swept shape; otherwise negative. */
} side;

static void add_side(table *sheet, const char *label, const world *all,
                     const carom_body_separation *pair, side shown)
{
    char part[sizeof ", on part 4294967295"] = "", triangle[sizeof ", on triangle 4294967295"] = "";
    if (shown.part != CAROM_NO_INDEX)
        snprintf(part, sizeof part, ", on part %u", (unsigned)shown.part);
    if (shown.triangle != CAROM_NO_INDEX)
        snprintf(triangle, sizeof triangle, ", %striangle %u", *part ? "" : "on ",
                 (unsigned)source_triangle(shown.owner->piece, shown.triangle));
    char parameter[32] = "";
    if (shown.parameter >= 0)
        snprintf(parameter, sizeof parameter, ", parameter %g", shown.parameter);
    table_cell(sheet, "%s", label);
    if (isinf(pair->separation.distance))
        table_cell(sheet, "%s", shown.owner->name);
    else
        table_cell(sheet, "%s at %s%s%s%s", shown.owner->name,
                   describe_pair_point(all, pair, shown.point).text, part, triangle, parameter);
}

static void print_pair(const world *all, const carom_body_separation *pair)
{
    const carom_separation *gap = &pair->separation;
    const bool touches = pair_touches(all, pair), in_doubt = pair_is_in_doubt(all, pair);
    const bool overlaps = pair_collides(pair) && !touches && !in_doubt;
    const remark said = remark_on_pair(all, pair);
    table sheet = {.alignment = "ll"};
    TABLE_ENTRY(&sheet, "Distance", "%.9g%s", gap->distance,
                touches    ? " (the bodies touch, within rounding)"
                : in_doubt ? " (the bodies may collide)"
                : overlaps ? " (the bodies overlap)"
                           : "");
    add_side(&sheet, "From", all, pair,
             (side){body_a(all, pair), gap->point_a, gap->part_a, gap->triangle_a, gap->u});
    add_side(&sheet, "To", all, pair,
             (side){body_b(all, pair), gap->point_b, gap->part_b, gap->triangle_b, gap->v});
    TABLE_ENTRY(&sheet, "Direction", "%s", describe_point(gap->normal, 1).text);
    if (overlaps && isfinite(gap->distance))
        TABLE_ENTRY(&sheet, "Deepest", "%s", describe_pair_point(all, pair, gap->deepest).text);
    if (*said.text) TABLE_ENTRY(&sheet, "Note", "%s", said.text);
    table_finish(&sheet);
}

static bool find_closest(const arguments *given, const world *all, carom_body_separation *closest)
{
    if (all->body_count == 1)
        return FAIL("%s is a single body; give a second file%s", given->inputs[0],
                    given->parts ? "" : ", or use --parts to measure between its parts");
    if (!succeeded(carom_scene_closest(all->context, all->scene, NULL, INFINITY, closest)))
        return false;
    return closest->bodies.a != CAROM_NO_BODY ||
           FAIL("there is nothing to measure: every pair of bodies is ignored or masked");
}

static exit_status run_distance(const arguments *given, carom_context *context)
{
    world all = {.context = context, .split = given->parts};
    carom_body_separation closest = {0};
    const bool ok =
        check_page(given->output, given->inputs[0]) &&
        read_inputs(&all, given->inputs, given->input_count) &&
        find_closest(given, &all, &closest) &&
        warn_if_capped(&all, body_a(&all, &closest), body_b(&all, &closest),
                       closest.separation.upper) &&
        (!given->output || draw_findings(&(findings){.all = &all, .closest = closest}, "Distance",
                                         NULL, given->inputs[0], given->output));
    if (ok && given->json)
        write_pair(&(json_writer){.stream = stdout}, NULL, LINE_EACH, &all, &closest);
    else if (ok)
        print_pair(&all, &closest);
    world_free(&all);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command distance_command = {
    .name = "distance",
    .operands = "INPUT...",
    .summary = "Find the closest pair of bodies, or the deepest overlap",
    .details = "Finds the two bodies that are closest, their distance and their closest points.\n"
               "In overlap the distance is negative: minus the length of a move that frees them.\n"
               "Each INPUT is a mesh file or a scene, and together they form one scene.\n"
               "The exit status is 0 even if the two collide. -o FILE.html shows them in a page.\n",
    .examples = "  carom distance shaft.stl housing.stl\n"
                "  carom distance workcell.json --json\n",
    .takes = {[OPTION_PARTS] = true, [OPTION_OUTPUT] = true},
    .run = run_distance,
};
