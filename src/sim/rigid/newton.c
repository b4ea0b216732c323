/* An augmented Lagrangian, minimised by Newton's method.
 *
 * Each constraint is a stiff damper about its last impulse, cut off at its limits. That makes the
 * island's velocities the minimum of a convex function. Each *round* finds that minimum, and then
 * takes the new impulses, and the limits of friction that follow from them, for the next.
 *
 * The unknowns are the changes of the bodies' velocities, scaled so that all masses are 1. */
#include "sim/rigid/newton.h"

#include "base/sort.h"
#include "math/envelope.h"

/* The dampers, in masses of the island: at first, their growth in each round, and at most. */
static const double FIRST_WEIGHT = 1000, WEIGHT_GROWTH = 30, MOST_WEIGHT = 1e6;

/* An island is *wedged* if a contact needs this many times the impulse that would stop all of it.
 * Its contacts then give way, as dampers of this many masses. So one that is crushed has a finite
 * and even answer, and is not shot out along a slight taper. */
static const double MOST_LEVERAGE = 100;

/* The work of a constraint in one iteration, and the fewest iterations that are worth starting. */
static const double CONSTRAINT_WORK = 4, USUAL_ITERATIONS = 8;

enum { MOST_ROUNDS = 16, MOST_ITERATIONS = 120, MOST_CUTS = 24, ROW = 2 * BLOCK_SIDE };

typedef enum constraint_kind { HARD, SPRING, FRICTION } constraint_kind;

typedef struct planar {
    double x, y;
} planar;

/* Along one direction or, for friction, two. Its impulse is `centre - weight * speed`, cut to its
 * limit, and to its `least` unless it is friction. */
typedef struct constraint {
    constraint_kind kind;
    uint32_t rows[2]; /* Of its bodies in the matrix; CAROM_NO_INDEX for one that cannot move. */
    double jacobian[2][ROW];
    planar speed, centre, impulse;
    planar rate; /* Of the speed, along Newton's step. */
    double weight, least, limit;
    double mobility;

    /* Friction is limited by these constraints' impulses and its grip, times its coefficient. */
    uint32_t first_load, loads;
    double grip, coefficient;

    vec3 axes[2];        /* The impulse on b for a unit along each direction, */
    size_t patch, place; /* and where it is among that patch's numbers. */
} constraint;

typedef struct island_body {
    uint32_t slot;
    double linear;   /* The root of its inverse mass, */
    vec3 angular[3]; /* and the columns of a root of its inverse inertia. */
} island_body;

typedef struct solver {
    island_problem *problem;
    LIST(island_body) bodies; /* By slot. */
    LIST(constraint) constraints;
    envelope_matrix matrix;
    double *unknowns, *step, *start; /* In the order of the matrix. */
    double mass; /* As the solution has it, which may be more than the problem's. */
    double most_impulse;
    bool wedged;
    unsigned iterations;
    double caution; /* From 0 to 1; see find_hessian(). */
} solver;

#define FOR_EACH_CONSTRAINT(c, s)                                                                  \
    for (constraint * (c) = (s)->constraints.items;                                                \
         (c) < (s)->constraints.items + (s)->constraints.count; (c)++)

static patch_rows rows_of(const lone_patch *own)
{
    patch_rows rows;
    memcpy(&rows, own->numbers, sizeof rows);
    return rows;
}

static island_body weigh_body(const lone_patch *own, int side)
{
    const patch_rows rows = rows_of(own);
    island_body body = {own->slots[side], .linear = sqrt(rows.inverse_masses[side])};
    for (int c = 0; c < 3; c++) {
        vec3 column =
            dvec3_lane(spin_from(&rows, side, dvec3_splat(vec3_of(c == 0, c == 1, c == 2))), 0);
        for (int k = 0; k < c; k++)
            column = along(column, body.angular[k], -coordinate(body.angular[k], c));
        body.angular[c] = scaled(column, 1 / sqrt(coordinate(column, c)));
    }
    return body;
}

