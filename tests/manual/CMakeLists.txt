# The C programs of the manual, with the compiler and the flags of the rest.

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} pages.py)
execute_process(COMMAND ${Python_EXECUTABLE} -B pages.py ${CMAKE_CURRENT_BINARY_DIR}
                WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                OUTPUT_VARIABLE programs RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Cannot extract the C programs of the manual")
endif()

foreach(name IN LISTS programs)
  add_executable(manual_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  target_link_libraries(manual_${name} PRIVATE carom::files_shared)
endforeach()
