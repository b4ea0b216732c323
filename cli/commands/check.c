/* carom check: what collides, what is too close, and how close the rest comes. */
#include "command.h"
#include "input/caps.h"
#include "input/inputs.h"
#include "input/verdict.h"
#include "picture/pictures.h"

#include <math.h>

static bool expect_something_to_check(const arguments *given, const world *all)
{
    if (all->body_count > 1 || given->self) return true;
    return FAIL("%s is a single body%s; give a second file, %sor use --self to check it against "
                "itself",
                given->inputs[0], given->parts ? ", even with --parts" : "",
                given->parts ? "" : "use --parts to check its parts against each other, ");
}

/* The first of the bodies that are chosen, and how many more there are. NULL if none is. */
static char *name_bodies(const world *all, bool (*chosen)(const piece *part))
{
    const char *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < all->body_count; i++)
        if (chosen(all->bodies[i].piece) && count++ == 0) first = all->bodies[i].name;
    if (count == 0) return NULL;
    return count == 1 ? copy_text(first) : format_text("%s and %zu more", first, count - 1);
}

static bool is_open(const piece *part)
{
    return part->traits & HAS_OPEN_MESH;
}

static bool is_compound_with_mesh(const piece *part)
{
    return part->nested_parts > 0 && part->traits & HAS_MESH;
}

static bool is_swept(const piece *part)
{
    return carom_shape_type_of(part->shape) == CAROM_SWEPT;
}

/* Says what a clear result does not cover. */
static void warn_of_blind_spots(const arguments *given, const world *all)
{
    char *open = all->body_count > 1 ? name_bodies(all, is_open) : NULL;
    if (open)
        print_warning("%s: the mesh is an open surface, so a body inside it is not a collision; "
                      "to fill it, give its shape \"solid\": true in a scene file",
                      open);
    free(open);
    char *unchecked = given->self ? name_bodies(all, is_compound_with_mesh) : NULL;
    if (unchecked) print_warning("%s: --self does not look at the meshes in a compound", unchecked);
    free(unchecked);
    char *swept = given->self ? name_bodies(all, is_swept) : NULL;
    if (swept) print_warning("%s: --self does not look for loops in a swept shape", swept);
    free(swept);
}

static void offer_as_closest(findings *found, const carom_body_separation *pair)
{
    if (pair->bodies.a == CAROM_NO_BODY) return;
    if (found->closest.bodies.a == CAROM_NO_BODY ||
        pair_figure(found->all, pair) < pair_figure(found->all, &found->closest))
        found->closest = *pair;
}

/* Leaves every pair that comes within the clearance, or collides, ignored in the scene. Those that
 * collide are all measured, even if they pass, since the worst of them need not be the one with the
 * least distance. */
static bool find_pairs(world *all, findings *found)
{
    carom_body_separations *pairs = &found->pairs;
    const double clearance = found->clearance;
    if (!succeeded(
            carom_scene_distances(all->context, all->scene, NULL, fmax(clearance, 0), pairs)))
        return false;
    size_t failed = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const carom_body_separation pair = pairs->items[i];
        if (!succeeded(carom_scene_ignore(all->scene, pair.bodies.a, pair.bodies.b, true)))
            return false;
        if (pair.separation.lower > clearance || pair_is_excused(all, &pair, clearance))
            offer_as_closest(found, &pair);
        else
            pairs->items[failed++] = pair;
    }
    pairs->count = failed;

    carom_body_separation beyond;
    if (!succeeded(carom_scene_closest(all->context, all->scene, NULL, INFINITY, &beyond)))
        return false;
    offer_as_closest(found, &beyond);
    return true;
}

static bool warn_of_caps(const findings *found)
{
    for (size_t i = 0; i < found->pairs.count; i++) {
        const carom_body_separation *pair = &found->pairs.items[i];
        if (!warn_if_capped(found->all, body_a(found->all, pair), body_b(found->all, pair),
                            found->clearance))
            return false;
    }
    return true;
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
    if (check_page(given->output, given->inputs[0]) &&
        read_inputs(&all, given->inputs, given->input_count) &&
        expect_something_to_check(given, &all) && find_pairs(&all, &found) &&
        warn_of_caps(&found) && (!given->self || find_self_intersections(&all, &found)) &&
        (!given->output ||
         draw_findings(&found, "Check", findings_are_clear(&found) ? "clear" : "not clear",
                       given->inputs[0], given->output))) {
        warn_of_blind_spots(given, &all);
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
    .summary = "Report what collides, how deeply, and how close the rest comes",
    .details = "Reports the pairs of bodies that collide or come within the clearance, and the\n"
               "closest of the other pairs. Touching counts, and so does lying inside a solid.\n"
               "Each INPUT is a mesh file or a scene, and together they form one scene.\n\n"
               "A negative clearance lets parts touch. It passes only overlap that is proved\n"
               "shallower, so a press fit or a duplicated part still fails.\n\n"
               "The exit status is 0 if all is clear, and 1 if a pair collides or is within the\n"
               "clearance, or if --self finds anything. -o FILE.html shows it all in a page.\n",
    .examples = "  carom check shaft.stl housing.obj\n"
                "  carom check workcell.json --clearance 0.05\n"
                "  carom check gearbox.glb --parts --clearance -0.001\n"
                "  carom check scan.ply --self\n",
    .takes = {[OPTION_CLEARANCE] = true,
              [OPTION_PARTS] = true,
              [OPTION_SELF] = true,
              [OPTION_OUTPUT] = true},
    .run = run_check,
};
