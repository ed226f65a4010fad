# What other projects see of Weft, whether they include its source or find it installed. Every
# installed path is relative to another, so the tree can be moved.
#
#   weft_publish(TARGET NAME)              offers TARGET as weft::NAME, and installs it
#   weft_pkg_config(NAME DESCRIPTION LINE...)   installs NAME.pc, which ends with these lines

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(weft_package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

function(weft_publish target name)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
        add_executable(weft::${name} ALIAS ${target})
        file(RELATIVE_PATH to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    else()
        add_library(weft::${name} ALIAS ${target})
        set(to_lib .)
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_lib})
    if(WEFT_INSTALL)
        install(TARGETS ${target} EXPORT weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    endif()
endfunction()

function(weft_pkg_config name description)
    if(NOT WEFT_INSTALL)
        return()
    endif()
    set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH to_include ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    list(JOIN ARGN "\n" lines)
    file(CONFIGURE OUTPUT ${name}.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@to_include@

Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
@lines@
]])
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(NOT WEFT_INSTALL)
    return()
endif()

# The archive names its libraries plainly. OpenMP's target exists only where C is enabled, and the
# runtime must be the one that Weft was compiled for.
set(needed ${OpenMP_C_LIB_NAMES} pthread z m ${CMAKE_DL_LIBS})
if(WEFT_LIBZIP AND LIBZIP_INCLUDE_DIR AND LIBZIP_LIBRARY)
    list(PREPEND needed zip)
endif()
list(REMOVE_DUPLICATES needed)
target_link_libraries(weft_static INTERFACE "$<INSTALL_INTERFACE:${needed}>")
list(JOIN needed " -l" needed)
weft_pkg_config(weft "${PROJECT_DESCRIPTION}" [[Cflags: -I${includedir}]]
                [[Libs: -L${libdir} -Wl,-rpath,${libdir} -lweft]] "Libs.private: -l${needed}"
                [[fortran=${includedir}/weft/fortran]]
                [[fortran_sources=${fortran}/weft.F90 ${fortran}/weft_fortran.c]])

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${weft_fortran_folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft)
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${weft_package_folder})
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/weft-config.cmake cmake/weft-fortran.cmake
        ${PROJECT_BINARY_DIR}/weft-config-version.cmake DESTINATION ${weft_package_folder})
