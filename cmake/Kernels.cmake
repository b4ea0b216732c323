# Compiles vector code once for each instruction set of the target; see src/base/kernel.h.

include(CheckCSourceCompiles)
check_c_source_compiles("int main(void) { return __x86_64__; }" CAROM_TARGET_X86)
check_c_source_compiles("int main(void) { return __aarch64__; }" CAROM_TARGET_ARM)

set(CAROM_ISAS plain)
if(CAROM_TARGET_X86)
  list(APPEND CAROM_ISAS avx2 avx512)
  add_compile_definitions(CAROM_KERNELS_X86)
  # GCC's generic tuning copies and clears small structs with `rep`, which is slow to start on any
  # processor. This changes no instruction set.
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-mtune=znver2>)
elseif(CAROM_TARGET_ARM)
  list(APPEND CAROM_ISAS neon)
  add_compile_definitions(CAROM_KERNELS_ARM)
endif()

set(CAROM_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # There GCC spills wide vectors to a stack that it has not aligned for them (its bug 54412).
  list(APPEND CAROM_FLAGS_avx2 -Wa,-muse-unaligned-vector-move)
endif()
set(CAROM_FLAGS_avx512 ${CAROM_FLAGS_avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)

# Makes an object library of the sources for each instruction set, and lists the objects in `result`.
function(carom_add_kernels name result)
  set(objects)
  foreach(isa IN LISTS CAROM_ISAS)
    string(TOUPPER ${isa} upper_isa)
    add_library(${name}_${isa} OBJECT ${ARGN})
    target_include_directories(${name}_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/include
                               ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${name}_${isa} PRIVATE KERNEL_ISA=${isa} LANES_${upper_isa})
    target_compile_options(${name}_${isa} PRIVATE ${CAROM_FLAGS_${isa}})
    list(APPEND objects $<TARGET_OBJECTS:${name}_${isa}>)
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()
