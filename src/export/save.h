/* Saving an exported file and its header. */
#ifndef WEFT_EXPORT_SAVE_H
#define WEFT_EXPORT_SAVE_H

#include <weft/weft.h>

typedef struct weft_export_file {
    const char *path, *text;
} weft_export_file;

/* What follows the function's name in the first line of each. */
#define WEFT_EXPORT_MARK "(), exported by Weft"

/* Each is replaced atomically, and neither unless both could be opened. No user named the header,
 * so one that is there already must be an export. */
weft_status weft_export_save(weft_context *context, weft_export_file source,
                             weft_export_file header);

#endif
