# The SYCL plug-in. DPC++ compiles it, whatever compiles the rest, so it is built by custom commands.

set(WEFT_SYCL_TARGETS "-fsycl-targets=spir64_x86_64,spir64"
    CACHE STRING "What the SYCL plug-in's kernels are compiled for")
set(WEFT_SYCL_LINK_FLAGS "-Xsycl-target-backend=spir64_x86_64 -march=avx2"
    CACHE STRING "Options for those targets")
separate_arguments(targets UNIX_COMMAND "${WEFT_SYCL_TARGETS}")
separate_arguments(link_flags UNIX_COMMAND "${WEFT_SYCL_LINK_FLAGS}")

# icpx uses fast math unless it is told otherwise. The tests compile with these too.
set(weft_sycl_compiler ${WEFT_DPCPP}/bin/icpx -fsycl -Wl,-rpath,${WEFT_DPCPP}/lib
    -Wno-unused-command-line-argument)
set(weft_sycl_flags -std=c++17 -Wall -Wextra $<$<BOOL:${WEFT_WERROR}>:-Werror>
    -fp-model=precise -ffp-contract=off -Wno-overriding-option -I${PROJECT_SOURCE_DIR}/include)
set(weft_sycl_compiler ${weft_sycl_compiler} PARENT_SCOPE)
set(weft_sycl_flags ${weft_sycl_flags} PARENT_SCOPE)
set(flags ${weft_sycl_flags} ${targets} -O2 -DNDEBUG -fPIC -fvisibility=hidden
    -fno-strict-aliasing -Wno-implicit-const-int-float-conversion
    -fsycl-device-code-split=per_kernel -fno-sycl-instrument-device-code
    -I${PROJECT_SOURCE_DIR}/src -D${weft_sycl_interface}
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(objects)
add_custom_target(lint_sycl)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_custom_command(
        OUTPUT ${name}.o
        COMMAND ${weft_sycl_compiler} ${flags} -MMD -MF ${name}.d -c ${source} -o ${name}.o
        DEPENDS ${source}
        DEPFILE ${CMAKE_CURRENT_BINARY_DIR}/${name}.d
        COMMENT "Building SYCL object ${name}.o"
        COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${name}.o)
    add_custom_target(lint_sycl_${name}
        COMMAND ${WEFT_DPCPP}/bin/compiler/clang-tidy --quiet "--header-filter=/sycl\\.h|plugins/sycl/"
                ${source} -- -fsycl -fsycl-host-only -isystem ${WEFT_DPCPP}/include ${flags}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(lint_sycl lint_sycl_${name})
endforeach()

# SYCL's OpenCL adapter would bind to whichever libOpenCL.so.1 the process has already, and see only
# that loader's devices. As a dependency of the plug-in it finds the auxiliary, DPC++'s own, first.
set(own_opencl -Wl,--auxiliary=${WEFT_DPCPP}/lib/libOpenCL.so.1 -L${WEFT_DPCPP}/lib
    -Wl,--no-as-needed -lur_adapter_opencl)
# On a CPU a machine is one work-item, so vectorising across them only lengthens the build fivefold.
set(plugin ${PROJECT_BINARY_DIR}/libweft-sycl.so)
add_custom_command(
    OUTPUT ${plugin}
    COMMAND ${CMAKE_COMMAND} -E env CL_CONFIG_USE_VECTORIZER=false --unset=OCL_ICD_VENDORS
            ${weft_sycl_compiler} ${flags} ${link_flags} -shared ${objects} ${own_opencl}
            -o ${plugin}
    DEPENDS ${objects}
    COMMENT "Linking the SYCL plug-in"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(weft_sycl ALL DEPENDS ${plugin})

if(WEFT_INSTALL)
    install(FILES ${plugin} DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
