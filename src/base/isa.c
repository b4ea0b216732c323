#include "base/kernel.h"
#include "carom/base.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *const isa_names[] = {
    [ISA_PLAIN] = "plain", [ISA_NEON] = "neon", [ISA_AVX2] = "avx2", [ISA_AVX512] = "avx512"};

/* Must ask for every extension that cmake/Kernels.cmake enables. */
static bool processor_has(instruction_set isa)
{
#if defined(CAROM_KERNELS_X86)
    __builtin_cpu_init();
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("popcnt");
    if (isa == ISA_AVX2) return avx2;
    if (isa == ISA_AVX512)
        return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
#elif defined(CAROM_KERNELS_ARM)
    if (isa == ISA_NEON) return true;
#endif
    return isa == ISA_PLAIN;
}

static instruction_set choose_isa(void)
{
    const char *wanted = getenv("CAROM_ISA");
    instruction_set widest = ISA_PLAIN;
    for (instruction_set isa = ISA_PLAIN; isa <= ISA_AVX512; isa++) {
        if (!processor_has(isa)) continue;
        if (wanted && strcmp(wanted, isa_names[isa]) == 0) return isa;
        widest = isa;
    }
    return widest;
}

instruction_set crm_active_isa(void)
{
    /* Threads that race here all store the same value. */
    static atomic_int chosen = -1;
    int isa = atomic_load_explicit(&chosen, memory_order_relaxed);
    if (isa < 0) {
        isa = (int)choose_isa();
        atomic_store_explicit(&chosen, isa, memory_order_relaxed);
    }
    return (instruction_set)isa;
}

const char *carom_instruction_set(void)
{
    return isa_names[crm_active_isa()];
}
