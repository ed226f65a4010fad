/* A plug-in that passes the real one's device off as another kind, by the words in $DISGUISE:
 *
 *   gpu      one with no OpenCL behind it, whose work-items run side by side
 *   single   one with no doubles
 *   stale    the same device, from a plug-in of another version
 */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "backend/sycl/plugin.h"

WEFT_API weft_sycl_plugin weft_sycl_table;
static const weft_sycl_plugin *real;

static bool is_disguised_as(const char *word)
{
    const char *words = getenv("DISGUISE");
    return words && strstr(words, word);
}

static void disguise(weft_sycl_traits *traits)
{
    if (is_disguised_as("gpu")) {
        traits->is_cpu = false;
        traits->cl_device = NULL;
    }
    if (is_disguised_as("single"))
        traits->has_doubles = false;
}

static weft_status examine(int number, weft_sycl_traits *traits, weft_failure *failure)
{
    weft_status status = real->examine(number, traits, failure);
    disguise(traits);
    return status;
}

static weft_status open_device(int number, const void *queue, weft_sycl_opened *opened,
                               weft_failure *failure)
{
    weft_status status = real->open(number, queue, opened, failure);
    disguise(&opened->traits);
    return status;
}

__attribute__((constructor)) static void start(void)
{
    real = dlsym(dlopen(REAL_PLUGIN, RTLD_LAZY), WEFT_SYCL_TABLE);
    weft_sycl_table = *real;
    weft_sycl_table.examine = examine;
    weft_sycl_table.open = open_device;
    if (is_disguised_as("stale"))
        weft_sycl_table.interface = "0.0.0/0";
}
