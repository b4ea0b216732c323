# The carom program. It sees the library through the public headers alone.

find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_package(Iconv REQUIRED) # Part of the C library on Linux.

# All but main(), so that the fuzz targets can call the readers.
file(GLOB sources CONFIGURE_DEPENDS command.c commands/*.c input/*.c output/*.c picture/*.c
     support/*.c)
add_library(carom_program_parts OBJECT ${sources})
target_include_directories(carom_program_parts PUBLIC .)
target_include_directories(carom_program_parts SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(carom_program_parts PUBLIC carom::static ${JANSSON_LIBRARY} Iconv::Iconv)

add_executable(carom_program main.c)
target_link_libraries(carom_program PRIVATE carom_program_parts)
set_target_properties(carom_program PROPERTIES OUTPUT_NAME carom
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CAROM_ASSIMP)
  find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
  find_library(ASSIMP_LIBRARY assimp)
endif()
if(CAROM_ASSIMP AND ASSIMP_INCLUDE_DIR AND ASSIMP_LIBRARY)
  file(GLOB import_sources CONFIGURE_DEPENDS import/*.c)
  target_sources(carom_program_parts PRIVATE ${import_sources})
  target_compile_definitions(carom_program_parts PUBLIC CAROM_HAS_ASSIMP)
  target_include_directories(carom_program_parts SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
  target_link_libraries(carom_program_parts PUBLIC ${ASSIMP_LIBRARY})
else()
  message(STATUS "Without Assimp, the carom program will not read glTF or COLLADA")
endif()
