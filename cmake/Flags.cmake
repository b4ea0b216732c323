# The language, the warnings and the arithmetic that all of the project's C code shares.

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "carom needs GCC or Clang, for their vector extensions")
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

# The error bounds count each rounding, so these also undo what an enclosing project may have set.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno)

# An enclosing project that names no build type would otherwise get unoptimised vector code.
add_compile_options($<$<CONFIG:>:-O3>)
add_compile_definitions($<$<CONFIG:>:NDEBUG>)

set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
    -Wmissing-prototypes -Wvla -Wundef -Wformat=2)
if(MINGW)
  # Formats are checked against Microsoft's printf, though _GNU_SOURCE selects the standard one.
  # And isnan() names its float version too, whatever its argument.
  list(REMOVE_ITEM warnings -Wformat=2)
  list(APPEND warnings -Wno-format -Wno-float-conversion)
endif()
if(CAROM_WERROR)
  list(APPEND warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${warnings}>")

if(CAROM_SANITIZE)
  add_compile_options(-fsanitize=${CAROM_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CAROM_SANITIZE})
endif()