/* Leaves in `ends` the two bodies of each patch. */
static carom_status list_bodies(solver *s, keyed *order, uint32_t *ends)
{
    const island_problem *problem = s->problem;
    size_t count = 0;
    for (size_t i = 0; i < 2 * problem->count; i++) {
        const uint32_t slot = problem->patches[i / 2].slots[i % 2];
        ends[i] = CAROM_NO_INDEX;
        if (problem->rates[slot].inverse_mass > 0) order[count++] = (keyed){slot, i};
    }
    TRY(crm_sort_keyed(order, count));
    for (size_t i = 0; i < count; i++) {
        const size_t end = order[i].value;
        if (i == 0 || order[i].key != order[i - 1].key) {
            TRY(LIST_PUSH(&s->bodies, weigh_body(&problem->patches[end / 2], (int)(end % 2))));
            s->mass += 1 / problem->rates[order[i].key].inverse_mass;
        }
        ends[end] = (uint32_t)s->bodies.count - 1;
    }
    return CAROM_OK;
}

static carom_status plan_matrix(solver *s, const uint32_t *ends)
{
    carom_index_pair *links = NULL;
    size_t count = 0;
    TRY(ALLOCATE(links, s->problem->count));
    for (const uint32_t *end = ends; end < ends + 2 * s->problem->count; end += 2)
        if (end[0] != CAROM_NO_INDEX && end[1] != CAROM_NO_INDEX)
            links[count++] = (carom_index_pair){end[0], end[1]};
    const carom_status status =
        crm_envelope_plan(links, count, (uint32_t)s->bodies.count, &s->matrix);
    carom_free(links);
    return status;
}

/* With no `point` it resists turning. `passing` is the velocity or the spin that it is to stop. */
static carom_status add_constraint(solver *s, const uint32_t ends[2], const point_row *point,
                                   vec3 passing, vec3 impulse, constraint c)
{
    for (int side = 0; side < 2; side++) {
        c.rows[side] = ends[side] == CAROM_NO_INDEX ? ends[side] : s->matrix.rows[ends[side]];
        for (int i = 0; i < 2 && ends[side] != CAROM_NO_INDEX; i++) {
            const island_body *body = &s->bodies.items[ends[side]];
            const vec3 push = scaled(c.axes[i], side ? 1 : -1);
            const vec3 torque = point ? cross(dvec3_lane(point->arms[side], 0), push) : push;
            const vec3 parts[2] = {scaled(push, point ? body->linear : 0),
                                   projected(torque, body->angular)};
            memcpy(c.jacobian[i] + side * BLOCK_SIDE, parts, sizeof parts);
            c.mobility += squared(parts[0]) + squared(parts[1]);
        }
    }
    c.speed = (planar){dot(passing, c.axes[0]), dot(passing, c.axes[1])};
    const double scale = 1 / squared(c.axes[0]);
    c.impulse = (planar){scale * dot(impulse, c.axes[0]), scale * dot(impulse, c.axes[1])};
    return LIST_PUSH(&s->constraints, c);
}

#define PLACE_OF(rows, field) ((size_t)((const char *)&(field) - (const char *)&(rows)))

/* A torque is counted as a force at the bodies' radius of gyration. */
static carom_status add_turning(solver *s, const uint32_t ends[2], const patch_rows *rows,
                                const vec3 axes[3], vec3 spin, constraint c)
{
    const turning_row *turning = &rows->turning;
    const double length =
        sqrt((rows->inverse_masses[0] + rows->inverse_masses[1]) * turning->rolling_gain);
    const vec3 torque = dvec3_lane(turning->torque, 0);
    c.place = PLACE_OF(*rows, turning->torque);
    c.grip = rows->grip * c.loads;
    for (int rolls = 0; rolls < 2; rolls++) {
        const double coefficient = rolls ? turning->rolling : turning->spinning;
        if (coefficient == 0) continue;
        c.coefficient = coefficient / length;
        c.axes[0] = scaled(axes[rolls ? 0 : 2], length);
        c.axes[1] = scaled(axes[1], rolls * length);
        TRY(add_constraint(s, ends, NULL, spin, torque, c));
    }
    return CAROM_OK;
}

