# The kernel builder's tests take their device from the environment, which CTest sets for each run.
# `make test-opencl`, `make sycl` and scripts/gpu.sh pick the runs on their devices.
function(weft_add_kernel_run name label setting)
    add_test(NAME ${label}_kernel_${name} COMMAND test_kernel_${name} ${ARGN})
    set_tests_properties(${label}_kernel_${name} PROPERTIES ENVIRONMENT "${setting}")
endfunction()

foreach(name tutorial body scalars lanes programs pipelines random settings refusals)
    weft_add_test(test_kernel_${name} test_${name}.c)
    weft_add_kernel_run(${name} cuda WEFT_DEVICE=cuda CONFIGURATIONS cuda)
endforeach()

foreach(name tutorial body scalars lanes programs pipelines)
    weft_add_kernel_run(${name} sm_90
                        "WEFT_TEST_TARGET=sm_90;WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
    if(NOT WEFT_SANITIZE)
        weft_add_kernel_run(${name} opencl WEFT_DEVICE=opencl CONFIGURATIONS opencl)
    endif()
    if(WEFT_DPCPP)
        weft_add_kernel_run(${name} sycl
                            "WEFT_DEVICE=sycl;WEFT_SYCL_PLUGIN=${PROJECT_BINARY_DIR}/libweft-sycl.so"
                            CONFIGURATIONS sycl)
    endif()
endforeach()

# Intel's compiler keeps memory until the process ends, which LeakSanitizer would report.
if(NOT WEFT_SANITIZE)
    weft_add_test(test_kernel_intel test_intel.c)
endif()

set_tests_properties(test_kernel_tutorial PROPERTIES LABELS threads)
