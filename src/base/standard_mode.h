/* The C locale and the standard floating-point mode, on one thread, whatever the host has set. */
#ifndef WEFT_BASE_STANDARD_MODE_H
#define WEFT_BASE_STANDARD_MODE_H

#include <locale.h>

#include "base/float_mode.h"

typedef struct weft_host_mode {
    locale_t locale;
    weft_float_mode floats;
} weft_host_mode;

/* The C locale is static, so making it cannot fail. */
static inline weft_host_mode weft_standard_mode_enter(void)
{
    return (weft_host_mode){uselocale(newlocale(LC_ALL_MASK, "C", NULL)), weft_float_mode_enter()};
}

static inline void weft_standard_mode_leave(weft_host_mode mode)
{
    weft_float_mode_leave(mode.floats);
    freelocale(uselocale(mode.locale));
}

#endif