static carom_status add_patch(solver *s, size_t index, const uint32_t ends[2])
{
    const lone_patch *own = &s->problem->patches[index];
    const patch_rows rows = rows_of(own);
    const vec3 normal = dvec3_lane(rows.normal, 0);
    const lane_rates sides[2] = {lone_rates(&s->problem->rates[own->slots[0]]),
                                 lone_rates(&s->problem->rates[own->slots[1]])};
    const uint32_t first = (uint32_t)s->constraints.count;
    for (const point_row *point = rows.points; point < rows.points + own->count; point++) {
        const spring_row spring = rows.springs[point - rows.points];
        const bool hard = spring.leak == 0 && point->gain > 0;
        const double scale = hard ? 1 / point->gain : spring.leak > 0 ? 1 / spring.leak : 0;
        const constraint c = {hard ? HARD : SPRING,
                              .centre.x = scale * point->push,
                              .weight = scale * point->gain,
                              .least = spring.least,
                              .limit = INFINITY,
                              .axes = {normal},
                              .patch = index,
                              .place = PLACE_OF(rows, point->impulse)};
        const vec3 passing = dvec3_lane(passing_at(sides, point), 0);
        TRY(add_constraint(s, ends, point, along(passing, normal, hard ? -c.centre.x : 0),
                           scaled(normal, point->impulse), c));
    }
    vec3 axes[3];
    frame_around(normal, axes);
    for (uint32_t k = 0; k < own->count && rows.friction > 0; k++) {
        const point_row *point = &rows.points[k];
        TRY(add_constraint(
            s, ends, point, dvec3_lane(sub(passing_at(sides, point), point->slip), 0),
            dvec3_lane(point->friction, 0),
            (constraint){FRICTION, .first_load = first + k, .loads = 1, .grip = rows.grip,
                         .coefficient = rows.friction, .axes = {axes[0], axes[1]}, .patch = index,
                         .place = PLACE_OF(rows, point->friction)}));
    }
    return add_turning(
        s, ends, &rows, axes, dvec3_lane(sub(sides[1].spin, sides[0].spin), 0),
        (constraint){FRICTION, .first_load = first, .loads = own->count, .patch = index});
}

static double length_of(planar a)
{
    return sqrt(a.x * a.x + a.y * a.y);
}

static planar moved(planar a, planar way, double share)
{
    return (planar){a.x + share * way.x, a.y + share * way.y};
}

static planar trial_of(const constraint *c, double share)
{
    return moved(c->centre, moved(c->speed, c->rate, share), -c->weight);
}

static planar impulse_of(const constraint *c, planar trial)
{
    if (c->kind != FRICTION)
        return (planar){scalar_max(scalar_min(trial.x, c->limit), c->least), 0};
    const double length = length_of(trial);
    return length <= c->limit ? trial : moved((planar){0, 0}, trial, c->limit / length);
}

static void spread(const constraint *c, planar impulse, double *vector)
{
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < BLOCK_SIDE && c->rows[side] != CAROM_NO_INDEX; k++)
            (vector + (size_t)BLOCK_SIDE * c->rows[side])[k] +=
                impulse.x * c->jacobian[0][side * BLOCK_SIDE + k] +
                impulse.y * c->jacobian[1][side * BLOCK_SIDE + k];
}

static planar speed_from(const constraint *c, const double *vector)
{
    planar speed = {0, 0};
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < BLOCK_SIDE && c->rows[side] != CAROM_NO_INDEX; k++)
            speed = moved(speed,
                          (planar){c->jacobian[0][side * BLOCK_SIDE + k],
                                   c->jacobian[1][side * BLOCK_SIDE + k]},
                          (vector + (size_t)BLOCK_SIDE * c->rows[side])[k]);
    return speed;
}

static size_t unknown_count(const solver *s)
{
    return BLOCK_SIDE * s->bodies.count;
}

