/* Covers a shape with a given number of spheres, or with as few as an overshoot allows. */
#include "fit/spheres.h"

#include "base/options.h"
#include "fit/field.h"
#include "shape/material.h"

enum {
    PROXY_RESOLUTION = 128,
    SAMPLES = 1500,
    SAMPLES_PER_SPHERE = 60,
    STEPS = 150,
    PROOFS = 3,
    /* Trials times spheres, for the trials that move one sphere to the worst place. */
    TRIAL_WORK = 320,
    MOST_TRIALS = 24,
};

typedef struct cover {
    carom_balls spheres;
    sphere_claims claims;
    double excess, overshoot;
} cover;

static void free_cover(cover *own)
{
    carom_free(own->spheres.items);
    carom_free(own->claims.points.items);
    carom_free(own->claims.starts);
    *own = (cover){0};
}

static carom_status copy_spheres(const carom_balls *from, carom_balls *to)
{
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) TRY(LIST_PUSH(to, from->items[i]));
    return CAROM_OK;
}

/* Peaks of the distance transform start up to half the spheres, each clear of the deeper ones. */
static carom_status seed(sphere_fit *fit, uint32_t count, carom_balls *inner)
{
    const triangle_mesh *mesh = fit->mesh;
    const size_t samples = SAMPLES + SAMPLES_PER_SPHERE * (size_t)count;
    size_t peaks = 0;
    if (mesh->info.solid) TRY(crm_sample_depths(&mesh->shape, samples / 2, inner, &peaks));
    for (size_t i = 0; i < inner->count; i++) {
        const inner_point point = inner->items[i];
        TRY(LIST_PUSH(&fit->samples, point.center));
        bool is_seed = i < peaks && 2 * fit->spheres.count < count;
        for (size_t k = 0; is_seed && k < fit->spheres.count; k++) {
            const carom_ball *other = &fit->spheres.items[k];
            is_seed = norm(sub(point.center, other->center)) > point.radius + other->radius;
        }
        if (is_seed) TRY(LIST_PUSH(&fit->spheres, point));
    }
    if (fit->spheres.count == 0) TRY(LIST_PUSH(&fit->spheres, (carom_ball){{0, 0, 0}, 0}));
    for (size_t i = 0; i < mesh->info.vertices; i += 2 * mesh->info.vertices / samples + 1)
        TRY(LIST_PUSH(&fit->samples, centred_vertex(mesh, (uint32_t)i)));
    return crm_sample_surface(mesh, samples, &fit->samples);
}

/* Descent cannot take a sphere from where it is spare to where it is needed. */
static carom_status try_moves(sphere_fit *fit, uint32_t count, carom_balls *kept)
{
    for (uint32_t trial = 0; count > 1 && trial < MOST_TRIALS && trial < TRIAL_WORK / count;
         trial++) {
        const double excess = fit->excess;
        TRY(copy_spheres(&fit->spheres, kept));
        TRY(crm_add_spheres(fit, count + 1));
        fit->spheres.items[trial * 7919 % count] = fit->spheres.items[--fit->spheres.count];
        TRY(crm_settle_spheres(fit, STEPS, 0.5));
        if (fit->excess < excess) continue;
        TRY(copy_spheres(kept, &fit->spheres));
        fit->excess = excess;
    }
    return CAROM_OK;
}

/* Finds the excess that a proof has shown, and adds the points that the samples had missed. */
static carom_status learn_from(sphere_fit *fit, const carom_balls *before, cover *proved)
{
    const sphere_claims *claims = &proved->claims;
    const size_t stride = claims->points.count / (4 * fit->samples.count) + 1;
    const carom_ball *old = before->items;
    proved->excess = 0;
    for (size_t i = 0; i < proved->spheres.count; i++) {
        const carom_ball own = proved->spheres.items[i];
        while (!vec3_equal(old->center, own.center)) old++;
        proved->excess = scalar_max(proved->excess, fit->excess + own.radius - old->radius);
        vec3 last = own.center;
        for (size_t k = claims->starts[i]; k < claims->starts[i + 1]; k++) {
            const vec3 point = claims->points.items[k].center;
            const double beyond = norm(sub(point, own.center)) - old->radius;
            if (beyond <= (k % stride ? 0 : -0.05 * fit->excess) ||
                norm(sub(point, last)) < 0.05 * fit->excess)
                continue;
            TRY(LIST_PUSH(&fit->samples, last = point));
        }
    }
    return CAROM_OK;
}

static carom_status refine(sphere_fit *fit, uint32_t count, bool thorough, cover *scratch,
                           cover *best)
{
    TRY(seed(fit, count, &scratch->spheres));
    TRY(crm_add_spheres(fit, count));
    TRY(crm_settle_spheres(fit, 2 * STEPS, 0.5));
    if (thorough) TRY(try_moves(fit, count, &scratch->spheres));
    best->excess = INFINITY;
    for (int proof = 0; proof < PROOFS; proof++) {
        if (proof > 0) TRY(crm_settle_spheres(fit, STEPS, 0.1 / proof));
        TRY(copy_spheres(&fit->spheres, &scratch->spheres));
        TRY(crm_prove_cover(fit->mesh, &scratch->spheres, &scratch->claims));
        TRY(learn_from(fit, &fit->spheres, scratch));
        if (scratch->excess >= best->excess) continue;
        const cover beaten = *best;
        *best = *scratch;
        *scratch = beaten;
    }
    return CAROM_OK;
}

