/* Refusing a kernel that needs doubles, for a target that has none. */
#include <string.h>

#include "kernel/survey.h"

static bool block_has_doubles(const weft_block *block)
{
    WEFT_EACH (statement, block->statements)
        if ((statement->value && statement->value->type == WEFT_F64) ||
            (statement->body && block_has_doubles(statement->body)))
            return true;
    return false;
}

static bool has_doubles(weft_arena *arena, const weft_kernel *kernel)
{
    if (!kernel->nest)
        return block_has_doubles(kernel->body);
    weft_values values = weft_nest_values(arena, kernel->nest);
    WEFT_EACH (value, values)
        if ((*value)->type == WEFT_F64)
            return true;
    return false;
}

/* A temporary's name starts with %, and that of a host tensor's copy ends with @device. */
void weft_kernel_refuse_doubles(weft_arena *arena, const weft_kernel *kernel)
{
    const char *user = has_doubles(arena, kernel) ? "a value in the program" : NULL;
    for (int k = kernel->parameters.count - 1; k >= 0; k--) {
        const weft_memory *memory = kernel->parameters.items[k].memory;
        if (memory->type == WEFT_F64 && (!user || *memory->name != '%'))
            user = weft_format(arena, "'%.*s'", (int)strcspn(memory->name, "@"), memory->name);
    }
    if (user)
        WEFT_REFUSE(arena, "this device has no float64, which %s needs; use float32 or complex64",
                    user);
}