/* Leaves minus the gradient in `step`, and returns the greatest speed that it stands for. */
static double find_gradient(const solver *s)
{
    for (size_t i = 0; i < unknown_count(s); i++) s->step[i] = -s->unknowns[i];
    FOR_EACH_CONSTRAINT (c, s) spread(c, impulse_of(c, trial_of(c, 0)), s->step);
    double most = 0;
    for (size_t i = 0; i < unknown_count(s); i++) {
        const size_t body = i / BLOCK_SIDE;
        const double speed =
            s->bodies.items[body].linear *
            fabs(s->step[(size_t)BLOCK_SIDE * s->matrix.rows[body] + i % BLOCK_SIDE]);
        if (!(speed <= most)) most = speed;
    }
    return most;
}

static void stiffen(const envelope_matrix *matrix, const constraint *c, planar way, double weight)
{
    double row[ROW];
    for (int k = 0; k < ROW; k++) row[k] = way.x * c->jacobian[0][k] + way.y * c->jacobian[1][k];
    for (int down = 0; down < 2; down++)
        for (int across = 0; across < 2; across++) {
            if (c->rows[down] == CAROM_NO_INDEX || c->rows[across] > c->rows[down]) continue;
            matrix_block *block = envelope_block(matrix, c->rows[down], c->rows[across]);
            for (int column = 0; column < BLOCK_SIDE; column++) {
                const double factor = weight * row[across * BLOCK_SIDE + column];
                for (int r = 0; r < BLOCK_SIDE; r++)
                    block->columns[column][r] += factor * row[down * BLOCK_SIDE + r];
            }
        }
}

/* Friction that slides is stiff only across its direction. A step then often overshoots the place
 * where it would stick, so after a short step it is stiffened along that too. */
static void find_hessian(const solver *s)
{
    const envelope_matrix *matrix = &s->matrix;
    memset(matrix->blocks, 0, envelope_size(matrix) * sizeof *matrix->blocks);
    for (uint32_t row = 0; row < matrix->count; row++)
        for (int k = 0; k < BLOCK_SIDE; k++) envelope_block(matrix, row, row)->columns[k][k] = 1;
    FOR_EACH_CONSTRAINT (c, s) {
        const planar trial = trial_of(c, 0);
        const double length = length_of(trial);
        if (c->limit == 0 || (c->kind != FRICTION && trial.x < c->least)) continue;
        if (length < c->limit) {
            stiffen(matrix, c, (planar){1, 0}, c->weight);
            if (c->kind == FRICTION) stiffen(matrix, c, (planar){0, 1}, c->weight);
        } else if (c->kind == FRICTION) {
            const planar way = {trial.x / length, trial.y / length};
            const double weight = c->weight * c->limit / length;
            stiffen(matrix, c, (planar){-way.y, way.x}, weight);
            if (s->caution > 0) stiffen(matrix, c, way, s->caution * weight);
        }
    }
}

static double slope_at(const solver *s, double share)
{
    double slope = 0;
    for (size_t i = 0; i < unknown_count(s); i++)
        slope += s->step[i] * (s->unknowns[i] + share * s->step[i]);
    FOR_EACH_CONSTRAINT (c, s) {
        const planar impulse = impulse_of(c, trial_of(c, share));
        slope -= impulse.x * c->rate.x + impulse.y * c->rate.y;
    }
    return slope;
}

/* The share of the step at which the slope vanishes, by false position with the Illinois rule. */
static double search_line(const solver *s)
{
    double shares[2] = {0, 1}, slopes[2] = {slope_at(s, 0), slope_at(s, 1)}, share = 1;
    const double level = -0.01 * slopes[0];
    if (slopes[1] <= level || !(level > 0)) return share;
    for (int i = 0, last = -1; i < MOST_CUTS; i++) {
        share = shares[0] + (shares[1] - shares[0]) * slopes[0] / (slopes[0] - slopes[1]);
        if (i % 3 == 2) share = shares[0] > 0 ? sqrt(shares[0] * shares[1]) : shares[1] / 16;
        const double slope = slope_at(s, share);
        if (fabs(slope) <= level) break;
        const int side = slope > 0;
        shares[side] = share;
        slopes[side] = slope;
        if (side == last) slopes[!side] /= 2;
        last = side;
    }
    return share;
}

