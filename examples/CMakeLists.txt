# The demo's plain C loop gets the best that the compiler does for this machine without changing
# its arithmetic.
add_executable(demo demo.c)
target_link_libraries(demo PRIVATE weft m)
target_compile_options(demo PRIVATE -O3 -fno-math-errno
                       $<$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>:-march=native>)

foreach(example edges heat kmeans nbody plaquette pion poisson)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE weft m)
endforeach()
target_compile_definitions(poisson PRIVATE FUNCTIONS="${CMAKE_CURRENT_SOURCE_DIR}/functions")

if(TARGET weft_mpi)
    foreach(example plaquette pion)
        target_link_libraries(${example} PRIVATE weft_mpi)
        target_compile_definitions(${example} PRIVATE WITH_MPI)
    endforeach()
endif()
