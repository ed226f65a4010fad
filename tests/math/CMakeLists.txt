# These tests run outside compilers on generated code, which the sanitizers would not reach.
if(WEFT_SANITIZE)
    return()
endif()

find_library(MPFR_LIBRARY mpfr)
find_library(GMP_LIBRARY gmp)
if(NOT MPFR_LIBRARY OR NOT GMP_LIBRARY)
    add_test(NAME test_math COMMAND ${CMAKE_COMMAND} -E echo "skipped: the math tests need MPFR")
    set_tests_properties(test_math PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
    return()
endif()

add_library(math_testing OBJECT arguments.c evaluator.c functions.c)
target_include_directories(math_testing PRIVATE ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(math_testing PRIVATE TESTS="${PROJECT_SOURCE_DIR}/tests")

foreach(name test_math_accuracy test_math_tables test_math_targets)
    weft_add_test(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE math_testing ${MPFR_LIBRARY} ${GMP_LIBRARY})
endforeach()

# The tests build this for each target. This copy is for the warnings and the linter.
add_library(math_program OBJECT program.c)
target_include_directories(math_program PRIVATE ${PROJECT_SOURCE_DIR}/tests)
