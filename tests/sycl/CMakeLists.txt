# `make sycl` runs these, apart from the other tests.

add_library(disguised_sycl MODULE disguise.c)
target_include_directories(disguised_sycl PRIVATE ${PROJECT_SOURCE_DIR}/src
                           ${PROJECT_SOURCE_DIR}/include)
set(plugin ${PROJECT_BINARY_DIR}/libweft-sycl.so)
target_compile_definitions(disguised_sycl PRIVATE REAL_PLUGIN="${plugin}")
target_link_libraries(disguised_sycl PRIVATE ${CMAKE_DL_LIBS})

add_custom_command(
    OUTPUT test_sycl
    COMMAND ${weft_sycl_compiler} ${weft_sycl_flags} -O0 -I${PROJECT_SOURCE_DIR}/tests
            -idirafter ${CMOCKA_INCLUDE_DIR} -MMD -MF test_sycl.d -MT test_sycl
            ${CMAKE_CURRENT_SOURCE_DIR}/test_sycl.cpp -o test_sycl $<TARGET_FILE:weft>
            -Wl,-rpath,${PROJECT_BINARY_DIR} ${CMOCKA_LIBRARY}
    DEPENDS test_sycl.cpp
    DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/test_sycl.d
    COMMENT "Building SYCL program test_sycl"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(sycl_program ALL DEPENDS test_sycl)
add_dependencies(sycl_program weft)
add_test(NAME sycl_sharing CONFIGURATIONS sycl COMMAND ${CMAKE_CURRENT_BINARY_DIR}/test_sycl)

# Tests of the public interface, which run on whichever device they are given.
function(weft_add_sycl_test name device)
    string(REPLACE ":" "_" prefix ${device})
    add_test(NAME ${prefix}_${name} CONFIGURATIONS sycl COMMAND test_${name})
    set_tests_properties(${prefix}_${name} PROPERTIES
                         ENVIRONMENT "WEFT_DEVICE=${device};WEFT_SYCL_PLUGIN=${plugin}")
endfunction()

foreach(name access custom fields plans tensors)
    weft_add_sycl_test(${name} sycl)
    weft_add_sycl_test(${name} sycl:native)
endforeach()
weft_add_sycl_test(point sycl)
