/* Saving an exported file and its header. */
#ifndef WEFT_EXPORT_SAVE_H
#define WEFT_EXPORT_SAVE_H

#include <weft/weft.h>

typedef struct weft_export_file {
    const char *path, *text;
} weft_export_file;

/* Each is replaced atomically, and neither unless both could be opened. */
weft_status weft_export_save(weft_context *context, weft_export_file source,
                             weft_export_file header);

#endif
