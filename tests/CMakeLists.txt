find_library(CMOCKA_LIBRARY cmocka REQUIRED)
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)

# One cmocka program, as one CTest test.
function(weft_add_test name)
    add_executable(${name} ${ARGN})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src
                               ${PROJECT_SOURCE_DIR}/tests ${CMOCKA_INCLUDE_DIR})
    target_link_libraries(${name} PRIVATE weft_static ${CMOCKA_LIBRARY} m)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES
                         ENVIRONMENT "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;WEFT_DEVICE=cpu:jit")
endfunction()

# unit/ tests one layer through its own header, and api/ tests the public headers.
file(GLOB programs CONFIGURE_DEPENDS unit/test_*.c api/test_*.c)
foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    weft_add_test(${name} ${program})
endforeach()

# Those that need no compiler run on cpu:native too.
foreach(name access allocation builder custom fields guest indexed plans products scale steps tensors)
    add_test(NAME native_${name} COMMAND test_${name})
    set_tests_properties(native_${name} PROPERTIES ENVIRONMENT WEFT_DEVICE=cpu:native)
endforeach()

# `scripts/gpu.sh api` runs those that suit any device on a GPU.
foreach(name access builder custom fields indexed io plans point products steps tensors)
    add_test(NAME cuda_api_${name} CONFIGURATIONS cuda COMMAND test_${name})
    set_tests_properties(cuda_api_${name} PROPERTIES ENVIRONMENT WEFT_DEVICE=cuda)
endforeach()

add_subdirectory(math)

add_subdirectory(packet)
add_subdirectory(fortran)
add_subdirectory(kernel)
add_subdirectory(opencl)
if(TARGET weft_mpi)
    add_subdirectory(mpi)
endif()
if(WEFT_DPCPP)
    add_subdirectory(sycl)
endif()

# Those that call Weft from several threads, for `make sanitize-threads`.
set(threaded test_cache test_guest test_paths test_products test_tensors)
add_custom_target(threaded_tests DEPENDS ${threaded} test_kernel_tutorial)
set_tests_properties(${threaded} native_guest native_products PROPERTIES LABELS threads)

foreach(name malloc calloc realloc strdup posix_memalign)
    target_link_options(test_allocation PRIVATE LINKER:--wrap=${name})
endforeach()
target_link_libraries(test_guest PRIVATE OpenMP::OpenMP_C)
# localedef complains of the categories that this locale leaves out, and builds it all the same.
execute_process(COMMAND localedef -c -f ./charmap -i ./comma ${CMAKE_CURRENT_BINARY_DIR}/comma
                WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/api/locale ERROR_QUIET)
target_compile_definitions(test_guest PRIVATE LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
