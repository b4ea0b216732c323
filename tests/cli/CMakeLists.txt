# Each test_*.py here runs the program as a user would, and needs only pytest.

# A version manager's python3 may hide the system's, which is where a package puts pytest.
foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import pytest" RESULT_VARIABLE failed ERROR_QUIET)
  if(NOT failed)
    set(CAROM_PYTEST_PYTHON ${python} CACHE STRING "A Python that has pytest")
  endif()
endforeach()
if(NOT CAROM_PYTEST_PYTHON)
  message(FATAL_ERROR "The program's tests need Python 3 with pytest")
endif()

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(module IN LISTS modules)
  string(REGEX REPLACE "^test_(.*)\\.py$" "cli_\\1" name ${module})
  add_test(NAME ${name} COMMAND ${CAROM_PYTEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "CAROM_PROGRAM=$<TARGET_FILE:carom_program>;CAROM_EMULATOR=${emulator}")
endforeach()
