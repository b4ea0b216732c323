/* Hands a target to libFuzzer, which has the main(). */
#include "fuzz.h"
#include "io/saved/checksum.h"

/* A fit of spheres takes thousands of steps, so only some inputs may finish one. They are picked
 * by checksum, which a mutation does not inherit. */
enum { SHORT_PATIENCE = 128, LONG_PATIENCE = 8192, LONG_EVERY = 128 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const bool is_chosen = crm_checksum(bytes, size) % LONG_EVERY == 0;
    run_input(bytes, size, is_chosen ? LONG_PATIENCE : SHORT_PATIENCE);
    return 0;
}
