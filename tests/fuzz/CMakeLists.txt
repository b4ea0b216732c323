# Each fuzz_<name>.c is a fuzz target, with its inputs in seeds/<name>. As a test, it replays those.
# With CAROM_FUZZ it is linked with libFuzzer instead: the target fuzz_<name>_run runs it, and the
# target `fuzz` runs them all. An input that fails is left in this folder of the build, as
# <name>-crash-<hash>. Give it to fuzz_<name> to see the fault again.

set(CAROM_FUZZ_SECONDS 300 CACHE STRING "How long each fuzz target runs")

add_library(fuzz_support OBJECT fuzz.c exercise_shape.c exercise_simulation.c)
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_support PUBLIC carom::static)

# The files that a scene may name.
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
file(COPY seeds/mesh_file/ seeds/saved_shape/ DESTINATION ${scratch})

# Further arguments are libraries.
function(carom_add_fuzz_target name)
  set(target fuzz_${name})
  set(seed_folder ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  add_executable(${target} ${target}.c)
  target_link_libraries(${target} PRIVATE fuzz_support ${ARGN})
  target_compile_definitions(${target} PRIVATE SCRATCH_FOLDER="${scratch}")
  if(CAROM_FUZZ)
    target_sources(${target} PRIVATE main_libfuzzer.c)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
    add_custom_target(${target}_run USES_TERMINAL
                      COMMAND ${CMAKE_COMMAND} -E env UBSAN_OPTIONS=print_stacktrace=1
                              $<TARGET_FILE:${target}> -max_total_time=${CAROM_FUZZ_SECONDS}
                              -timeout=60 -print_funcs=0
                              -dict=${CMAKE_CURRENT_SOURCE_DIR}/numbers.dict
                              -artifact_prefix=${name}- corpus/${name} ${seed_folder})
    add_dependencies(fuzz ${target}_run)
  else()
    target_sources(${target} PRIVATE main_replay.c)
    file(GLOB seeds CONFIGURE_DEPENDS ${seed_folder}/*)
    if(NOT ("${CAROM_FILES_LIBRARIES}" MATCHES draco AND "${CAROM_FILES_LIBRARIES}" MATCHES meshoptimizer))
      list(FILTER seeds EXCLUDE REGEX "/codec_[^/]*$")
    endif()
    add_test(NAME ${target} COMMAND ${target} ${seeds})
  endif()
endfunction()

add_custom_target(fuzz)
foreach(name constructors mesh_file saved_shape saved_state)
  carom_add_fuzz_target(${name})
endforeach()
if(CAROM_FILES)
  foreach(name scene_file robot gltf collada 3mf)
    carom_add_fuzz_target(${name} carom::files_static ${ZIP_LIBRARY})
  endforeach()
endif()
