/* Contact as an event of an ODE solver: a ball bounces on a floor.
 *
 * gap() is the event function. A solver with root finding, such as CVODE, takes it as it is; here
 * bisection does that job. */
#include <carom/carom.h>
#include <math.h>
#include <stdio.h>

static const double GRAVITY = 9.81, RESTITUTION = 0.8, STEP = 0.01;

typedef struct state {
    double time, height, velocity;
} state;

typedef struct bodies {
    carom_shape *floor, *ball;
} bodies;

static state advanced(state now, double step)
{
    return (state){now.time + step, now.height + step * (now.velocity - GRAVITY * step / 2),
                   now.velocity - GRAVITY * step};
}

/* The signed distance of the two bodies in a state. A failure is never taken for a gap. */
static double gap(const bodies *world, state now)
{
    const carom_pose pose = {{0, 0, now.height}, {.w = 1}};
    carom_separation found;
    return carom_distance(world->floor, NULL, world->ball, &pose, INFINITY, &found)
               ? -INFINITY
               : found.distance;
}

/* The last state that is still clear, in a step that ends in contact. */
static state before_contact(const bodies *world, state now)
{
    for (int halvings = 1; halvings <= 40; halvings++) {
        const state trial = advanced(now, ldexp(STEP, -halvings));
        if (gap(world, trial) > 0) now = trial;
    }
    return now;
}

int main(void)
{
    bodies world = {0};
    const bool ready =
        !carom_halfspace_create(&world.floor) && !carom_sphere_create(0.1, &world.ball);
    if (!ready) fprintf(stderr, "%s\n", carom_last_error());

    for (state now = {.height = 1.1}; ready && now.time < 2;) {
        if (gap(&world, advanced(now, STEP)) > 0) {
            now = advanced(now, STEP);
            continue;
        }
        now = before_contact(&world, now);
        now.velocity *= -RESTITUTION;
        printf("bounce at %.6f s\n", now.time);
    }
    carom_shape_release(world.floor);
    carom_shape_release(world.ball);
    return !ready;
}
