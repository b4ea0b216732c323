/* What a rigid body is made of. */
#include "sim/body.h"

#include "shape/convex_shape.h"
#include "shape/material.h"

#include <stdio.h>

/* A part of an inertia tensor's largest entry: how far from symmetric a caller's may be. */
static const double ASYMMETRY = 1e-6;

/* No moment is less than this part of the largest, so that a needle can be simulated. */
static const double LEAST_MOMENT = ASYMMETRY;

carom_status crm_check_amount(double amount, const char *name)
{
    if (amount >= 0 && amount <= CAROM_MAX_LENGTH) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the %s is %g, but must be from 0 to %g", name, amount,
                CAROM_MAX_LENGTH);
}

carom_status crm_check_vector(vec3 vector, const char *name)
{
    if (vec3_in_range(vector)) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the %s is not finite, or is beyond %g", name,
                CAROM_MAX_LENGTH);
}

carom_status crm_check_material(double restitution, double friction)
{
    if (!(restitution >= 0 && restitution <= 1))
        return FAIL(CAROM_INVALID_INPUT, "the restitution is %g, but must be from 0 to 1",
                    restitution);
    return crm_check_amount(friction, "friction");
}

void crm_size_body(sim_body *body)
{
    const carom_shape *shape = body->shape;
    body->radius = shape_is_finite(shape) ? shape->radius + body->filter.padding : INFINITY;
    body->swing = norm(sub(shape->centre, body->centre)) +
                  (shape_is_finite(shape) ? turning_radius(shape) : INFINITY);
    body->core = crm_core_depth(shape) + body->filter.padding;
    body->round = shape->curved || shape->rounded;
}

void crm_refresh_body(sim_body *body, vec3 gravity)
{
    const transform unturned = transform_identity();
    for (int i = 0; i < 3; i++) body->axes[i] = turned_by(body->now.rotation, unturned.axes[i]);
    const bool free = body->mass > 0 && !body->asleep;
    const vec3 moments = body->own.moments;
    body->inverse_mass = free ? 1 / body->mass : 0;
    body->inverse_inertia =
        free ? crm_symmetric_from(vec3_of(1 / moments.x, 1 / moments.y, 1 / moments.z),
                                  quat_after(body->now.rotation, body->own.frame))
             : (symmetric){0};
    body->acceleration =
        free ? along(gravity, add(body->user.force, body->carried.force), body->inverse_mass)
             : vec3_splat(0);
}

/* For a unit of mass. */
static symmetric inertia_without_volume(const carom_shape *shape, vec3 centre)
{
    vec3 s[3];
    crm_spread_shell(shape, sub(centre, shape->centre), s);
    return (symmetric){{{s[1].y + s[2].z, -s[0].y, -s[0].z},
                        {-s[0].y, s[0].x + s[2].z, -s[1].z},
                        {-s[0].z, -s[1].z, s[0].x + s[1].y}}};
}

static symmetric matrix_of(const double rows[3][3], double scale)
{
    symmetric made;
    for (int i = 0; i < 3; i++)
        made.rows[i] = scaled(vec3_of(rows[i][0], rows[i][1], rows[i][2]), scale);
    return made;
}

static carom_status read_inertia(const double rows[3][3], inertia *own, bool *given)
{
    const symmetric matrix = matrix_of(rows, 1);
    double most = 0;
    for (int i = 0; i < 3; i++) {
        TRY(crm_check_vector(matrix.rows[i], "inertia"));
        most = scalar_max(most, largest(magnitudes(matrix.rows[i])));
    }
    *given = most > 0;
    if (!*given) return CAROM_OK;
    for (int i = 0; i < 3; i++)
        if (fabs(rows[i][(i + 1) % 3] - rows[(i + 1) % 3][i]) > ASYMMETRY * most)
            return FAIL(CAROM_INVALID_INPUT, "the inertia is not symmetric");
    *own = crm_principal_inertia(&matrix);
    if (own->moments.x > 0) return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "the inertia has the moment %g, but all must be more than 0",
                own->moments.x);
}

static inertia inertia_of_shape(const carom_shape *shape, const carom_mass *spread, double mass)
{
    const symmetric unit = spread->volume > 0
                               ? matrix_of(spread->inertia, 1 / spread->volume)
                               : inertia_without_volume(shape, spread->center_of_mass);
    inertia own = crm_principal_inertia(&unit);
    /* A point has no size to turn with, so any inertia will do. */
    own.moments = scaled(own.moments.z > 0 ? own.moments : vec3_splat(1), mass);
    return own;
}

carom_status crm_weigh_body(const carom_shape *shape, const carom_rigid_options *options,
                            sim_body *body)
{
    TRY(crm_check_amount(options->mass, "mass"));
    TRY(crm_check_amount(options->density, "density"));
    if (options->mass > 0 && options->density > 0)
        return FAIL(CAROM_INVALID_INPUT, "give a mass or a density, but not both");
    const bool dynamic = options->mass > 0 || options->density > 0;
    if (dynamic && !shape_is_finite(shape))
        return FAIL(CAROM_INVALID_INPUT,
                    "a half-space cannot be dynamic, so it takes no mass or density");
    carom_mass spread = {0};
    if (shape_is_finite(shape)) TRY(carom_shape_mass(shape, &spread));
    body->centre = options->center_of_mass ? *options->center_of_mass : spread.center_of_mass;
    TRY(crm_check_vector(body->centre, "centre of mass"));
    body->own = (inertia){vec3_splat(1), {1, 0, 0, 0}};
    if (!dynamic) return CAROM_OK;

    if (options->density > 0 && spread.volume == 0)
        return FAIL(CAROM_INVALID_INPUT,
                    "the shape has no volume, so it needs a mass and not a density");
    body->mass = options->mass > 0 ? options->mass : options->density * spread.volume;
    bool given = false;
    TRY(read_inertia(options->inertia, &body->own, &given));
    if (!given) body->own = inertia_of_shape(shape, &spread, body->mass);
    body->own.moments = highest(body->own.moments, vec3_splat(LEAST_MOMENT * body->own.moments.z));
    if (body->mass >= LEAST_MASS && body->mass <= 1e150 && body->own.moments.x >= LEAST_INERTIA &&
        body->own.moments.z <= 1e140)
        return CAROM_OK;
    return FAIL(CAROM_INVALID_INPUT, "a mass of %g with an inertia of %g is out of range",
                body->mass, body->own.moments.z);
}

body_label crm_label_body(const sim_body *body)
{
    body_label label;
    if (body->name)
        snprintf(label.text, sizeof label.text, "\"%.*s\"", (int)sizeof label.text - 3, body->name);
    else
        snprintf(label.text, sizeof label.text, "body %llu", (unsigned long long)body->serial);
    return label;
}
