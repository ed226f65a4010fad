/* Remembering what a scope has loaded and called, and wording each fault. */
#include "point/uses.h"

#include <string.h>
#include <sys/stat.h>

const weft_function *weft_uses_function(weft_scope *scope, const weft_description *description)
{
    if (!scope->points)
        scope->points = WEFT_ALLOCATE(scope->arena, weft_point_uses, 1);
    weft_point_uses *uses = scope->points;
    const weft_function *function = weft_map_find(&uses->functions, description);
    if (function)
        return function;
    int size = description->subgroup_size;
    if (size && uses->subgroup_size && size != uses->subgroup_size)
        WEFT_REFUSE(scope->arena, "one program cannot have sub-groups of both %d and %d",
                    uses->subgroup_size, size);
    function = weft_function_load(scope->arena, description);
    uses->subgroup_size = size ? size : uses->subgroup_size;
    weft_map_put(scope->arena, &uses->functions, description, function);
    WEFT_PUSH(scope->arena, uses->loaded, function);
    return function;
}

static const char *name_field(weft_arena *arena, const char *role,
                              const weft_point_fields *declared, int field)
{
    return field < declared->count ? weft_format(arena, "%s '%s'", role, declared->names[field])
                                   : weft_format(arena, "%s %d", role, field);
}

static const char *word_overrun(weft_arena *arena, const weft_callee *callee, bool is_input,
                                const weft_point_fields *declared, int field)
{
    const char *verb = is_input ? "reads" : "writes", *role = is_input ? "input" : "output";
    int count = is_input ? callee->input_count : callee->output_count;
    if (field == count)
        return weft_format(arena, "%s() %s more than the %d %s field%s that it was given",
                           callee->name, verb, count, role, count == 1 ? "" : "s");
    int size = (is_input ? callee->input_sizes : callee->output_sizes)[field];
    return weft_format(arena, "%s() %s past the end of %s, whose size is %d", callee->name, verb,
                       name_field(arena, role, declared, field), size);
}

static void word_faults(weft_arena *arena, const weft_description *d, const weft_callee *callee,
                        const char **faults)
{
    faults[WEFT_FAULT_CODE] = weft_format(arena, "%s() failed with code", callee->name);
    faults[WEFT_FAULT_CONTEXT] =
        weft_format(arena, "%s() reads past the end of its context, which has %lld bytes",
                    callee->name, (long long)callee->context_bytes);
    faults[WEFT_FAULT_CONTEXT_WRITTEN] = weft_format(
        arena, "%s() writes its context, which was not declared writable", callee->name);
    for (int k = 0; k <= callee->input_count; k++)
        faults[WEFT_FAULT_READ + k] = word_overrun(arena, callee, true, &d->inputs, k);
    for (int k = 0; k <= callee->output_count; k++)
        faults[WEFT_FAULT_WRITE + k] = word_overrun(arena, callee, false, &d->outputs, k);
    for (int k = 0; k < callee->output_count; k++)
        faults[WEFT_FAULT_UNWRITTEN + k] =
            weft_format(arena, "%s() does not write all of %s, whose size is %d", callee->name,
                        name_field(arena, "output", &d->outputs, k), callee->output_sizes[k]);
}

const weft_callee *weft_uses_callee(weft_scope *scope, const weft_description *description,
                                    const weft_callee *callee)
{
    weft_point_uses *uses = scope->points;
    void **place = weft_map_at(scope->arena, &uses->callees, callee, sizeof *callee);
    if (*place)
        return *place;
    weft_callee *made = WEFT_DUPLICATE(scope->arena, weft_callee, callee, 1);
    made->number = (int)uses->callees.count;
    while (uses->faults.count < (made->number + 1) * WEFT_FAULT_COUNT)
        WEFT_PUSH(scope->arena, uses->faults, NULL);
    if (!made->is_plain)
        word_faults(scope->arena, description, made,
                    uses->faults.items + (ptrdiff_t)made->number * WEFT_FAULT_COUNT);
    uses->can_fail |= !made->is_plain;
    return *place = made;
}

weft_status weft_faults_fail(int64_t word, const char *const *faults, weft_failure *failure)
{
    int64_t number = word >> WEFT_CODE_BITS;
    if (number % WEFT_FAULT_COUNT != WEFT_FAULT_CODE)
        return weft_fail(failure, WEFT_ERROR_INPUT, "%s",
                         faults[number] ? faults[number]
                                        : "a point function was given the outputs of a failed run");
    weft_fail(failure, WEFT_ERROR_FUNCTION, "%s %d", faults[number], (int32_t)word);
    failure->code = (int32_t)word;
    return failure->status;
}

bool weft_uses_are_current(const weft_point_uses *uses)
{
    WEFT_EACH (function, uses->loaded)
        WEFT_EACH (stamp, (*function)->loaded.stamps)
            if (!weft_stamp_is_current(stamp))
                return false;
    return true;
}

bool weft_uses_file(const weft_point_uses *uses, const char *path)
{
    struct stat named, source;
    if (stat(path, &named))
        return false;
    WEFT_EACH (function, uses->loaded)
        WEFT_EACH (stamp, (*function)->loaded.stamps)
            if (!stat(stamp->path, &source) && source.st_dev == named.st_dev &&
                source.st_ino == named.st_ino)
                return true;
    return false;
}

weft_status weft_uses_blame(const weft_point_uses *uses, const weft_failure *failure)
{
    bool is_named = false;
    WEFT_EACH (function, uses->loaded) {
        is_named |= strstr(failure->message, (*function)->loaded.name) != NULL;
        WEFT_EACH (stamp, (*function)->loaded.stamps)
            is_named |= strstr(failure->message, strrchr(stamp->path, '/') + 1) != NULL;
    }
    return is_named && failure->status == WEFT_ERROR_COMPILER ? WEFT_ERROR_INPUT : failure->status;
}
