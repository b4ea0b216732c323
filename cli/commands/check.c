/* carom check: what collides, what is too close, and how close the rest comes. */
#include "command.h"
#include "input/inputs.h"
#include "output/findings.h"

#include <math.h>

static bool expect_clearance(double clearance)
{
    return clearance >= 0 || FAIL("a negative --clearance needs the depth of an overlap, which "
                                  "this version does not measure");
}

static bool expect_something_to_check(const arguments *given, const world *all)
{
    if (all->body_count > 1 || given->self) return true;
    return FAIL("%s is a single body%s; give a second file, %sor use --self to check it against "
                "itself",
                given->inputs[0], given->parts ? ", even with --parts" : "",
                given->parts ? "" : "use --parts to check its parts against each other, ");
}

/* Leaves the pairs that it found ignored in the scene. */
static bool find_pairs(world *all, findings *found)
{
    if (!succeeded(
            carom_scene_distances(all->context, all->scene, NULL, found->clearance, &found->pairs)))
        return false;
    for (size_t i = 0; i < found->pairs.count; i++) {
        const carom_body_pair pair = found->pairs.items[i].bodies;
        if (!succeeded(carom_scene_ignore(all->scene, pair.a, pair.b, true))) return false;
    }
    return succeeded(carom_scene_closest(all->scene, NULL, INFINITY, &found->closest));
}

static bool find_self_intersections(world *all, findings *found)
{
    for (size_t i = 0; i < all->body_count; i++) {
        const body *owner = &all->bodies[i];
        if (carom_shape_type_of(owner->piece->shape) != CAROM_MESH) continue;
        const carom_index_pairs *triangles = piece_self_intersections(all->context, owner->piece);
        if (!triangles) return FAIL("%s: %s", owner->name, failure_cause());
        if (triangles->count > 0)
            APPEND(found->self, found->self_count, (self_intersection){owner, triangles});
    }
    return true;
}

static exit_status run_check(const arguments *given, carom_context *context)
{
    world all = {.context = context, .split = given->parts};
    findings found = {.all = &all, .clearance = given->clearance, .self_checked = given->self};
    exit_status status = STATUS_ERROR;
    if (expect_clearance(given->clearance) &&
        read_inputs(&all, given->inputs, given->input_count) &&
        expect_something_to_check(given, &all) && find_pairs(&all, &found) &&
        (!given->self || find_self_intersections(&all, &found))) {
        (given->json ? write_findings : print_findings)(&found);
        status = findings_are_clear(&found) ? STATUS_CLEAR : STATUS_COLLISION;
    }
    carom_free(found.pairs.items);
    free(found.self);
    world_free(&all);
    return status;
}

const command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "Report what collides, where, and how close the rest comes",
    .details = "Reports the pairs of bodies that collide or come within the clearance, and the\n"
               "closest of the other pairs. Touching counts, and so does lying inside a solid.\n"
               "Each INPUT is a mesh file or a scene, and together they form one scene.\n\n"
               "The exit status is 0 if all is clear, and 1 if a pair collides or is within the\n"
               "clearance, or if --self finds anything.\n",
    .examples = "  carom check shaft.stl housing.obj\n"
                "  carom check workcell.json --clearance 0.05\n"
                "  carom check gearbox.glb --parts\n"
                "  carom check scan.ply --self\n",
    .takes = {[OPTION_CLEARANCE] = true, [OPTION_PARTS] = true, [OPTION_SELF] = true},
    .run = run_check,
};
