# A user's project that reads files. It is in C alone, though Draco is in C++.

cmake_minimum_required(VERSION 3.18)
project(reader LANGUAGES C)

find_package(carom REQUIRED)

foreach(target files files_static files_shared)
  add_executable(${target} main.c)
  target_link_libraries(${target} PRIVATE carom::${target})
endforeach()
