# The extension module, with the readers of files and the program in it. One build of it serves
# Python 3.11 and every later version that has the GIL. A free-threaded one has no stable ABI.
# Outside a wheel, the whole package is laid out in the build folder, ready for PYTHONPATH.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -c "from sysconfig import get_config_var as v
print(v('EXT_SUFFIX') if v('Py_GIL_DISABLED') else '.abi3.so', end='')" OUTPUT_VARIABLE suffix)

file(GLOB sources CONFIGURE_DEPENDS binding/*.c)
add_library(carom_python MODULE ${sources} ${PROJECT_SOURCE_DIR}/src/files/parsers/python.c
            $<TARGET_OBJECTS:carom_files_objects>)
if(suffix STREQUAL .abi3.so)
  target_compile_definitions(carom_python PRIVATE Py_LIMITED_API=0x030B0000)
endif()
target_link_libraries(carom_python PRIVATE carom_program_parts carom_files_settings carom::static
                      $<TARGET_PROPERTY:carom_files_objects,CAROM_LIBRARIES> Python::Module
                      Threads::Threads)
set_target_properties(carom_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX ${suffix}
                      C_VISIBILITY_PRESET hidden LINKER_LANGUAGE C
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/carom)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Another copy of the library in the process must not be confused with this one.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
  target_link_options(carom_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)
endif()

if(SKBUILD)
  install(TARGETS carom_python LIBRARY DESTINATION carom)
  set(CAROM_LICENSES "" CACHE PATH "A folder with the licences of the libraries that the wheel will bundle")
  if(CAROM_LICENSES)
    install(DIRECTORY ${CAROM_LICENSES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  endif()
  return()
endif()

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} carom/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
