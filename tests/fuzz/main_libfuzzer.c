/* Hands a target to libFuzzer, which has the main(). */
#include "fuzz.h"

/* A fit of spheres takes thousands of steps, so only some inputs may finish one. */
enum { SHORT_PATIENCE = 128, LONG_PATIENCE = 8192, LONG_EVERY = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    run_input(bytes, size, size % LONG_EVERY == 0 ? LONG_PATIENCE : SHORT_PATIENCE);
    return 0;
}
