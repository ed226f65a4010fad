# These need a driver, which is slow to compile and leaks, so `make test-opencl` runs them apart.
find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND OR WEFT_SANITIZE)
    return()
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)

add_library(lesser_opencl SHARED lesser.c)
set_target_properties(lesser_opencl PROPERTIES C_VISIBILITY_PRESET default)
target_link_options(lesser_opencl PUBLIC LINKER:--no-as-needed)
target_link_libraries(lesser_opencl PUBLIC OpenCL::OpenCL ${CMAKE_DL_LIBS})

foreach(name sharing faults kernels)
    add_executable(test_opencl_${name} test_${name}.c)
    target_include_directories(test_opencl_${name} PRIVATE .. ${CMOCKA_INCLUDE_DIR})
    target_link_libraries(test_opencl_${name} PRIVATE weft lesser_opencl ${CMOCKA_LIBRARY} m
                          Threads::Threads)
endforeach()

function(weft_add_opencl_test name)
    add_test(NAME opencl_${name} CONFIGURATIONS opencl COMMAND ${ARGN})
endfunction()

weft_add_opencl_test(sharing test_opencl_sharing)
weft_add_opencl_test(faults test_opencl_faults)
foreach(name custom point)
    weft_add_opencl_test(${name} env WEFT_DEVICE=opencl $<TARGET_FILE:test_${name}>)
endforeach()
weft_add_opencl_test(lesser_kernels env "LESSER_OPENCL=no-doubles no-wide-atomics small-groups"
                     $<TARGET_FILE:test_opencl_kernels>)

# Oclgrind lacks some of the optimiser's instructions, and succeeds whatever it finds.
find_program(OCLGRIND oclgrind)
if(OCLGRIND)
    weft_add_opencl_test(oclgrind ${OCLGRIND} --check-api --data-races --build-options -cl-opt-disable
                         $<TARGET_FILE:test_opencl_kernels> Oclgrind)
    set_tests_properties(opencl_oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel:|Oclgrind -|OCLGRIND")
else()
    weft_add_opencl_test(oclgrind echo "skipped: Oclgrind is missing")
endif()