static double iteration_work(const solver *s, size_t constraints)
{
    return s->matrix.products + CONSTRAINT_WORK * (double)constraints;
}

/* Returns whether it has come within `tolerance` of the minimum. */
static bool minimise(solver *s, double tolerance)
{
    island_problem *problem = s->problem;
    while (!(find_gradient(s) <= tolerance)) {
        if (s->iterations++ == MOST_ITERATIONS || problem->work > problem->most_work) return false;
        problem->work += iteration_work(s, s->constraints.count);
        find_hessian(s);
        if (!crm_envelope_factor(&s->matrix)) return false;
        crm_envelope_solve(&s->matrix, s->step);
        FOR_EACH_CONSTRAINT (c, s) c->rate = speed_from(c, s->step);
        const double share = search_line(s);
        s->caution = share < 0.5 ? scalar_clamp(4 * s->caution, 0.1, 1) : s->caution / 10;
        for (size_t i = 0; i < unknown_count(s); i++) s->unknowns[i] += share * s->step[i];
        FOR_EACH_CONSTRAINT (c, s) c->speed = moved(c->speed, c->rate, share);
    }
    return true;
}

/* The first round forgets the impulses of the sweeps. It then finds the least that will do, which
 * are as symmetric as the island is, and well within their limits.
 *
 * Returns the greatest speed by which the new limits of friction upset the last round. */
static double start_round(const solver *s, double weight, bool first)
{
    double most = 0;
    FOR_EACH_CONSTRAINT (c, s) {
        if (c->kind == SPRING) continue;
        c->weight = weight * s->mass;
        c->centre = first ? (planar){0, 0} : c->impulse;
        if (c->kind == HARD) {
            c->limit = s->most_impulse;
            continue;
        }
        double limit = c->grip;
        for (uint32_t k = 0; k < c->loads; k++)
            limit += s->constraints.items[c->first_load + k].impulse.x;
        limit *= c->coefficient;
        const double used = length_of(c->impulse);
        if (used > limit || used >= c->limit * (1 - AMPLE_ERROR))
            most = scalar_max(most, scalar_min(fabs(limit - used) * c->mobility,
                                               used > limit ? INFINITY : length_of(c->speed)));
        c->limit = limit;
    }
    return most;
}

/* Returns the greatest speed by which a damper has given way. */
static double end_round(const solver *s)
{
    double most = 0;
    FOR_EACH_CONSTRAINT (c, s) {
        c->impulse = impulse_of(c, trial_of(c, 0));
        if (c->kind != SPRING)
            most = scalar_max(most, length_of(moved(c->impulse, c->centre, -1)) / c->weight);
    }
    return most;
}

/* Returns whether it has just been found wedged. */
static bool give_way(solver *s)
{
    bool wedged = false;
    FOR_EACH_CONSTRAINT (c, s) wedged |= c->kind == HARD && c->impulse.x >= s->most_impulse;
    FOR_EACH_CONSTRAINT (c, s) {
        if (!wedged || c->kind != HARD) continue;
        c->kind = SPRING;
        c->centre.x = 0;
        c->weight = MOST_LEVERAGE * s->problem->mass;
        c->limit = INFINITY;
    }
    s->wedged |= wedged;
    return wedged;
}

