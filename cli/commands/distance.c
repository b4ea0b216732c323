/* carom distance: the closest pair of bodies. */
#include "command.h"
#include "input/inputs.h"
#include "output/pairs.h"

#include <math.h>
#include <stdio.h>

static void add_side(table *sheet, const char *label, const body *owner, point_text point,
                     uint32_t triangle)
{
    table_cell(sheet, "%s", label);
    if (triangle == CAROM_NO_INDEX)
        table_cell(sheet, "%s at %s", owner->name, point.text);
    else
        table_cell(sheet, "%s at %s, on triangle %u", owner->name, point.text,
                   (unsigned)source_triangle(owner->piece, triangle));
}

static void print_pair(const world *all, const carom_body_gap *pair)
{
    const carom_separation *gap = &pair->separation;
    table sheet = {.alignment = "ll"};
    if (pair_is_measured(pair))
        TABLE_ENTRY(&sheet, "Distance", "%.9g%s", gap->distance,
                    pair_collides(pair) ? " (the bodies collide)" : "");
    else
        TABLE_ENTRY(&sheet, "Distance", "none (the bodies collide)");
    add_side(&sheet, "From", body_a(all, pair), describe_pair_point(all, pair, gap->point_a),
             gap->triangle_a);
    add_side(&sheet, "To", body_b(all, pair), describe_pair_point(all, pair, gap->point_b),
             gap->triangle_b);
    if (pair_is_measured(pair))
        TABLE_ENTRY(&sheet, "Direction", "%s", describe_point(gap->normal, 1).text);
    table_finish(&sheet);
}

static bool find_closest(const arguments *given, const world *all, carom_body_gap *closest)
{
    if (all->body_count == 1)
        return FAIL("%s is a single body; give a second file%s", given->inputs[0],
                    given->parts ? "" : ", or use --parts to measure between its parts");
    if (!succeeded(carom_scene_closest(all->scene, NULL, INFINITY, closest))) return false;
    return closest->bodies.a != CAROM_NO_BODY ||
           FAIL("there is nothing to measure: every pair of bodies is ignored or masked");
}

static exit_status run_distance(const arguments *given, carom_context *context)
{
    world all = {.context = context, .split = given->parts};
    carom_body_gap closest = {0};
    const bool ok =
        read_inputs(&all, given->inputs, given->input_count) && find_closest(given, &all, &closest);
    if (ok && given->json)
        write_pair(&(json_writer){0}, NULL, LINE_EACH, &all, &closest);
    else if (ok)
        print_pair(&all, &closest);
    world_free(&all);
    return ok ? STATUS_CLEAR : STATUS_ERROR;
}

const command distance_command = {
    .name = "distance",
    .operands = "INPUT...",
    .summary = "Find the closest pair of bodies, and their closest points",
    .details = "Finds the two bodies that are closest, their distance and their closest points.\n"
               "Each INPUT is a mesh file or a scene, and together they form one scene.\n"
               "The exit status is 0 even if the two collide.\n",
    .examples = "  carom distance shaft.stl housing.stl\n"
                "  carom distance workcell.json --json\n",
    .takes = {[OPTION_PARTS] = true},
    .run = run_distance,
};
