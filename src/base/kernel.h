/* Choosing vector code at run time.
 *
 * A file named *_kernel.c is compiled once for each instruction set, with KERNEL_ISA set to its
 * name. It defines its entry points as KERNEL(name). A header declares all the versions with
 * DECLARE_KERNEL, and ordinary code calls ACTIVE_KERNEL(name), once for a whole traversal. */
#ifndef CAROM_BASE_KERNEL_H
#define CAROM_BASE_KERNEL_H

typedef enum instruction_set { ISA_PLAIN, ISA_NEON, ISA_AVX2, ISA_AVX512 } instruction_set;

instruction_set crm_active_isa(void);

#define KERNEL_JOIN(name, isa) name##_##isa
#define KERNEL_FOR(name, isa) KERNEL_JOIN(name, isa)
#define KERNEL(name) KERNEL_FOR(name, KERNEL_ISA)

#if defined(CAROM_KERNELS_X86)
#define DECLARE_KERNEL(result, name, ...)                                                          \
    result name##_plain(__VA_ARGS__), name##_avx2(__VA_ARGS__), name##_avx512(__VA_ARGS__)
#define ACTIVE_KERNEL(name)                                                                        \
    (((__typeof__(name##_plain) *const[]){                                                         \
        [ISA_PLAIN] = name##_plain, [ISA_AVX2] = name##_avx2, [ISA_AVX512] = name##_avx512})       \
         [crm_active_isa()])
#elif defined(CAROM_KERNELS_ARM)
#define DECLARE_KERNEL(result, name, ...) result name##_plain(__VA_ARGS__), name##_neon(__VA_ARGS__)
#define ACTIVE_KERNEL(name) (crm_active_isa() == ISA_NEON ? name##_neon : name##_plain)
#else
#define DECLARE_KERNEL(result, name, ...) result name##_plain(__VA_ARGS__)
#define ACTIVE_KERNEL(name) name##_plain
#endif

#endif