typedef struct cover_job {
    carom_context *context;
    const carom_shape *shape;
    const triangle_mesh *mesh; /* The shape, or what stands in for it. */
} cover_job;

/* Leaves the spheres measured from the shape's centre. Free the cover even on failure. */
static carom_status cover_with(const cover_job *job, uint32_t count, bool thorough, cover *best)
{
    sphere_fit fit = {.context = job->context, .mesh = job->mesh};
    cover scratch = {0};
    const carom_status status = refine(&fit, count, thorough, &scratch, best);
    free_cover(&scratch);
    carom_free(fit.samples.items);
    carom_free(fit.spheres.items);
    TRY(status);
    const vec3 shift = sub(job->mesh->shape.centre, job->shape->centre);
    /* A centre is rounded where it lies. */
    const double rounding = ROUNDINGS(4) * norm(job->shape->centre);
    for (carom_ball *own = best->spheres.items; own < best->spheres.items + best->spheres.count;
         own++)
        *own = (carom_ball){add(own->center, shift), own->radius + rounding};
    TRY(crm_measure_overshoot(job->shape, &best->spheres, &best->overshoot));
    best->overshoot += rounding;
    return CAROM_OK;
}

/* The overshoot falls about as the root of the count, so that guides the search upwards. It then
 * halves the range to a twentieth. */
static carom_status cover_within(const cover_job *job, double allowed, uint32_t most, cover *best)
{
    uint32_t failed = 0, enough = 0;
    for (uint32_t count = 1; enough == 0 || enough - failed > 1 + failed / 20;) {
        cover trial = {0};
        const carom_status status = cover_with(job, count, count <= TRIAL_WORK / 8, &trial);
        const double ratio = trial.overshoot / allowed;
        *(ratio <= 1 ? &enough : &failed) = count;
        free_cover(ratio <= 1 ? best : &trial);
        if (ratio <= 1) *best = trial;
        TRY(status);
        /* Even a fall as fast as the count's rise would not be enough. */
        if (enough == 0 && (count == most || (count >= 64 && count * ratio > 2.0 * most)))
            return FAIL(CAROM_INVALID_INPUT,
                        "an overshoot of %g takes more than %u spheres; %u reach %g", allowed, most,
                        count, ratio * allowed);
        count = enough
                    ? (failed + enough) / 2
                    : (uint32_t)scalar_min(ceil(count * scalar_clamp(ratio * ratio, 1.2, 8)), most);
    }
    return CAROM_OK;
}

static carom_status make_tree(const cover_job *job, cover *found, sphere_levels *levels,
                              carom_shape **tree)
{
    carom_ball *leaves = found->spheres.items;
    const uint32_t count = (uint32_t)found->spheres.count;
    carom_mass mass;
    material united = {0};
    TRY(carom_shape_mass(job->shape, &mass));
    TRY(crm_union_material(leaves, count, &united));
    for (uint32_t i = 0; i < count; i++)
        leaves[i].center = add(leaves[i].center, job->shape->centre);
    levels->overshoot = found->overshoot;
    levels->volume_ratio = mass.volume > 0 ? united.volume / mass.volume : INFINITY;
    const leaf_claims claims = {found->claims.points.items, found->claims.starts,
                                job->mesh->shape.centre};
    TRY(crm_stack_spheres(leaves, count, claims, levels));
    return crm_sphere_tree_create(job->context, levels, tree);
}

static carom_status fit_tree(const cover_job *job, carom_sphere_fit_options options,
                             carom_shape **tree)
{
    const uint32_t most = options.count > 0 && options.count < CAROM_MAX_FIT_SPHERES
                              ? options.count
                              : CAROM_MAX_FIT_SPHERES;
    cover found = {0};
    sphere_levels levels = {0};
    carom_status status = options.overshoot > 0 ? cover_within(job, options.overshoot, most, &found)
                                                : cover_with(job, most, true, &found);
    if (status == CAROM_OK) status = make_tree(job, &found, &levels, tree);
    crm_sphere_levels_free(&levels);
    free_cover(&found);
    return status;
}

carom_status carom_fit_spheres(carom_context *context, const carom_shape *shape,
                               const carom_sphere_fit_options *options, carom_shape **tree)
{
    REQUIRE(tree);
    *tree = NULL;
    TRY(crm_expect_finite(shape));
    carom_sphere_fit_options chosen;
    TRY(READ_OPTIONS(carom_sphere_fit_options, options, &chosen));
    if (!(chosen.overshoot >= 0))
        return FAIL(CAROM_INVALID_INPUT, "the overshoot is %g, but must be positive",
                    chosen.overshoot);
    if (chosen.count == 0 && chosen.overshoot == 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "the count of spheres must be at least 1, unless an overshoot is given");
    if (shape->type == CAROM_SPHERE || shape_size(shape) == 0) {
        const carom_ball itself = {shape->centre, shape_size(shape) / 2};
        return carom_sphere_tree_create(carom_view_f64(&itself.center.x, 4), 1, tree);
    }
    carom_shape *mesh = NULL;
    TRY(crm_mesh_for(context, shape, PROXY_RESOLUTION, &mesh));
    const carom_status status = fit_tree(&(cover_job){context, shape, as_mesh(mesh)}, chosen, tree);
    carom_shape_release(mesh);
    return status;
}
