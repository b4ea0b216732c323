#include "sim/deformable/pinches.h"

enum { MOST_LINKS = 64, MOST_PUSHES = 4 * MOST_LINKS };
enum { LEAST_ROUNDS = 2, MOST_ROUNDS = 64, CALMING_ROUNDS = 32 };

/* A path is kept if it is this many times as heavy as its first contact. */
static const double WORTHWHILE = 4;

/* A cosine: a vertex lies on what pushes it back at least this directly. */
static const double OPPOSED = 0.5;

/* A part of a vertex's weight that counts as none; and of a thickness, a move that does. */
static const double NO_WEIGHT = 1e-6, SETTLED = 1e-5;

/* A part of a thickness: a kick that does a vertex no harm. */
static const double CALM = 1e-3;

/* For each vertex, a chain of the contacts in which it is a side by itself. */
typedef struct supports {
    uint32_t *first; /* 1 more than a side, which is twice a contact plus 0 or 1; or 0. */
    uint32_t *next;
} supports;

/* What is left on a vertex of a push along the normal, and of one across it. */
typedef struct push {
    uint32_t vertex;
    vec3 press;
    double share;
} push;

typedef struct tracer {
    const collision_problem *problem;
    supports lies_on;
    path_link links[MOST_LINKS];
    push pushes[MOST_PUSHES];
    size_t link_count, push_count;
    double of_obstacles; /* Their mobility. */
} tracer;

static double weight_in(const constraint *own, uint32_t vertex)
{
    double weight = 0;
    for (int k = 0; k < 4; k++) weight += own->vertices[k] == vertex ? own->weights[k] : 0;
    return weight;
}

static void chain_supports(const collision_problem *problem, supports lies_on)
{
    for (uint32_t i = 0; i < problem->constraints.count; i++) {
        const constraint *own = &problem->constraints.items[i];
        for (int k = 0; k < 4; k++) {
            if (fabs(own->weights[k]) < 1 - NO_WEIGHT) continue;
            const uint32_t side = 2 * i + (own->weights[k] > 0);
            lies_on.next[side] = lies_on.first[own->vertices[k]];
            lies_on.first[own->vertices[k]] = side + 1;
        }
    }
}

static void add_link(tracer *t, path_link link)
{
    const constraint *own = &t->problem->constraints.items[link.contact];
    t->links[t->link_count++] = link;
    for (int k = 0; k < 4; k++) {
        if (own->weights[k] == 0) continue;
        size_t at = 0;
        while (at < t->push_count && t->pushes[at].vertex != own->vertices[k]) at++;
        if (at == t->push_count) t->pushes[t->push_count++] = (push){.vertex = own->vertices[k]};
        t->pushes[at].press = along(t->pushes[at].press, link.press, own->weights[k]);
        t->pushes[at].share += link.share * own->weights[k];
    }
    if (own->obstacle != CAROM_NO_INDEX)
        t->of_obstacles +=
            fabs(link.share) * mobility_at(&t->problem->obstacles.items[own->obstacle], own->arm);
}

/* Hands the push on a vertex to the nearest thing that it is pushed against. */
static void pass_on(tracer *t, push left)
{
    const constraint *all = t->problem->constraints.items, *best = NULL;
    const vec3 normal = all[t->links->contact].normal;
    if (fabs(left.share) < NO_WEIGHT || t->problem->inverse_masses[left.vertex] == 0) return;
    for (uint32_t side = t->lies_on.first[left.vertex]; side; side = t->lies_on.next[side - 1]) {
        const constraint *own = &all[(side - 1) / 2];
        const double sense = left.share * weight_in(own, left.vertex) > 0 ? -1 : 1;
        if (sense * dot(own->normal, normal) > OPPOSED && (!best || own->gap < best->gap))
            best = own;
    }
    if (!best) return;
    const double share = -left.share / weight_in(best, left.vertex);
    const double pressing = share * dot(normal, best->normal);
    const vec3 press =
        along(within_cone(scaled(normal, share), best->normal, best->friction * pressing),
              best->normal, pressing);
    add_link(t, (path_link){(uint32_t)(best - all), share, press});
}

