/* Writing the two files of an export together. */
#include "export/save.h"

#include "io/stream.h"

weft_status weft_export_save(weft_context *context, weft_export_file source,
                             weft_export_file header)
{
    weft_output first = {0}, second = {0};
    weft_status status = weft_output_open(&first, context, source.path);
    if (!status)
        status = weft_output_open(&second, context, header.path);
    if (!status) {
        fputs(source.text, first.stream);
        fputs(header.text, second.stream);
    }
    return weft_output_close(&second, weft_output_close(&first, status));
}
