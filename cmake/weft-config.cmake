# What find_package(weft) reads. A component is the name of a target, such as `static`.

include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)

if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET weft::fortran)
    get_target_property(weft_fortran_folder weft::weft INTERFACE_INCLUDE_DIRECTORIES)
    string(APPEND weft_fortran_folder /weft/fortran)
    include(${CMAKE_CURRENT_LIST_DIR}/weft-fortran.cmake)
endif()

foreach(weft_component IN LISTS weft_FIND_COMPONENTS)
    if(TARGET weft::${weft_component})
        set(weft_${weft_component}_FOUND TRUE)
    elseif(weft_FIND_REQUIRED_${weft_component})
        set(weft_FOUND FALSE)
        set(weft_NOT_FOUND_MESSAGE "This installation of Weft has no weft::${weft_component}.")
    endif()
endforeach()
