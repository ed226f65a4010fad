/* Fuzzes the reading and rewriting of a point function's source, whose symbol is its first line. */
#include <stdlib.h>
#include <string.h>
#include <weft/point.h>

#include "fuzz.h"

/* A name is registered for good, so each input has a context. This target compiles nothing. */
static void explain_calls(const char *symbol, const char *text)
{
    static const char *const programs[] = {"f(x)", "f(x, x)", "f(x, x, outputs=[2], context=x)"};
    weft_context *context = weft_open_target("opencl");
    weft_tensor *x = weft_wrap(context, NULL, WEFT_F32, 2, (const int64_t[]){2, 3}, NULL), *y;
    weft_point *point = weft_point_from_text(context, text, symbol);
    bool is_registered = point && !weft_point_register(point, "f");
    for (size_t k = 0; is_registered && k < sizeof programs / sizeof *programs; k++) {
        weft_argument arguments[] = {WEFT_IN("x", x), WEFT_NEW(NULL, &y)};
        weft_plan *plan = weft_plan_new(context, programs[k], arguments, 2);
        weft_text_release(weft_plan_explain(plan, arguments, 2, WEFT_EXPLAIN_SOURCE));
        weft_plan_release(plan);
        if (weft_error_status(context) == WEFT_ERROR_INTERNAL)
            fuzz_stop(weft_error(context));
    }
    weft_point_release(point);
    weft_tensor_release(x);
    weft_context_release(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *symbol = strndup((const char *)data, size), *text = strchr(symbol, '\n');
    bool may_name_a_file =
        text && (strstr(text, "\"/") || strstr(text, "</") || strstr(text, "../"));
    if (text && !may_name_a_file) {
        *text++ = '\0';
        explain_calls(symbol, text);
    }
    free(symbol);
    return 0;
}
