# The package `weft`: importable from python/ in the build folder, and packed by scikit-build-core.
enable_language(CXX)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/weft)
file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(weft_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN weft ${core_sources})
set_target_properties(weft_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(weft_python PRIVATE
                           WEFT_MPI_COMPONENT="libweft_mpi.so.${PROJECT_VERSION_MAJOR}")
# Its copy of Weft is hidden, so a process may load another.
target_link_libraries(weft_python PRIVATE weft_static)
target_link_options(weft_python PRIVATE LINKER:--exclude-libs,ALL)
set_property(TARGET weft_python APPEND PROPERTY BUILD_RPATH $ORIGIN/../..) # for the plug-ins

file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/weft weft/*.py*)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/weft/${module} ${package}/${module} SYMBOLIC)
endforeach()

if(SKBUILD)
    # NVIDIA's own Python packages put NVRTC and cuBLAS in these folders of site-packages.
    set(site_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
    foreach(folder nvidia/cu13/lib nvidia/cuda_nvrtc/lib nvidia/cublas/lib)
        set_property(TARGET weft_python APPEND PROPERTY INSTALL_RPATH $ORIGIN/../${folder})
        set_property(TARGET weft_command APPEND PROPERTY INSTALL_RPATH
                     $ORIGIN/../${site_packages}/${folder})
    endforeach()
    if(WEFT_DPCPP)
        install(FILES ${PROJECT_BINARY_DIR}/libweft-sycl.so DESTINATION weft)
        set_property(TARGET weft_command APPEND PROPERTY INSTALL_RPATH
                     $ORIGIN/../${site_packages}/weft)
    endif()
    install(TARGETS weft_python DESTINATION weft)
    install(TARGETS weft_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
