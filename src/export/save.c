/* Writing the two files of an export together. */
#include "export/save.h"

#include <string.h>
#include <sys/stat.h>

#include "io/stream.h"

static bool is_someones_own(const char *path)
{
    struct stat about;
    if (stat(path, &about) || !S_ISREG(about.st_mode) || !about.st_size)
        return false;
    char line[BUFSIZ];
    FILE *file = fopen(path, "re");
    bool is_export = file && fgets(line, sizeof line, file) && strstr(line, WEFT_EXPORT_MARK);
    if (file)
        fclose(file);
    return !is_export;
}

weft_status weft_export_save(weft_context *context, weft_export_file source,
                             weft_export_file header)
{
    if (is_someones_own(header.path))
        return weft_origin_refuse(&(weft_origin){context, header.path},
                                  "the export's header would replace this file, which Weft did not "
                                  "write: choose another name, or remove it");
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
