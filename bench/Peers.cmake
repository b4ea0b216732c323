# Finds the peers of carom_bench, and builds each one's adapter as a module.

set(CAROM_PEER_PREFIX "$ENV{CONDA_PREFIX}" CACHE PATH
    "A prefix, such as a conda environment, with peers that the system lacks")

set(peer_folder ${CMAKE_CURRENT_BINARY_DIR}/peers)
target_compile_definitions(carom_bench PRIVATE BENCH_PEER_FOLDER="${peer_folder}"
                           BENCH_PEERS=$<JOIN:$<TARGET_PROPERTY:PEERS>,$<COMMA>>)

# Builds peers/<name>.cpp and any peers/<name>_*.cpp, if all its HEADERS and LIBRARIES are found.
#
# The first header decides whether the peer is the system's or the prefix's, and the rest must come
# from the same place. CMake's packages are not used, since they allow only one version of Eigen.
function(add_peer name)
  cmake_parse_arguments(PARSE_ARGV 1 peer "" "" "HEADERS;LIBRARIES;OPTIONS")
  set_property(TARGET carom_bench APPEND PROPERTY PEERS \"${name}\")

  list(GET peer_HEADERS 0 main_header)
  set(where)
  if(CAROM_PEER_PREFIX AND EXISTS ${CAROM_PEER_PREFIX}/include/${main_header})
    set(where PATHS ${CAROM_PEER_PREFIX}/include ${CAROM_PEER_PREFIX}/lib NO_DEFAULT_PATH)
  endif()

  set(folders)
  set(libraries)
  foreach(header IN LISTS peer_HEADERS)
    find_path(found ${header} ${where} PATH_SUFFIXES eigen3 bullet)
    list(APPEND folders ${found})
    unset(found CACHE)
  endforeach()
  foreach(library IN LISTS peer_LIBRARIES)
    find_library(found ${library} ${where})
    list(APPEND libraries ${found})
    unset(found CACHE)
  endforeach()
  if("${folders};${libraries}" MATCHES "-NOTFOUND")
    message(STATUS "Peer ${name}: not found, so the benchmarks will skip it")
    file(REMOVE ${peer_folder}/${name}.so)
    return()
  endif()

  file(GLOB more CONFIGURE_DEPENDS peers/${name}_*.cpp)
  add_library(peer_${name} MODULE peers/${name}.cpp ${more})
  target_include_directories(peer_${name} SYSTEM PRIVATE ${folders})
  target_compile_options(peer_${name} PRIVATE ${peer_OPTIONS})
  target_link_libraries(peer_${name} PRIVATE ${libraries})
  set_target_properties(peer_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${peer_folder})
  add_dependencies(carom_bench peer_${name})
  if(where)
    # A process has one C++ runtime, and the prefix's is the newer.
    set_target_properties(carom_bench PROPERTIES BUILD_RPATH ${CAROM_PEER_PREFIX}/lib)
  endif()
endfunction()
