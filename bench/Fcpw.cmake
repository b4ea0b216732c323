# FCPW comes as a Python module, which scripts/setup.sh installs for the system's Python.

set_property(TARGET carom_bench APPEND PROPERTY PEERS \"fcpw\")
set(fcpw_folder ${CAROM_PEER_PREFIX}/fcpw)
if(EXISTS ${fcpw_folder}/fcpw)
  set(Python3_EXECUTABLE /usr/bin/python3)
  find_package(Python3 QUIET COMPONENTS Interpreter Development.Embed)
endif()
if(NOT Python3_Development.Embed_FOUND)
  message(STATUS "Peer fcpw: not found, so the benchmarks will skip it")
  file(REMOVE ${peer_folder}/fcpw.so)
  return()
endif()

add_library(peer_fcpw MODULE peers/fcpw.cpp)
target_compile_definitions(peer_fcpw PRIVATE BENCH_PYTHON="${Python3_EXECUTABLE}"
                           BENCH_FCPW_FOLDER="${fcpw_folder}")
target_link_libraries(peer_fcpw PRIVATE Python3::Python ${CMAKE_DL_LIBS})
set_target_properties(peer_fcpw PROPERTIES PREFIX "" OUTPUT_NAME fcpw
                      LIBRARY_OUTPUT_DIRECTORY ${peer_folder})
add_dependencies(carom_bench peer_fcpw)
