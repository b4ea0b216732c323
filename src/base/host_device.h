/* Geometry that the GPU runs too.
 *
 * nvcc compiles the files that gpu/kernels.cu lists as C++, so they keep to what both languages
 * share, and mark each routine HOST_DEVICE. Such a routine calls only others like it, and never
 * recurses. */
#ifndef CAROM_BASE_HOST_DEVICE_H
#define CAROM_BASE_HOST_DEVICE_H

#ifdef COMPILING_FOR_GPU
#define HOST_DEVICE __device__
#define ON_GPU 1
/* The GPU reads copies of the host's structs, and never these members. */
#define ATOMIC(type) type
#else
#include <stdatomic.h>
#define HOST_DEVICE
#define ON_GPU 0
#define ATOMIC(type) _Atomic(type)
#endif

/* For a long routine that is rarely needed, or from several places. nvcc would copy it into each,
 * together with its stack, which a GPU reserves for all of its threads. */
#define OUT_OF_LINE __attribute__((noinline))

#endif