/* The lighter side of a contact between two deformable bodies is the one to follow. */
static double lighter_side(const collision_problem *problem, const constraint *own)
{
    double balance = 0;
    for (int k = 0; k < 4; k++)
        balance += own->weights[k] * problem->inverse_masses[own->vertices[k]];
    return own->obstacle == CAROM_NO_INDEX && balance > 0 ? 1 : -1;
}

static carom_status trace(tracer *t, uint32_t first, pinches *found)
{
    const constraint *root = &t->problem->constraints.items[first];
    t->link_count = t->push_count = 0;
    t->of_obstacles = 0;
    add_link(t, (path_link){first, 1, root->normal});
    const double side = lighter_side(t->problem, root);
    for (size_t i = 0; i < t->push_count && t->link_count < MOST_LINKS; i++)
        if (side * t->pushes[i].share > 0) pass_on(t, t->pushes[i]);
    double along_normal = t->of_obstacles, across = t->of_obstacles;
    for (size_t i = 0; i < t->push_count; i++) {
        const double inverse_mass = t->problem->inverse_masses[t->pushes[i].vertex];
        along_normal += inverse_mass * squared(t->pushes[i].press);
        across += inverse_mass * t->pushes[i].share * t->pushes[i].share;
    }
    /* With nothing heavy at either end that can move, there is nothing to solve. */
    if (WORTHWHILE * across * root->mass > 1 || across * root->mass < NO_WEIGHT * NO_WEIGHT)
        return CAROM_OK;
    TRY(LIST_PUSH(&found->paths,
                  (load_path){found->links.count, t->link_count, 1 / along_normal, 1 / across}));
    for (size_t i = 0; i < t->link_count; i++) TRY(LIST_PUSH(&found->links, t->links[i]));
    return CAROM_OK;
}

static bool may_bear_load(const collision_problem *problem, const uint32_t *owners,
                          const constraint *own)
{
    return own->obstacle == CAROM_NO_INDEX
               ? owners[own->vertices[0]] != owners[own->vertices[3]]
               : problem->obstacles.items[own->obstacle].inverse_mass > 0;
}

carom_status crm_find_pinches(collision_problem *problem, const uint32_t *owners, pinches *found)
{
    found->paths.count = found->links.count = found->contacts.count = 0;
    tracer t = {.problem = problem};
    carom_status status = CAROM_OK;
    for (uint32_t i = 0; i < problem->constraints.count && status == CAROM_OK; i++) {
        problem->constraints.items[i].pinched = false;
        if (!may_bear_load(problem, owners, &problem->constraints.items[i])) continue;
        if (!t.lies_on.first) {
            TRY(ALLOCATE_ZEROED(t.lies_on.first, problem->count + 2 * problem->constraints.count));
            t.lies_on.next = t.lies_on.first + problem->count;
            chain_supports(problem, t.lies_on);
        }
        status = trace(&t, i, found);
    }
    carom_free(t.lies_on.first);
    TRY(status);
    for (size_t i = 0; i < found->links.count; i++) {
        constraint *own = &problem->constraints.items[found->links.items[i].contact];
        if (!own->pinched) TRY(LIST_PUSH(&found->contacts, found->links.items[i].contact));
        own->pinched = true;
    }
    return CAROM_OK;
}

void crm_free_pinches(pinches *all)
{
    carom_free(all->paths.items);
    carom_free(all->links.items);
    carom_free(all->contacts.items);
    carom_free(all->footings.items);
}

/* The move that a contact would need in order to hold, and not to have slipped. */
static vec3 error_of(const collision_problem *problem, const constraint *own, double elapsed)
{
    const vec3 moved = moved_apart(problem, own), back = sub(own->slid, moved);
    return along(back, own->normal, wanted_by(own, elapsed) - dot(own->slid, own->normal));
}

static void add_impulse(collision_problem *problem, constraint *own, vec3 impulse)
{
    const double pressing = dot(impulse, own->normal);
    push_apart(problem, own, impulse);
    own->impulse += pressing;
    own->traction = add(own->traction, along(impulse, own->normal, -pressing));
}

