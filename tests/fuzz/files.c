/* Fuzzes the file readers. Files are told apart by content, so the seeds choose the formats. */
#include <weft/io.h>

#include "fuzz.h"

static void take(weft_tensor *tensor)
{
    if (!tensor)
        fuzz_require_refusal();
    weft_tensor_release(tensor);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    weft_context *context = fuzz_context();
    const char *path = fuzz_file(data, size);
    take(weft_archive_load(context, path, "x"));
    for (unsigned flags = 0; flags <= WEFT_FILE_UNVERIFIED; flags++) {
        weft_tensor *tensor = weft_file_load(context, path, flags);
        bool has_loaded = tensor;
        take(tensor);
        char *description = weft_file_describe(context, path, flags);
        REQUIRE(description || !has_loaded);
        if (!description)
            fuzz_require_refusal();
        weft_text_release(description);
    }
    return 0;
}