/* Returns whether any round was finished. The impulses are those of the last. */
static bool take_rounds(solver *s)
{
    const double tolerance = s->problem->tolerance;
    FOR_EACH_CONSTRAINT (c, s) spread(c, c->impulse, s->unknowns);
    double fastest = 0;
    FOR_EACH_CONSTRAINT (c, s) {
        const planar free = moved(c->speed, speed_from(c, s->unknowns), -1);
        fastest = scalar_max(fastest, c->kind == FRICTION ? length_of(free) : -free.x);
    }
    s->most_impulse = MOST_LEVERAGE * s->problem->mass * (fastest + tolerance);
    double weight = FIRST_WEIGHT, error = INFINITY;
    int round = 0;
    for (; round < MOST_ROUNDS; round++) {
        if (scalar_max(start_round(s, weight, round == 0), error) <= tolerance) break;
        if (!minimise(s, tolerance)) break;
        const double before = error;
        error = end_round(s);
        if (give_way(s)) error = INFINITY;
        if (error > tolerance && (round == 0 || error > before / WEIGHT_GROWTH))
            weight = scalar_min(weight * WEIGHT_GROWTH, MOST_WEIGHT);
    }
    return round > 0;
}

static void store_impulses(const solver *s)
{
    const constraint *last = NULL;
    vec3 sum = vec3_splat(0);
    FOR_EACH_CONSTRAINT (c, s) {
        char *place = (char *)s->problem->patches[c->patch].numbers + c->place;
        if (!last || last->patch != c->patch || last->place != c->place) sum = vec3_splat(0);
        sum = along(along(sum, c->axes[0], c->impulse.x), c->axes[1], c->impulse.y);
        if (c->kind == FRICTION)
            memcpy(place, &sum, sizeof sum);
        else
            memcpy(place, &c->impulse.x, sizeof(double));
        last = c;
    }
}

/* The rates follow from the impulses alone, so momentum is kept to rounding. */
static void store_rates(const solver *s)
{
    FOR_EACH_CONSTRAINT (c, s) spread(c, c->impulse, s->start);
    for (size_t i = 0; i < s->bodies.count; i++) {
        const island_body *body = &s->bodies.items[i];
        body_rates *rates = &s->problem->rates[body->slot];
        vec3 change[2];
        memcpy(change, s->start + (size_t)BLOCK_SIDE * s->matrix.rows[i], sizeof change);
        rates->velocity = along(rates->velocity, change[0], body->linear);
        rates->spin = add(rates->spin, combined(change[1], body->angular));
    }
}

static carom_status solve(solver *s, keyed *order, uint32_t *ends)
{
    island_problem *problem = s->problem;
    TRY(list_bodies(s, order, ends));
    TRY(plan_matrix(s, ends));
    if (USUAL_ITERATIONS * iteration_work(s, problem->count) > problem->most_work) {
        problem->work = problem->most_work;
        return CAROM_OK;
    }
    for (size_t i = 0; i < problem->count; i++) TRY(add_patch(s, i, ends + 2 * i));
    TRY(ALLOCATE(s->matrix.blocks, envelope_size(&s->matrix)));
    TRY(ALLOCATE_ZEROED(s->unknowns, 3 * unknown_count(s)));
    s->step = s->unknowns + unknown_count(s);
    s->start = s->step + unknown_count(s);
    FOR_EACH_CONSTRAINT (c, s) spread(c, moved((planar){0, 0}, c->impulse, -1), s->start);
    if (!take_rounds(s)) return CAROM_OK;
    FOR_EACH_CONSTRAINT (c, s)
        problem->patches[c->patch].wedged |=
            s->wedged && c->kind != FRICTION && c->impulse.x > s->most_impulse / MOST_LEVERAGE;
    store_impulses(s);
    store_rates(s);
    return CAROM_OK;
}

carom_status crm_solve_island(island_problem *problem)
{
    solver s = {.problem = problem};
    keyed *order = NULL;
    uint32_t *ends = NULL;
    carom_status status = ALLOCATE(order, 2 * problem->count);
    if (status == CAROM_OK) status = ALLOCATE(ends, 2 * problem->count);
    if (status == CAROM_OK) status = solve(&s, order, ends);
    carom_free(order);
    carom_free(ends);
    carom_free(s.bodies.items);
    carom_free(s.constraints.items);
    carom_free(s.unknowns);
    crm_envelope_free(&s.matrix);
    return status;
}
