cmake_minimum_required(VERSION 3.21)
project(weft VERSION 0.1.0 LANGUAGES C DESCRIPTION "Fused kernels from tensor and lattice expressions")

option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_EXAMPLES "Build the examples and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_PYTHON "Build the Python package, which needs nanobind" OFF)
option(WEFT_WERROR "Treat warnings as errors" OFF)
option(WEFT_LIBZIP "Read and write .npz files, if libzip is found" ON)
option(WEFT_SANITIZE "Build with AddressSanitizer and UBSan, and verify after each pass" OFF)
set(WEFT_DPCPP "" CACHE PATH "Where DPC++ is installed, to build the SYCL plug-in")

set(weft_fortran_folder ${PROJECT_SOURCE_DIR}/bindings/fortran)
if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    # Where `make setup` may have put NVRTC and cuBLAS. Installing removes this path.
    file(GLOB CMAKE_BUILD_RPATH .venv/lib/python3*/site-packages/nvidia/*/lib)
else()
    # Another project builds only the parts that it links, optimised even with no build type.
    if(NOT WEFT_INSTALL)
        set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")
    if(CMAKE_Fortran_COMPILER_LOADED)
        include(cmake/weft-fortran.cmake)
    endif()
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${WEFT_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
if(WEFT_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g -UNDEBUG)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

# The library's objects. Tests link the static archive, and so reach its hidden symbols.
file(GLOB sources CONFIGURE_DEPENDS src/*/*.c src/backend/*/*.c)
add_library(weft_objects OBJECT ${sources})
target_include_directories(weft_objects PUBLIC include PRIVATE src)
target_compile_definitions(weft_objects PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft_objects PUBLIC OpenMP::OpenMP_C Threads::Threads m ${CMAKE_DL_LIBS})
target_link_libraries(weft_objects PUBLIC ZLIB::ZLIB)

find_path(LIBZIP_INCLUDE_DIR zip.h)
find_library(LIBZIP_LIBRARY zip)
if(WEFT_LIBZIP AND LIBZIP_INCLUDE_DIR AND LIBZIP_LIBRARY)
    set_source_files_properties(src/io/npz_missing.c src/io/npz_read.c src/io/npz_write.c PROPERTIES
        COMPILE_DEFINITIONS WEFT_HAVE_LIBZIP INCLUDE_DIRECTORIES ${LIBZIP_INCLUDE_DIR})
    target_link_libraries(weft_objects PUBLIC ${LIBZIP_LIBRARY})
else()
    message(STATUS "Building without .npz files, which need libzip (libzip-dev, libzip-devel)")
endif()

include(cmake/loops.cmake)
include(cmake/embed.cmake)
file(GLOB templates CONFIGURE_DEPENDS src/packet/instance.h src/packet/pair.h
     src/packet/vocabulary/*.h src/packet/math/*.h src/packet/math/generated/*.h)
weft_embed(weft_objects weft_packet_templates ${PROJECT_SOURCE_DIR}/src ${templates})
set(device ${PROJECT_SOURCE_DIR}/src/emit/device)
weft_embed(weft_objects weft_call_templates ${device} ${device}/opening.h ${device}/standard.h
           ${device}/library.h)
weft_embed(weft_objects weft_ceed_headers ${PROJECT_SOURCE_DIR}/include/weft/compat
           ${PROJECT_SOURCE_DIR}/include/weft/compat/ceed/types.h)
weft_embed(weft_objects weft_export_templates ${PROJECT_SOURCE_DIR}/src
           ${PROJECT_SOURCE_DIR}/src/export/templates/opening.h
           ${PROJECT_SOURCE_DIR}/src/export/templates/running.h)

add_library(weft SHARED)
add_library(weft_static STATIC)
foreach(library weft weft_static)
    target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:weft_objects>)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME weft)
endforeach()
set_target_properties(weft PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

include(cmake/install.cmake)
weft_publish(weft weft)
weft_publish(weft_static static)

file(RELATIVE_PATH lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
# The library takes only a SYCL plug-in that was built from the same versions of these headers.
set(digests)
foreach(header backend/sycl/plugin.h interpret/tape.h base/op.h base/failure.h)
    file(SHA1 ${PROJECT_SOURCE_DIR}/src/${header} digest)
    string(SUBSTRING ${digest} 0 4 digest)
    string(APPEND digests ${digest})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
endforeach()
set(weft_sycl_interface WEFT_SYCL_INTERFACE="${PROJECT_VERSION}/${digests}")
set_property(SOURCE src/backend/sycl/loader.c PROPERTY
             COMPILE_DEFINITIONS ${weft_sycl_interface} WEFT_LIB_FROM_BIN="${lib_from_bin}")
if(SKBUILD AND NOT WEFT_DPCPP AND EXISTS ${PROJECT_SOURCE_DIR}/.dpcpp/bin/icpx)
    set(WEFT_DPCPP ${PROJECT_SOURCE_DIR}/.dpcpp) # where `make sycl` put it
endif()
if(WEFT_DPCPP)
    add_subdirectory(plugins/sycl)
endif()

add_subdirectory(plugins/mpi)
add_subdirectory(tools/weft)
if(WEFT_PYTHON)
    add_subdirectory(bindings/python)
endif()
if(WEFT_EXAMPLES)
    add_subdirectory(examples)
    add_subdirectory(bench)
endif()

if(WEFT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
