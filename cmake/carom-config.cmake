# Defines carom::static and carom::shared, and carom::carom for the one that BUILD_SHARED_LIBS asks for.
# If carom_files was installed, carom::files_static, carom::files_shared and carom::files are the same.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake")

if(BUILD_SHARED_LIBS)
  set(carom_kind shared)
else()
  set(carom_kind static)
endif()
if(NOT TARGET carom::carom)
  add_library(carom::carom INTERFACE IMPORTED)
  target_link_libraries(carom::carom INTERFACE carom::${carom_kind})
endif()
if(TARGET carom::files_static AND NOT TARGET carom::files)
  add_library(carom::files INTERFACE IMPORTED)
  target_link_libraries(carom::files INTERFACE carom::files_${carom_kind})
endif()
unset(carom_kind)
