/* The laws of impact alone, for a caller's own integrator. */
#include "sim/rigid/poisson.h"

carom_status carom_collision_velocities(const double masses[2], const double before[2],
                                        double restitution, double after[2])
{
    REQUIRE(masses);
    REQUIRE(before);
    REQUIRE(after);
    TRY(crm_check_material(restitution, 0));
    TRY(crm_check_vector(vec3_of(before[0], before[1], 0), "velocity"));
    if (!(masses[0] > 0 && masses[1] > 0 && scalar_min(masses[0], masses[1]) < INFINITY))
        return FAIL(CAROM_INVALID_INPUT,
                    "the masses are %g and %g, but both must be more than 0, and one finite",
                    masses[0], masses[1]);
    const double change = (1 + restitution) * (before[1] - before[0]), second = before[1];
    after[0] = before[0] + change / (1 + masses[0] / masses[1]);
    after[1] = second - change / (1 + masses[1] / masses[0]);
    return CAROM_OK;
}

static carom_status read_struck(const carom_struck_body *body, vec3 point, int side,
                                struck_patch *all)
{
    symmetric inverse;
    memcpy(&inverse, body->inverse_inertia, sizeof inverse);
    for (int i = 0; i < 3; i++) TRY(crm_check_vector(inverse.rows[i], "inverse inertia"));
    TRY(crm_check_amount(body->inverse_mass, "inverse mass"));
    TRY(crm_check_vector(body->center_of_mass, "centre of mass"));
    TRY(crm_check_vector(body->velocity, "velocity"));
    TRY(crm_check_vector(body->angular_velocity, "angular velocity"));
    set_side(&all->rows, 0, side, body->inverse_mass, &inverse);
    all->rows.points->arms[side] = dvec3_splat(sub(point, body->center_of_mass));
    *all->sides[side] =
        (lane_rates){dvec3_splat(body->velocity), dvec3_splat(body->angular_velocity)};
    return CAROM_OK;
}

carom_status carom_contact_impulse(carom_struck_body *a, carom_struck_body *b, carom_vec3 point,
                                   carom_vec3 normal, double restitution, double friction,
                                   carom_vec3 *impulse)
{
    REQUIRE(a);
    REQUIRE(b);
    REQUIRE(impulse);
    TRY(crm_check_material(restitution, friction));
    TRY(crm_check_vector(point, "point"));
    TRY(crm_check_vector(normal, "normal"));
    normal = unit_or(normal, vec3_splat(0));
    if (squared(normal) == 0) return FAIL(CAROM_INVALID_INPUT, "the normal is zero");
    lane_rates sides[2];
    struck_patch all = {.rows = {.normal = dvec3_splat(normal), .friction = friction},
                        .count = 1,
                        .restitution = restitution,
                        .sides = {&sides[0], &sides[1]}};
    point_row *row = all.rows.points;
    TRY(read_struck(a, point, 0, &all));
    TRY(read_struck(b, point, 1, &all));
    if (!(weigh_point(&all.rows, row) > 0 && weigh_point(&all.rows, row) < 1e199))
        return FAIL(CAROM_INVALID_INPUT, "neither body can move at that point");
    crm_solve_impact(&all, 1, MOST_IMPACT_SWEEPS);
    *impulse = along(dvec3_lane(row->friction, 0), normal, row->impulse);
    for (int i = 0; i < 2; i++) {
        (i ? b : a)->velocity = dvec3_lane(sides[i].velocity, 0);
        (i ? b : a)->angular_velocity = dvec3_lane(sides[i].spin, 0);
    }
    return CAROM_OK;
}

const char *carom_response_name(uint32_t response)
{
    static const char *const names[] = {"impulse", "penalty", "event"};
    return response < sizeof names / sizeof *names ? names[response] : NULL;
}
