/* Sorts the bodies that move into neighbourhoods, which cannot reach each other within a step.
 *
 * No impact adds energy, so no body gets faster than if it had all that of its neighbourhood. That
 * bounds how far any of them can go. Two neighbourhoods whose reaches meet become one. */
#include "base/disjoint_sets.h"
#include "bounds/broad_phase/box_pairs.h"
#include "sim/simulation.h"

/* A scripted body does add energy. This allows for it, in its speeds; see crm_outruns(). */
static const double SCRIPTED_KICK = 3;

/* A part of a body's radius, for easing and for the gaps that count as touching. */
static const double LEEWAY = 0.1;

enum {
    /* The impulse response is precise for this many substeps of a step, or for as many as have this
     * many bodies and pairs in all. */
    PRECISE_SUBSTEPS = 32,
    PRECISE_WORK = 1024,
    EVENTS_PER_BODY = 64,
};

/* What is known of a set of bodies, and kept at its root. */
typedef struct crowd {
    aabb box;
    double energy, lightest, scripted; /* The last is a speed. */
    uint32_t slot, work;
    bool awake;
} crowd;

typedef struct sorting {
    carom_simulation *sim;
    double span;
    disjoint_sets sets; /* Of crowds. Until the end, a body's `neighbourhood` is its own crowd. */
    LIST(crowd) crowds;
    uint32_t *roots;
    aabb *reaches;
    carom_index_pairs found;
} sorting;

static crowd crowd_of(const sorting *s, uint32_t slot)
{
    const sim_body *body = &s->sim->bodies.items[slot];
    const vec3 centre = body->now.position;
    const double radius = norm(sub(body->shape->centre, body->centre)) +
                          (1 + LEEWAY) * body->radius + s->sim->options.proximity;
    const double speed = norm(body->now.velocity) + 2 * s->span * norm(body->acceleration);
    crowd made = {aabb_grown((aabb){centre, centre}, radius), .lightest = INFINITY, .slot = slot,
                  .work = body->inverse_mass > 0, .awake = is_active(body)};
    if (body->mass == 0) {
        made.scripted = speed + (squared(body->now.spin) > 0 ? norm(body->now.spin) * radius : 0);
        return made;
    }
    const vec3 spin = along(
        body->now.spin,
        applied(&body->inverse_inertia, add(body->user.torque, body->carried.torque)), s->span);
    made.lightest = body->mass;
    made.energy = (body->mass * speed * speed + body->own.moments.z * squared(spin)) / 2;
    return made;
}

static double top_speed(const crowd *own)
{
    return sqrt(2 * own->energy / own->lightest) + SCRIPTED_KICK * own->scripted;
}

/* Returns whether they were apart. */
static bool unite(const sorting *s, uint32_t a, uint32_t b)
{
    a = sets_find(s->sets, a).root;
    b = sets_find(s->sets, b).root;
    if (a == b) return false;
    (void)sets_join(s->sets, a, b, false);
    crowd *whole = &s->crowds.items[a < b ? a : b];
    const crowd *part = &s->crowds.items[a < b ? b : a];
    whole->box = aabb_union(whole->box, part->box);
    whole->energy += part->energy;
    whole->lightest = scalar_min(whole->lightest, part->lightest);
    whole->scripted = scalar_max(whole->scripted, part->scripted);
    whole->work += part->work;
    whole->awake |= part->awake;
    return true;
}

/* The pairs of the last step save the search most of its work. */
static void unite_pairs(const sorting *s)
{
    const carom_simulation *sim = s->sim;
    for (size_t i = 0; i < sim->pairs.count; i++) {
        const body_pair *pair = &sim->pairs.items[i];
        const uint32_t a = sim->bodies.items[pair->a].neighbourhood,
                       b = sim->bodies.items[pair->b].neighbourhood;
        if (a != STILL && b != STILL && !pair->watched) (void)unite(s, a, b);
        crowd *own = &s->crowds.items[sets_find(s->sets, a != STILL ? a : b).root];
        own->work += pair->active;
        if (sim->options.response == CAROM_RESPONSE_PENALTY)
            own->energy += scalar_max(pair->stored, 0);
    }
}

/* Sleepers that are far from all that is awake need no search. */
static uint32_t list_reaches(const sorting *s)
{
    uint32_t count = 0;
    aabb stirred = aabb_empty();
    for (int awake = 1; awake >= 0; awake--)
        for (uint32_t i = STILL + 1; i < s->crowds.count; i++) {
            const crowd *own = &s->crowds.items[i];
            if (own->awake != awake || sets_find(s->sets, i).root != i) continue;
            const aabb reach = aabb_grown(own->box, s->span * top_speed(own));
            if (awake) stirred = aabb_union(stirred, reach);
            if (!aabb_overlap(stirred, reach)) continue;
            s->roots[count] = i;
            s->reaches[count++] = reach;
        }
    return count;
}

