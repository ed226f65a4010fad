/* Refusing a kernel that needs doubles, for a target that has none. */
#include <string.h>

#include "kernel/survey.h"

static bool computes_doubles(const weft_block *block)
{
    WEFT_EACH (statement, block->statements)
        if ((statement->value && statement->value->type == WEFT_F64) || (statement->body && computes_doubles(statement->body)))
            return true;
    return false;
}

/* A temporary's name starts with %, and that of a host tensor's copy ends with @device. */
void weft_kernel_refuse_doubles(weft_arena *arena, const weft_kernel *kernel)
{
    const char *user = computes_doubles(kernel->body) ? "a value in the program" : NULL;
    for (int k = kernel->parameters.count - 1; k >= 0; k--) {
        const weft_memory *memory = kernel->parameters.items[k].memory;
        if (memory->type == WEFT_F64 && (!user || *memory->name != '%'))
            user = weft_format(arena, "'%.*s'", (int)strcspn(memory->name, "@"), memory->name);
    }
    if (user)
        WEFT_REFUSE(arena, "this device has no float64, which %s needs; use float32 or complex64", user);
}
