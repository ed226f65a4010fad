/* Finding what a name means, by Python's rules of scope, and explaining one that means nothing. */
#include <string.h>

#include "base/integer.h"
#include "base/spelling.h"
#include "lang/evaluator.h"
#include "lattice/lattice.h"
#include "ops/custom.h"

static const weft_object numpy_object = WEFT_OBJECT_NUMPY;
const weft_value weft_numpy_module = {
    .kind = WEFT_VALUE_OPAQUE, .string = "the numpy module", .opaque = &numpy_object};

/* Names that a Python programmer may reach for. */
static const struct {
    const char *name, *advice;
} unsupported[] = {
    {"print", "a program's result is its last expression"},
    {"open", "a program cannot open files, so pass the data as an input"},
    {"load", "a program cannot open files, so pass the data as an input"},
    {"input", "pass the value as an input"},
    {"eval", "a program cannot load code"},
    {"exec", "a program cannot load code"},
    {"__import__", "a program cannot load code"},
    {"map", "use a comprehension"},
    {"filter", "use a comprehension with 'if'"},
    {"dict", "use a list or a tuple"},
    {"set", "use a list or a tuple"},
    {"math", "its functions are in scope, so leave out the prefix"},
    {"sort", "the host can register its own as a custom op"},
    {"argsort", "the host can register its own as a custom op"},
    {"median", "it needs sorting, which the host can register as a custom op"},
    {"uint", "write uint64"},
    {"int_", "write int64"},
    {"intc", "write int32"},
    {"csingle", "write complex64"},
    {"cdouble", "write complex128"},
};

weft_frame *weft_frame_new(weft_arena *arena, weft_frame *parent, const weft_locals *locals)
{
    weft_frame *frame = WEFT_ALLOCATE(arena, weft_frame, 1);
    frame->parent = parent;
    frame->locals = locals;
    frame->variables = WEFT_ALLOCATE(arena, weft_variable, (size_t)locals->names.count);
    for (int slot = 0; slot < locals->names.count; slot++)
        frame->variables[slot] = (weft_variable){.name = locals->names.items[slot], .frame = frame};
    return frame;
}

weft_variable *weft_frame_find(weft_frame *frame, const char *name)
{
    for (; frame; frame = frame->parent) {
        int slot = weft_locals_find(frame->locals, name);
        if (slot >= 0)
            return &frame->variables[slot];
    }
    return NULL;
}

static void consider_all(weft_spelling *spelling, const char *(*name_at)(int position))
{
    for (int position = 0; name_at(position); position++)
        weft_spelling_consider(spelling, name_at(position));
}

static void refuse_if_unsupported(weft_arena *arena, const char *name)
{
    for (int row = 0; row < WEFT_LENGTH(unsupported); row++)
        if (!strcmp(name, unsupported[row].name))
            WEFT_REFUSE(arena, "'%s' is not supported: %s", name, unsupported[row].advice);
}

static _Noreturn void refuse_unknown(weft_evaluator *evaluator, const weft_frame *frame,
                                     const char *name)
{
    refuse_if_unsupported(evaluator->arena, name);
    weft_spelling spelling = {.word = name};
    for (; frame; frame = frame->parent)
        for (int slot = 0; slot < frame->locals->names.count; slot++)
            if (frame->variables[slot].value)
                weft_spelling_consider(&spelling, frame->variables[slot].name);
    weft_spelling_consider(&spelling, "True");
    weft_spelling_consider(&spelling, "False");
    weft_spelling_consider(&spelling, "None");
    consider_all(&spelling, weft_library_name);
    consider_all(&spelling, weft_python_name);
    weft_custom_suggest(evaluator->scope, &spelling);
    WEFT_REFUSE(evaluator->arena, "the name '%s' is not defined%s", name,
                spelling.best ? weft_spelling_hint(evaluator->arena, &spelling)
                              : "; assign it first, or pass it as an input");
}

/* Reading a variable only to change it again does not count. Any other read in a loop would see its
 * changes, if the loop had more turns. */
static const weft_value *read_variable(const weft_evaluator *evaluator, weft_variable *variable)
{
    variable->owns_list = false;
    if (variable == evaluator->changing)
        return variable->value;
    variable->holds_part &= evaluator->loops <= variable->loops;
    if (variable->unread)
        variable->unread->was_read = true;
    variable->unread = NULL;
    return variable->value;
}

const weft_value *weft_look_up(weft_evaluator *evaluator, weft_frame *frame,
                               const weft_syntax *name)
{
    weft_scope *scope = weft_point_at(evaluator, name);
    weft_variable *variable = weft_frame_find(frame, name->text);
    if (variable && variable->value)
        return read_variable(evaluator, variable);
    if (variable && variable->frame->parent)
        WEFT_REFUSE(evaluator->arena,
                    "the local name '%s' is read before it is assigned; a name assigned anywhere "
                    "in a function is local to all of it",
                    name->text);
    if (!strcmp(name->text, "np") || !strcmp(name->text, "numpy"))
        return &weft_numpy_module;
    const weft_value *builtin = weft_custom_find(scope, name->text);
    if (!builtin)
        builtin = weft_python_find(evaluator->arena, name->text);
    if (!builtin)
        builtin = weft_library_find(scope, name->text);
    if (!builtin)
        refuse_unknown(evaluator, frame, name->text);
    return builtin;
}

const weft_value *weft_look_up_numpy(weft_evaluator *evaluator, const weft_syntax *attribute)
{
    const weft_value *builtin =
        weft_library_find(weft_point_at(evaluator, attribute), attribute->text);
    if (builtin) {
        weft_value *prefixed = WEFT_DUPLICATE(evaluator->arena, weft_value, builtin, 1);
        prefixed->is_prefixed = true;
        return prefixed;
    }
    refuse_if_unsupported(evaluator->arena, attribute->text);
    weft_spelling spelling = {.word = attribute->text};
    consider_all(&spelling, weft_library_name);
    WEFT_REFUSE(evaluator->arena, "'np.%s' is not supported%s", attribute->text,
                weft_spelling_hint(evaluator->arena, &spelling));
}
