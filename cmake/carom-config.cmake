# Defines carom::static and carom::shared, and carom::carom for the one that BUILD_SHARED_LIBS asks for.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake")

if(NOT TARGET carom::carom)
  add_library(carom::carom INTERFACE IMPORTED)
  if(BUILD_SHARED_LIBS)
    target_link_libraries(carom::carom INTERFACE carom::shared)
  else()
    target_link_libraries(carom::carom INTERFACE carom::static)
  endif()
endif()