/* These two return how far they moved the path's ends. */
static double press_path(collision_problem *problem, const path_link *links, const load_path *path,
                         double elapsed)
{
    double error = 0, least = -INFINITY;
    for (const path_link *link = links; link < links + path->count; link++) {
        const constraint *own = &problem->constraints.items[link->contact];
        error += dot(link->press, error_of(problem, own, elapsed));
        least = scalar_max(least, -own->impulse / dot(link->press, own->normal));
    }
    const double change = scalar_max(path->mass * error, scalar_min(least, 0));
    for (const path_link *link = links; link < links + path->count && change != 0; link++)
        add_impulse(problem, &problem->constraints.items[link->contact],
                    scaled(link->press, change));
    return fabs(change) / path->mass;
}

/* The part of a change that keeps a contact within its cone, or brings it back towards that. */
static double share_within_cone(const constraint *own, vec3 change)
{
    const double pressing = dot(change, own->normal);
    const vec3 flat = along(change, own->normal, -pressing);
    const double limit = scalar_max(own->friction * own->impulse, norm(own->traction));
    const double a = squared(flat), b = dot(flat, own->traction),
                 room = scalar_max(limit * limit - squared(own->traction), 0);
    const double share = a + 2 * b <= room ? 1 : (sqrt(b * b + a * room) - b) / a;
    return own->impulse + pressing * share < 0 ? scalar_max(own->impulse, 0) / -pressing : share;
}

static double rub_path(collision_problem *problem, const path_link *links, const load_path *path,
                       double elapsed)
{
    constraint *all = problem->constraints.items;
    const constraint *root = &all[links->contact];
    if (root->impulse <= 0) return 0;
    vec3 error = vec3_splat(0);
    for (const path_link *link = links; link < links + path->count; link++)
        error = along(error, error_of(problem, &all[link->contact], elapsed), link->share);
    const vec3 change = sub(within_cone(along(root->traction, error, path->slip_mass), root->normal,
                                        root->friction * root->impulse),
                            root->traction);
    double share = 1;
    for (const path_link *link = links + 1; link < links + path->count; link++)
        share =
            scalar_min(share, share_within_cone(&all[link->contact], scaled(change, link->share)));
    for (const path_link *link = links; link < links + path->count; link++)
        add_impulse(problem, &all[link->contact], scaled(change, share * link->share));
    return share * norm(change) / path->slip_mass;
}

/* Returns the most that it moved any, as a part of its thickness. */
static double press_singly(collision_problem *problem, const pinches *all, double elapsed)
{
    double most = 0;
    for (size_t i = 0; i < all->contacts.count; i++) {
        constraint *own = &problem->constraints.items[all->contacts.items[i]];
        const vec3 traction = own->traction;
        const double pressed = crm_solve_constraint(problem, own, wanted_by(own, elapsed));
        const double rubbed =
            norm(sub(own->traction, traction)) / (own->mass * own->thickness + TINY_DIVISOR);
        most = scalar_max(most, scalar_max(pressed, rubbed));
    }
    return most;
}

void crm_press_pinches(collision_problem *problem, const pinches *all, double share, double elapsed)
{
    bool settled = false;
    double moved_singly = 0;
    crm_resume_footings(problem, &all->footings, share);
    for (int round = 0; round < MOST_ROUNDS && (round < LEAST_ROUNDS || !settled); round++) {
        settled = true;
        for (size_t i = 0; i < all->paths.count; i++) {
            const load_path *path = &all->paths.items[i];
            const path_link *links = all->links.items + path->first;
            const double moved =
                press_path(problem, links, path, elapsed) + rub_path(problem, links, path, elapsed);
            settled &= moved <= SETTLED * problem->constraints.items[links->contact].thickness;
        }
        moved_singly = press_singly(problem, all, elapsed);
        settled &=
            crm_press_footings(problem, &all->footings, elapsed) <= SETTLED * problem->thickness;
    }
    /* A contact that falls back into its cone kicks its light vertices with a part of the whole
     * load. Their other contacts must take that up, or they are shot out sideways. */
    for (int round = 0; round < CALMING_ROUNDS && moved_singly > CALM; round++)
        moved_singly = press_singly(problem, all, elapsed);
    crm_finish_footings(problem, &all->footings);
    for (size_t i = 0; i < all->contacts.count; i++) {
        constraint *own = &problem->constraints.items[all->contacts.items[i]];
        own->total += own->impulse;
        own->impulse = 0;
        own->traction = vec3_splat(0);
        own->slid = moved_apart(problem, own);
    }
}
