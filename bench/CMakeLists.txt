# carom_bench, and a module for each peer that is found. See docs/benchmarks.md.

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
include_directories(. ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests)

file(GLOB sources CONFIGURE_DEPENDS carom_*.cpp harness/*.cpp inputs/*.cpp workloads/*.cpp)
add_executable(carom_bench main.cpp ${sources})
target_compile_options(carom_bench PRIVATE -Wall -Wextra $<$<BOOL:${CAROM_WERROR}>:-Werror>)
target_link_libraries(carom_bench PRIVATE carom::static ${CMAKE_DL_LIBS})

if(CAROM_FILES)
  add_executable(carom_bench_planning planning/main.c planning/edges.c planning/planner.c)
  target_link_libraries(carom_bench_planning PRIVATE carom::files_static ${JANSSON_LIBRARY})
endif()

include(Peers.cmake)

option(CAROM_PEERS_NATIVE "Compile the code in the peers' headers for this processor" ON)
if(CAROM_PEERS_NATIVE)
  # Eigen must still align its types as it did in the packaged libraries.
  set(native -march=native -DBENCH_NATIVE -DEIGEN_MAX_ALIGN_BYTES=16)
endif()

add_peer(fcl HEADERS fcl/fcl.h Eigen/Core LIBRARIES fcl ccd OPTIONS ${native} -ffp-contract=fast)
add_peer(coal HEADERS coal/collision.h Eigen/Core LIBRARIES coal)
add_peer(libccd HEADERS ccd/ccd.h LIBRARIES ccd OPTIONS ${native} -ffp-contract=fast)
add_peer(bullet HEADERS btBulletCollisionCommon.h
         LIBRARIES BulletCollision-float64 LinearMath-float64
         OPTIONS ${native} -DBT_USE_DOUBLE_PRECISION)
add_peer(bullet32 HEADERS btBulletDynamicsCommon.h
         LIBRARIES BulletDynamics BulletCollision LinearMath OPTIONS ${native})
# These must be the definitions that conda-forge built it with, and Jolt checks that they are.
add_peer(jolt HEADERS Jolt/Jolt.h LIBRARIES Jolt
         OPTIONS -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -ffp-contract=off -fno-rtti -DNDEBUG
                 -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM)
add_peer(cgal HEADERS CGAL/version.h LIBRARIES mpfr gmp OPTIONS ${native} -frounding-math)
add_peer(embree HEADERS embree3/rtcore.h LIBRARIES embree3 OPTIONS ${native})
add_peer(openvdb HEADERS openvdb/openvdb.h tbb/global_control.h LIBRARIES openvdb tbb
         OPTIONS ${native} -ffp-contract=fast)
include(Fcpw.cmake)
