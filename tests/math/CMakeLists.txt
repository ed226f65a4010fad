find_library(MPFR_LIBRARY mpfr REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)

add_library(math_testing OBJECT arguments.c evaluator.c functions.c)
target_include_directories(math_testing PRIVATE ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)

foreach(name test_math_accuracy test_math_targets)
    weft_add_test(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE math_testing ${MPFR_LIBRARY} ${GMP_LIBRARY})
endforeach()
