# Each test of the GPU runs on the emulator and, in a build with CUDA, on a card if there is one.
# The emulator's objects take the place of the library's own for src/gpu.

set(gpu ${PROJECT_SOURCE_DIR}/src/gpu)
file(GLOB sources CONFIGURE_DEPENDS ${gpu}/*.c ${gpu}/kernels/*.c emulator/emulator.c)
list(FILTER sources EXCLUDE REGEX "/absent\\.c$")
add_library(gpu_emulator OBJECT ${sources})
target_include_directories(gpu_emulator PUBLIC emulator ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src)
set_target_properties(gpu_emulator PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden)

# Further arguments are linked before the library.
function(add_gpu_test program device)
  string(REGEX REPLACE ".*test_(.*)\\.c$" "gpu_\\1" name ${program})
  add_executable(test_${name}_${device} ${program})
  target_link_libraries(test_${name}_${device} PRIVATE ${ARGN} test_support)
  add_test(NAME ${name}.${device} COMMAND test_${name}_${device})
  if(device STREQUAL cuda)
    set_tests_properties(${name}.${device} PROPERTIES SKIP_RETURN_CODE 77)
    add_dependencies(gpu_tests test_${name}_${device})
  endif()
endfunction()

if(CAROM_CUDA)
  add_custom_target(gpu_tests DEPENDS test_base_context $<TARGET_NAME_IF_EXISTS:carom_python>)
endif()
add_gpu_test(emulator/test_failures.c emulated gpu_emulator)
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(program IN LISTS programs)
  add_gpu_test(${program} emulated gpu_emulator)
  if(CAROM_CUDA)
    add_gpu_test(${program} cuda)
  endif()
endforeach()

if(CAROM_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
  carom_add_package(carom_python_emulated gpu_emulator)
endif()
