# A user's project in one LANGUAGE, which finds Weft installed, or fetches it from SOURCE.
cmake_minimum_required(VERSION 3.21)
project(user ${LANGUAGE})

if(SOURCE)
    include(FetchContent)
    # At this depth the compiler's cache knows the objects from the other builds.
    FetchContent_Declare(weft SOURCE_DIR ${SOURCE} BINARY_DIR ${SOURCE}/build)
    FetchContent_MakeAvailable(weft)
else()
    find_package(weft 0.1 REQUIRED COMPONENTS static)
endif()

if(LANGUAGE STREQUAL Fortran)
    add_executable(main main.f90)
    target_link_libraries(main PRIVATE weft::fortran)
else()
    set_source_files_properties(main.c PROPERTIES LANGUAGE ${LANGUAGE})
    add_executable(main main.c)
    target_link_libraries(main PRIVATE weft::weft)
    add_executable(main_static main.c)
    target_link_libraries(main_static PRIVATE weft::static)
endif()
