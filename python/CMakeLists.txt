# The extension module. One build of it serves Python 3.11 and every later version.
# Outside a wheel, the whole package is laid out in the build folder, ready for PYTHONPATH.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS binding/*.c)
add_library(carom_python MODULE ${sources})
target_compile_definitions(carom_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(carom_python PRIVATE carom::static Python::Module Threads::Threads)
set_target_properties(carom_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                      C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/carom)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Another copy of the library in the process must not be confused with this one.
  target_link_options(carom_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  install(TARGETS carom_python LIBRARY DESTINATION carom)
  return()
endif()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} carom/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
