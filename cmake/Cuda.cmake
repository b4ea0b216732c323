# Finds nvcc and the CUDA runtime, for src/gpu.

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(for_cards_at_hand ON)
endif()
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(FATAL_ERROR "CAROM_CUDA needs nvcc; put it on the PATH, or name it in CUDACXX")
endif()
enable_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL NVIDIA OR CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "CAROM_CUDA needs nvcc 12 or later")
endif()
# Otherwise the driver would compile the kernels when a program first starts.
if(for_cards_at_hand AND CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
  set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}" CACHE STRING "GPUs to build for" FORCE)
endif()
find_package(CUDAToolkit REQUIRED)

# Nothing is fused, as on the CPU. The shared files are C, in which a narrowing initialiser is fine.
set(CAROM_CUDA_FLAGS -std=c++17 --fmad=false --expt-relaxed-constexpr -diag-suppress=177,2361
    "$<$<BOOL:${CAROM_WERROR}>:-Werror=all-warnings>")
set(CAROM_CUDA_LIBRARIES CUDA::cudart_static stdc++)
