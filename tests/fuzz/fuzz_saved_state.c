/* Decodes the input as a saved simulation, and runs it on. */
#include "fuzz.h"
#include "io/saved/format.h"
#include "io/scanner.h"

/* Each saved shape within has an envelope of its own, just after its length. */
static void reseal_shapes(char *bytes, size_t size)
{
    for (size_t at = sizeof(uint64_t); at + SIGNATURE_BYTES <= size; at++) {
        if (bytes[at] != SAVED_SHAPE.signature[0] ||
            memcmp(bytes + at, SAVED_SHAPE.signature, SIGNATURE_BYTES) != 0)
            continue;
        const uint64_t length = load_bits(bytes + at - sizeof length, sizeof length, false);
        if (length <= size - at) reseal(bytes + at, length);
    }
}

bool try_input(char *bytes, size_t size)
{
    reseal_shapes(bytes, size);
    reseal(bytes, size);
    carom_simulation *simulation = NULL;
    if (!accepted(carom_simulation_decode(NULL, bytes, size, &simulation), CAROM_BAD_FILE))
        return false;
    exercise_simulation(simulation);
    carom_simulation_destroy(simulation);
    return true;
}
