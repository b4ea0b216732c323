# The readers of scenes, robots, glTF, COLLADA and 3MF. All but the bindings of the parsers is one set of
# objects, to which the Python package adds bindings of its own.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^parsers/")
add_library(carom_files_objects OBJECT ${sources})
add_library(carom_files_settings INTERFACE)
target_include_directories(carom_files_settings INTERFACE ${PROJECT_SOURCE_DIR}/include ..)
target_link_libraries(carom_files_objects PRIVATE carom_files_settings)

find_package(Iconv REQUIRED) # Part of the C library on Linux.
set(libraries)
if(NOT Iconv_IS_BUILT_IN)
  list(APPEND libraries ${Iconv_LIBRARIES})
endif()

# Adds a library to `libraries`, and its headers to what the readers see.
function(carom_find name header)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${header})
  find_library(${prefix}_LIBRARY ${name})
  if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY)
    target_include_directories(carom_files_settings SYSTEM INTERFACE ${${prefix}_INCLUDE_DIR})
    set(libraries ${libraries} ${${prefix}_LIBRARY} PARENT_SCOPE)
    set(has_${name} TRUE PARENT_SCOPE)
  endif()
endfunction()

if(CAROM_CODECS)
  carom_find(meshoptimizer meshoptimizer.h)
  if(CMAKE_CXX_COMPILER_LOADED)
    carom_find(draco draco/compression/decode.h)
  endif()
endif()
if(has_meshoptimizer)
  target_sources(carom_files_objects PRIVATE parsers/meshopt.c)
  target_compile_definitions(carom_files_objects PRIVATE CAROM_HAS_MESHOPT)
else()
  message(STATUS "Without meshoptimizer, carom will not read glTF that is compressed with it")
endif()
if(has_draco)
  target_sources(carom_files_objects PRIVATE parsers/draco.cpp)
  target_compile_definitions(carom_files_objects PRIVATE CAROM_HAS_DRACO)
  target_compile_features(carom_files_objects PRIVATE cxx_std_17)
  set_target_properties(carom_files_objects PROPERTIES CXX_VISIBILITY_PRESET hidden)
  list(APPEND libraries stdc++)
else()
  message(STATUS "Without Draco and a C++ compiler, carom will not read glTF that is compressed with it")
endif()
set_target_properties(carom_files_objects PROPERTIES CAROM_LIBRARIES "${libraries}")

if(NOT CAROM_FILES)
  return()
endif()

carom_find(jansson jansson.h)
carom_find(expat expat.h)
carom_find(zip zip.h)
if(NOT (has_jansson AND has_expat AND has_zip))
  message(FATAL_ERROR "carom_files needs jansson, expat and libzip. On Debian, install libjansson-dev, "
          "libexpat1-dev and libzip-dev. For the core library alone, set CAROM_PROGRAM and CAROM_FILES to OFF.")
endif()
add_library(carom_files_parsers OBJECT parsers/jansson.c parsers/expat.c parsers/libzip.c parsers/no_cad.c)
target_link_libraries(carom_files_parsers PRIVATE carom_files_settings)
set(CAROM_FILES_LIBRARIES ${libraries} CACHE INTERNAL "What carom_files is linked with")

foreach(kind static shared)
  string(TOUPPER ${kind} library_type)
  add_library(carom_files_${kind} ${library_type} $<TARGET_OBJECTS:carom_files_objects>
              $<TARGET_OBJECTS:carom_files_parsers>)
  add_library(carom::files_${kind} ALIAS carom_files_${kind})
  target_link_libraries(carom_files_${kind} PUBLIC carom_${kind} PRIVATE ${libraries})
  set_target_properties(carom_files_${kind} PROPERTIES OUTPUT_NAME carom_files EXPORT_NAME files_${kind}
                        LINKER_LANGUAGE C ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(carom_files_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CAROM_SANITIZE)
  # So that a core function which lacks SHARED_API is noticed here, and not when a program starts.
  target_link_options(carom_files_shared PRIVATE LINKER:--no-undefined)
endif()

if(BUILD_SHARED_LIBS)
  add_library(carom::files ALIAS carom_files_shared)
else()
  add_library(carom::files ALIAS carom_files_static)
endif()
