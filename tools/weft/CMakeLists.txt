# The command sees the public headers alone, and links statically so that it can be copied anywhere.
file(GLOB command_sources CONFIGURE_DEPENDS *.c)
add_executable(weft_command ${command_sources})
target_link_libraries(weft_command PRIVATE weft_static m)
set_target_properties(weft_command PROPERTIES
                      OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
weft_publish(weft_command command)
