# Each tests/<floor>/test_*.c is a cmocka program. Those of the floors with vector code run once for
# each instruction set, and skip the ones that the processor lacks.

find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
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
foreach(program IN LISTS programs)
  string(REGEX REPLACE "^(.*)/test_(.*)\\.c$" "\\1_\\2" name ${program})
  add_executable(test_${name} ${program})
  target_link_libraries(test_${name} PRIVATE test_support)
  if(program MATCHES "^(io|math)/")
    add_test(NAME ${name} COMMAND test_${name})
    continue()
  endif()
  foreach(isa IN LISTS CAROM_ISAS)
    add_test(NAME ${name}.${isa} COMMAND test_${name})
    set_tests_properties(${name}.${isa} PROPERTIES ENVIRONMENT CAROM_ISA=${isa}
                         SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

if(CAROM_PROGRAM)
  add_subdirectory(cli)
endif()
