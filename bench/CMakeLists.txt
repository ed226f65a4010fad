# What Weft is measured against gets the compiler's best for this machine, with fused products.
set(best -O3 -ffp-contract=fast $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:-march=native>)

add_library(bench_loops MODULE loops.c limits.c)
target_compile_options(bench_loops PRIVATE ${best})
target_link_libraries(bench_loops PRIVATE weft OpenMP::OpenMP_C)
set_target_properties(bench_loops PROPERTIES C_VISIBILITY_PRESET default)

set(functions ${PROJECT_SOURCE_DIR}/examples/functions)
add_executable(bench_points points.c)
target_link_libraries(bench_points PRIVATE weft m)
target_include_directories(bench_points SYSTEM PRIVATE ${functions}
                           ${PROJECT_SOURCE_DIR}/include/weft/compat)
target_compile_definitions(bench_points PRIVATE FUNCTIONS="${functions}")
target_compile_options(bench_points PRIVATE ${best})

option(WEFT_BENCH_EIGEN "Build the benchmarks' Eigen peer, which takes a minute" OFF)
if(WEFT_BENCH_EIGEN)
    enable_language(CXX)
    find_package(Eigen3 3.4 REQUIRED NO_MODULE)
    add_library(bench_eigen MODULE contestants/eigen.cpp)
    target_link_libraries(bench_eigen PRIVATE Eigen3::Eigen Threads::Threads)
    target_compile_features(bench_eigen PRIVATE cxx_std_17)
    # The peer gets its own best options in place of Weft's.
    set_target_properties(bench_eigen PROPERTIES COMPILE_OPTIONS "-O3;-DNDEBUG;-march=native")
endif()

if(TARGET weft_mpi)
    add_executable(scaling scaling.c)
    target_link_libraries(scaling PRIVATE weft weft_mpi m)
endif()
