# The command sees the public headers alone, and links statically so that it can be copied anywhere.
file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(weft_command ${command_sources})
target_link_libraries(weft_command PRIVATE weft_static m)
set_target_properties(weft_command PROPERTIES
                      OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# It loads the MPI component by name, from beside itself or from where the library is installed. A
# sanitizer's dlopen() looks only in the older kind of path.
target_compile_definitions(weft_command PRIVATE
                           WEFT_MPI_COMPONENT="libweft_mpi.so.${PROJECT_VERSION_MAJOR}")
set_property(TARGET weft_command APPEND PROPERTY BUILD_RPATH $ORIGIN)
target_link_options(weft_command PRIVATE $<$<BOOL:${WEFT_SANITIZE}>:LINKER:--disable-new-dtags>)
weft_publish(weft_command command)
