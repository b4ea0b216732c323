# The carom program. It sees the libraries through the public headers alone. All but main() is one
# set of objects, which the Python package holds too.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(carom_program_parts OBJECT ${sources})
target_include_directories(carom_program_parts PUBLIC . ${PROJECT_SOURCE_DIR}/include)
set_target_properties(carom_program_parts PROPERTIES POSITION_INDEPENDENT_CODE ON
                      C_VISIBILITY_PRESET hidden)

if(CAROM_PROGRAM)
  add_executable(carom_program main.c)
  target_link_libraries(carom_program PRIVATE carom_program_parts carom::files_static)
  set_target_properties(carom_program PROPERTIES OUTPUT_NAME carom
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
