add_executable(test_ranks test_ranks.c)
target_include_directories(test_ranks PRIVATE .. ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_ranks PRIVATE weft weft_mpi ${CMOCKA_LIBRARY} m)
add_test(NAME test_ranks
         COMMAND ${PROJECT_SOURCE_DIR}/scripts/mpirun.sh -np 4 $<TARGET_FILE:test_ranks>)
# Open MPI does not free all that it allocates, and one test asks for more memory than there is.
set_tests_properties(test_ranks PROPERTIES TIMEOUT 900 ENVIRONMENT
    "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1")
