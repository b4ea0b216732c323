/* Steps a simulation, and checks that it can be saved and read back before and after. */
#include "fuzz.h"

/* Settings beyond these rightly make one step take long. */
enum { MOST_ITERATIONS = 100, MOST_SUBSTEPS = 100 };

static void expect_round_trip(const carom_simulation *simulation)
{
    carom_bytes first = {0}, second = {0};
    carom_simulation *copy = NULL;
    EXPECT(carom_simulation_encode(simulation, &first) == CAROM_OK);
    EXPECT(carom_simulation_decode(NULL, first.items, first.count, &copy) == CAROM_OK);
    EXPECT(carom_simulation_encode(copy, &second) == CAROM_OK);
    EXPECT(same_bytes(&first, &second));
    carom_simulation_destroy(copy);
    carom_free(first.items);
    carom_free(second.items);
}

static void expect_finite_states(const carom_simulation *simulation)
{
    carom_body_states states = {0};
    EXPECT(carom_simulation_states(simulation, &states) == CAROM_OK);
    for (size_t i = 0; i < states.count; i++) {
        const carom_body_state *own = &states.items[i];
        EXPECT(is_finite(own->pose.position) && isfinite(own->pose.rotation.w));
        EXPECT(is_finite(own->velocity) && is_finite(own->angular_velocity));
    }
    carom_free(states.items);
}

void exercise_simulation(carom_simulation *simulation)
{
    carom_simulation_options options = {.size = sizeof options};
    EXPECT(carom_simulation_get_options(simulation, &options) == CAROM_OK);
    expect_finite_states(simulation);
    expect_round_trip(simulation);
    if (options.iterations > MOST_ITERATIONS || options.substeps > MOST_SUBSTEPS) return;

    const carom_status status = carom_simulation_advance(NULL, simulation, 2 * options.step);
    if (status != CAROM_CONFLICT) accepted(status, CAROM_INVALID_INPUT);
    expect_finite_states(simulation);
    expect_round_trip(simulation);
}
