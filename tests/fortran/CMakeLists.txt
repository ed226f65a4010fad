include(CheckLanguage)
check_language(Fortran)
if(NOT CMAKE_Fortran_COMPILER)
    add_test(NAME test_fortran
             COMMAND ${CMAKE_COMMAND} -E echo "skipped: the Fortran tests need a compiler")
    set_tests_properties(test_fortran PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    return()
endif()

enable_language(Fortran)
if(NOT TARGET weft::fortran)
    include(${PROJECT_SOURCE_DIR}/cmake/weft-fortran.cmake)
endif()
# gfortran takes the length of a string that C allocates for uninitialised.
add_compile_options($<$<Fortran_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_library(fortran_checks STATIC checks.f90)
target_link_libraries(fortran_checks PUBLIC weft::fortran)

foreach(name arrays components fields points stops)
    add_executable(test_fortran_${name} ${name}.f90)
    target_link_libraries(test_fortran_${name} PRIVATE fortran_checks)
    add_test(NAME test_fortran_${name} COMMAND test_fortran_${name})
    set_tests_properties(test_fortran_${name} PROPERTIES
                         ENVIRONMENT WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endforeach()
if(WEFT_SANITIZE)
    # It passes unallocated arrays on purpose, and gfortran takes the address of their first element.
    target_compile_options(test_fortran_arrays PRIVATE -fno-sanitize=null)
endif()
set_tests_properties(test_fortran_stops PROPERTIES FAIL_REGULAR_EXPRESSION "went on"
                     PASS_REGULAR_EXPRESSION "weft: line 1: the name 'sqr' is not defined")

find_package(MPI QUIET COMPONENTS Fortran)
if(TARGET weft_mpi AND MPI_Fortran_HAVE_F90_MODULE)
    add_executable(test_fortran_ranks ranks.f90)
    target_link_libraries(test_fortran_ranks PRIVATE weft::fortran weft::mpi MPI::MPI_Fortran)
    add_test(NAME test_fortran_ranks
             COMMAND ${PROJECT_SOURCE_DIR}/scripts/mpirun.sh -np 2 $<TARGET_FILE:test_fortran_ranks>)
    set_tests_properties(test_fortran_ranks PROPERTIES ENVIRONMENT
                         "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;ASAN_OPTIONS=detect_leaks=0")
endif()
