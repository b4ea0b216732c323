# The static and the shared library, from one set of objects.

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^files/")
set(kernel_sources ${sources})
list(FILTER sources EXCLUDE REGEX "_kernel\\.c$")
list(FILTER kernel_sources INCLUDE REGEX "_kernel\\.c$")

carom_add_kernels(carom_kernels kernels ${kernel_sources})
carom_add_pages(pages)
add_library(carom_objects OBJECT ${sources} ${pages})
target_include_directories(carom_objects PRIVATE ${PROJECT_SOURCE_DIR}/include .)
target_compile_definitions(carom_objects PRIVATE CAROM_EXPORTS)

foreach(kind static shared)
  string(TOUPPER ${kind} library_type)
  add_library(carom_${kind} ${library_type} $<TARGET_OBJECTS:carom_objects> ${kernels})
  add_library(carom::${kind} ALIAS carom_${kind})
  target_include_directories(carom_${kind} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(carom_${kind} PRIVATE Threads::Threads PUBLIC m)
  set_target_properties(carom_${kind} PROPERTIES OUTPUT_NAME carom EXPORT_NAME ${kind}
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
set_target_properties(carom_shared PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})

if(BUILD_SHARED_LIBS)
  add_library(carom::carom ALIAS carom_shared)
else()
  add_library(carom::carom ALIAS carom_static)
endif()

if(CAROM_FILES OR CAROM_PYTHON)
  add_subdirectory(files)
endif()
