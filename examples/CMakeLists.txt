# Each example is a whole program, and a test checks what it prints.

function(carom_add_example name expected)
  add_executable(example_${name} ${name}.c)
  target_link_libraries(example_${name} PRIVATE carom::static)
  add_test(NAME example_${name} COMMAND example_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

carom_add_example(first "^distance -0.25 along z = 1\n$")
carom_add_example(bounce "^bounce at 0.451524 s\nbounce at 1.173961 s\nbounce at 1.751912 s\n$")
