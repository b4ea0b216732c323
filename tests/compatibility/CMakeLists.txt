# What a release promises to C programs and to saved files. These tests need only the library.

foreach(name c_interface saved_files)
  add_executable(test_${name} ${name}.c)
  target_link_libraries(test_${name} PRIVATE carom::shared)
  # Windows looks for the library beside the program.
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
if(CAROM_FILES)
  target_link_libraries(test_c_interface PRIVATE carom::files_shared)
  target_compile_definitions(test_c_interface PRIVATE HAS_FILES)
endif()

add_test(NAME compatibility_c_interface COMMAND test_c_interface)
foreach(isa IN LISTS CAROM_ISAS)
  add_test(NAME compatibility_saved_files.${isa}
           COMMAND test_saved_files ${CMAKE_CURRENT_BINARY_DIR}/${isa}.carom
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(compatibility_saved_files.${isa} PROPERTIES ENVIRONMENT CAROM_ISA=${isa})
endforeach()
