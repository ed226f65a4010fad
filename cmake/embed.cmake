# Embeds text files in a target:
#
#   weft_embed(TARGET SYMBOL BASE_FOLDER FILE...)
#
# defines `const char *const SYMBOL[][2]`. Each row is a file's path from BASE_FOLDER and its text,
# and a row of null pointers ends the table. The build runs this same file as a script to write it.

if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(weft_embed target symbol base)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${symbol}.c)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DSYMBOL=${symbol} -DBASE=${base}
                    "-DFILES=${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            COMMENT "Embedding ${symbol}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endfunction()
    return()
endif()

set(rows "")
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name ${BASE} ${path})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
    string(APPEND rows "    {\"${name}\", \"${escaped}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "const char *const ${SYMBOL}[][2] = {\n${rows}    {0, 0}};\n")
