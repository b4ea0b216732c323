# A toolchain file: cross-compiles for 64-bit ARM Linux, and runs the tests under qemu.
# CAROM_ARM_LIBRARIES is a folder where the ARM packages of cmocka and GMP are unpacked.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(c_library /usr/aarch64-linux-gnu)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L ${c_library} -E CAROM_TEST_EMULATED=1)

set(CMAKE_FIND_ROOT_PATH ${CAROM_ARM_LIBRARIES} ${c_library})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CAROM_ARM_LIBRARIES)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${CAROM_ARM_LIBRARIES}/usr/include
    ${CAROM_ARM_LIBRARIES}/usr/include/aarch64-linux-gnu)
