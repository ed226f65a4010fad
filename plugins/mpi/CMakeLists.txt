# The MPI component. It needs nothing of the library, so the static command can load it too.
option(WEFT_MPI "Build the MPI component, if MPI is found" ON)
if(WEFT_MPI AND NOT CMAKE_CROSSCOMPILING)
    find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT WEFT_MPI OR NOT MPI_C_FOUND)
    message(STATUS "Building without MPI, which needs Open MPI or MPICH (libopenmpi-dev)")
    return()
endif()

add_library(weft_mpi SHARED file.c ranks.c)
target_include_directories(weft_mpi PRIVATE ${PROJECT_SOURCE_DIR}/src
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(weft_mpi PUBLIC $<BUILD_INTERFACE:MPI::MPI_C>)
set_target_properties(weft_mpi PROPERTIES
                      VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
weft_publish(weft_mpi mpi)
weft_pkg_config(weft-mpi "Weft's lattices over MPI; compile with mpicc" "Requires: weft"
                [[Libs: -L${libdir} -lweft_mpi]])
