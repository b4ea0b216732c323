# The extension module. One build of it serves Python 3.11 and every later version.
# Outside a wheel, the whole package is laid out in the build folder, ready for PYTHONPATH.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS binding/*.c)
add_library(carom_binding OBJECT ${sources})
target_compile_definitions(carom_binding PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(carom_binding PUBLIC carom::static Python::Module Threads::Threads)
set_target_properties(carom_binding PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)

# Makes the package in the current build folder. Further arguments are linked before the library.
function(carom_add_package name)
  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE ${ARGN} carom_binding)
  set_target_properties(${name} PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/carom)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # Another copy of the library in the process must not be confused with this one.
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  if(SKBUILD)
    install(TARGETS ${name} LIBRARY DESTINATION carom)
    return()
  endif()
  set(package ${PROJECT_SOURCE_DIR}/python)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${package} ${package}/carom/*.py)
  foreach(module IN LISTS modules)
    configure_file(${package}/${module} ${module} COPYONLY)
  endforeach()
endfunction()

carom_add_package(carom_python)
