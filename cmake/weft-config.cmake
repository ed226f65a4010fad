# What find_package(weft) reads. A component is the name of a target, such as `static`.

include(${CMAKE_CURRENT_LIST_DIR}/weft-targets.cmake)

foreach(weft_component IN LISTS weft_FIND_COMPONENTS)
    if(TARGET weft::${weft_component})
        set(weft_${weft_component}_FOUND TRUE)
    elseif(weft_FIND_REQUIRED_${weft_component})
        set(weft_FOUND FALSE)
        set(weft_NOT_FOUND_MESSAGE "This installation of Weft has no weft::${weft_component}.")
    endif()
endforeach()
