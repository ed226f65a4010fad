# Every build with tests compiles the fuzzers, so that they keep up. Only `make fuzz` links them.
function(weft_add_fuzz_objects name)
    add_library(fuzz_${name}_objects OBJECT ${name}.c)
    target_include_directories(fuzz_${name}_objects PRIVATE ${PROJECT_SOURCE_DIR}/include
                               ${PROJECT_SOURCE_DIR}/src)
endfunction()

weft_add_fuzz_objects(fuzz)
foreach(name language einsum files cache header)
    weft_add_fuzz_objects(${name})
    if(WEFT_FUZZ)
        add_executable(fuzz_${name})
        target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_objects fuzz_fuzz_objects weft_static)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        list(APPEND fuzzers fuzz_${name})
    endif()
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})
