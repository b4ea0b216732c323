# A user's project. It fetches carom from CAROM_URL if that is set, and else finds an installed one.

cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C CXX)

if(CAROM_URL)
  include(FetchContent)
  FetchContent_Declare(carom GIT_REPOSITORY ${CAROM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(carom)
else()
  find_package(carom ${CAROM_LEAST_VERSION} REQUIRED)
endif()

foreach(language c cpp)
  foreach(target carom static shared)
    add_executable(${language}_${target} main.${language})
    target_link_libraries(${language}_${target} PRIVATE carom::${target})
  endforeach()
endforeach()
