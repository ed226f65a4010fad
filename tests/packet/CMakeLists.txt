weft_add_test(test_packet_source test_source.c)

weft_add_test(test_packet_ahead test_ahead.c)
target_compile_options(test_packet_ahead PRIVATE -fno-math-errno -Wno-psabi)

# The rest runs outside compilers on generated code, which the sanitizers would not reach.
if(WEFT_SANITIZE)
    return()
endif()

find_library(NVRTC_LIBRARY nvrtc PATHS /usr/local/cuda/lib64)
weft_add_test(test_packet_vocabulary test_vocabulary.c generate.c)
target_compile_definitions(test_packet_vocabulary PRIVATE ROOT="${PROJECT_SOURCE_DIR}"
                           NVRTC_LIBRARY="${NVRTC_LIBRARY}")
target_link_libraries(test_packet_vocabulary PRIVATE ${CMAKE_DL_LIBS})

# That test builds these for each target. This copy is for the warnings and the linter.
add_library(packet_checker OBJECT check.c operands.c reference.c unfused.c)
target_include_directories(packet_checker PRIVATE ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
