# Defines weft::fortran, which is built from the sources in `weft_fortran_folder` by the including
# project's own compiler, because a module file suits only the compiler that wrote it.

get_filename_component(weft_compiler ${CMAKE_Fortran_COMPILER} REALPATH)
get_filename_component(weft_compiler_folder ${weft_compiler} DIRECTORY)
find_file(WEFT_FORTRAN_HEADER ISO_Fortran_binding.h NO_DEFAULT_PATH
          PATHS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${weft_compiler_folder}
          PATH_SUFFIXES ../include ../include/flang
          DOC "The Fortran compiler's own ISO_Fortran_binding.h")
if(NOT WEFT_FORTRAN_HEADER)
    message(STATUS "No weft::fortran: set WEFT_FORTRAN_HEADER to your ISO_Fortran_binding.h")
    return()
endif()

enable_language(C)
add_library(weft_fortran STATIC EXCLUDE_FROM_ALL ${weft_fortran_folder}/weft.F90
            ${weft_fortran_folder}/weft_fortran.c)
add_library(weft::fortran ALIAS weft_fortran)
set_target_properties(weft_fortran PROPERTIES POSITION_INDEPENDENT_CODE ON
                      Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/weft-modules)
target_compile_definitions(weft_fortran PRIVATE
                           $<$<COMPILE_LANGUAGE:C>:WEFT_FORTRAN_HEADER="${WEFT_FORTRAN_HEADER}">)
target_include_directories(weft_fortran INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/weft-modules)
target_link_libraries(weft_fortran PUBLIC weft::weft)