static carom_status unite_within_reach(sorting *s, carom_context *context)
{
    TRY(ALLOCATE(s->roots, s->crowds.count));
    TRY(ALLOCATE(s->reaches, s->crowds.count));
    for (bool any = true; any;) {
        const box_source source = crm_boxes_in(s->reaches, list_reaches(s));
        s->found.count = 0;
        if (source.count > 1) TRY(crm_box_pairs(context, &source, &s->found));
        any = false;
        for (const carom_index_pair *own = s->found.items; own < s->found.items + s->found.count;
             own++) {
            const uint32_t a = s->roots[own->a], b = s->roots[own->b];
            if (s->crowds.items[a].awake || s->crowds.items[b].awake) any |= unite(s, a, b);
        }
    }
    return CAROM_OK;
}

static neighbourhood start_of(const carom_simulation *sim, size_t work, double speed)
{
    const size_t affordable = PRECISE_WORK / (work + 1);
    neighbourhood made = {.time = sim->time, .top_speed = speed};
    if (sim->options.response == CAROM_RESPONSE_EVENT)
        made.precise_substeps = EVENTS_PER_BODY * (work + 4);
    if (sim->options.response == CAROM_RESPONSE_IMPULSE)
        made.precise_substeps = affordable < PRECISE_SUBSTEPS ? affordable : PRECISE_SUBSTEPS;
    return made;
}

static carom_status sort_bodies(sorting *s, carom_context *context)
{
    carom_simulation *sim = s->sim;
    TRY(LIST_PUSH(&s->crowds, (crowd){0}));
    TRY(LIST_RESERVE(&s->crowds, sim->bodies.count));
    for (uint32_t slot = 0; slot < sim->bodies.count; slot++) {
        sim_body *body = &sim->bodies.items[slot];
        const bool moves = body->shape && (body->mass > 0 || is_active(body));
        body->neighbourhood = moves ? (uint32_t)s->crowds.count : STILL;
        if (moves) s->crowds.items[s->crowds.count++] = crowd_of(s, slot);
    }
    TRY(sets_create(&s->sets, (uint32_t)s->crowds.count));
    unite_pairs(s);
    TRY(unite_within_reach(s, context));

    sim->neighbourhoods.count = 0;
    TRY(LIST_RESERVE(&sim->neighbourhoods, s->crowds.count + 1));
    sim->neighbourhoods.items[sim->neighbourhoods.count++] = (neighbourhood){0};
    for (uint32_t i = STILL + 1; i < s->crowds.count; i++) {
        const crowd *own = &s->crowds.items[i];
        const uint32_t root = sets_find(s->sets, i).root;
        s->roots[i] = root == i ? (uint32_t)sim->neighbourhoods.count : s->roots[root];
        sim->bodies.items[own->slot].neighbourhood = s->roots[i];
        if (root == i)
            sim->neighbourhoods.items[sim->neighbourhoods.count++] =
                start_of(sim, own->work, own->awake ? top_speed(own) : INFINITY);
    }
    return CAROM_OK;
}

carom_status crm_find_neighbourhoods(carom_context *context, carom_simulation *sim, double span)
{
    sorting s = {.sim = sim, .span = span};
    const carom_status status = sort_bodies(&s, context);
    void *const blocks[] = {s.sets.links, s.crowds.items, s.roots, s.reaches, s.found.items};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) carom_free(blocks[i]);
    return status;
}

bool crm_outruns(const carom_simulation *sim)
{
    for (size_t i = 0; i < sim->bodies.count && are_several(sim); i++) {
        const sim_body *body = &sim->bodies.items[i];
        const neighbourhood *around = around_body(sim, body);
        const double speed =
            sqrt(scalar_max(squared(body->now.velocity), squared(sim->rates.items[i].velocity)));
        if (around->span > 0 &&
            (speed - around->top_speed) * sim->options.step > LEEWAY / 2 * body->radius)
            return true;
    }
    return false;
}

void crm_unite_neighbourhoods(carom_simulation *sim)
{
    size_t work = 0;
    for (size_t i = 0; i < sim->bodies.count; i++) {
        sim_body *body = &sim->bodies.items[i];
        if (body->neighbourhood != STILL) body->neighbourhood = STILL + 1;
        work += body->inverse_mass > 0;
    }
    sim->neighbourhoods.items[STILL + 1] = start_of(sim, work, INFINITY);
    sim->neighbourhoods.count = STILL + 2;
}
