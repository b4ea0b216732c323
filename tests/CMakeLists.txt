# Each tests/<floor>/test_*.c is a cmocka program. Those of the floors with vector code run once for
# each instruction set, and skip the ones that the processor lacks. The program and the package are
# tested with pytest, from a Python_EXECUTABLE that has the packages of scripts/requirements.txt.

add_subdirectory(compatibility)
if(WIN32)
  return()
endif()
add_subdirectory(fuzz)

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c exercises/*.c)
file(GLOB probe_sources CONFIGURE_DEPENDS support/*_kernel.c)
list(FILTER support_sources EXCLUDE REGEX "_kernel\\.c$")
set(probes)
if(probe_sources)
  carom_add_kernels(test_probes probes ${probe_sources})
endif()
add_library(test_support STATIC ${support_sources} ${probes})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC carom::static ${CMOCKA_LIBRARY} ${GMP_LIBRARY}
                      Threads::Threads)

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
if(NOT CAROM_FILES)
  list(REMOVE_ITEM programs starve/test_files.c)
endif()
foreach(program IN LISTS programs)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name ${program})
  add_executable(test_${name} ${program})
  target_link_libraries(test_${name} PRIVATE test_support)
  if(name STREQUAL starve_files)
    target_link_libraries(test_${name} PRIVATE carom::files_static)
    target_compile_definitions(test_${name} PRIVATE SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds")
  endif()
  if(program MATCHES "^(io|math|starve|threads)/")
    add_test(NAME ${name} COMMAND test_${name})
    continue()
  endif()
  foreach(isa IN LISTS CAROM_ISAS)
    add_test(NAME ${name}.${isa} COMMAND test_${name})
    set_tests_properties(${name}.${isa} PROPERTIES ENVIRONMENT CAROM_ISA=${isa}
                         SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

# Makes a test of each module that matches a pattern. Further arguments set its environment.
function(carom_add_pytests pattern)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
  foreach(module IN LISTS modules)
    string(REGEX REPLACE "/test_(.*)\\.py$" "_\\1" name ${module})
    add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}")
  endforeach()
endfunction()

if(CAROM_PROGRAM)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  set(environment CAROM_PROGRAM=$<TARGET_FILE:carom_program> CAROM_EMULATOR=${emulator})
  carom_add_pytests(cli/test_*.py ${environment})
  list(APPEND fronts ${environment})

  add_subdirectory(manual)
  carom_add_pytests(manual/test_text.py)
endif()

if(CAROM_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  if(CAROM_SANITIZE MATCHES address)
    # The interpreter has no sanitizer of its own, and does not free all that it holds. The peers
    # throw exceptions, which the sanitizer can follow only if it finds their library at its start.
    foreach(library libasan.so libstdc++.so.6)
      execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${library}
                      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
      string(APPEND preloaded "${path}:")
    endforeach()
    list(APPEND environment LD_PRELOAD=${preloaded} PYTHONMALLOC=malloc
         ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1)
  endif()
  carom_add_pytests(python/test_*.py ${environment})
  carom_add_pytests(manual/test_python.py ${environment})
  list(APPEND fronts ${environment})
endif()

if(TARGET carom_program)
  carom_add_pytests(manual/test_programs.py ${fronts} CAROM_MANUAL=${CMAKE_CURRENT_BINARY_DIR}/manual)
endif()

# The readers are tested through whichever of the program and the package are built.
if(fronts)
  carom_add_pytests(files/test_*.py ${fronts} CAROM_SANITIZE=${CAROM_SANITIZE})
  if(NOT CAROM_PYTHON AND TEST files_cad)
    set_tests_properties(files_cad PROPERTIES DISABLED ON)
  endif()
endif()
