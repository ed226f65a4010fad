/* Matching a call's arguments to a signature, by Python's rules. */
#include <stdlib.h>
#include <string.h>

#include "base/spelling.h"
#include "ops/builtin.h"

typedef struct signature {
    const char *defaults[WEFT_MOST_PARAMETERS]; /* where each one's text starts, or NULL */
    int positional;
    bool has_rest; /* the parameter after the positional ones gathers any more */
} signature;

static signature parse(weft_op_call *call, const char *text)
{
    signature parsed = {.positional = -1};
    for (; *text; text += strcspn(text, ","), text += strspn(text, ", ")) {
        bool is_starred = *text == '*';
        text += is_starred;
        size_t length = strcspn(text, "=,");
        if (is_starred) {
            parsed.positional = call->count;
            parsed.has_rest = length;
        }
        if (!length)
            continue;
        WEFT_CHECK(call->scope->arena,
                   call->count < WEFT_MOST_PARAMETERS && length <= WEFT_LONGEST_PARAMETER);
        memcpy(call->parameters[call->count], text, length);
        parsed.defaults[call->count++] = text[length] == '=' ? text + length + 1 : NULL;
    }
    if (parsed.positional < 0)
        parsed.positional = call->count;
    return parsed;
}

static const weft_value *default_value(weft_scope *scope, const char *text)
{
    switch (*text) {
    case 'N': return weft_value_none();
    case 'T':
    case 'F': return weft_value_bool(*text == 'T');
    case '(': return weft_value_sequence(scope, WEFT_VALUE_TUPLE, 0, NULL);
    case '\'':
        return weft_value_string(
            scope, weft_format(scope->arena, "%.*s", (int)strcspn(text + 1, "'"), text + 1));
    default: return weft_value_int(scope, strtol(text, NULL, 10));
    }
}

static int position_of(const weft_op_call *call, const char *name)
{
    for (int i = 0; i < call->count; i++)
        if (!strcmp(call->parameters[i], name))
            return i;
    return -1;
}

static _Noreturn void refuse_out(const weft_op_call *call)
{
    weft_call_refuse(call, "values are immutable, so there is no `out`; assign the result instead");
}

static _Noreturn void refuse_keyword(const weft_op_call *call, const weft_builtin *builtin,
                                     const char *keyword)
{
    if (!strcmp(keyword, "out"))
        refuse_out(call);
    weft_spelling spelling = {.word = keyword};
    for (int i = 0; i < call->count; i++)
        weft_spelling_consider(&spelling, call->parameters[i]);
    weft_call_refuse(call, "there is no keyword '%s' in %s(%s)%s", keyword, call->name,
                     builtin->signature, weft_spelling_hint(call->scope->arena, &spelling));
}

static void bind_keyword(weft_op_call *call, const weft_builtin *builtin, const char *keyword,
                         const weft_value *value)
{
    int position = position_of(call, keyword);
    if (position < 0)
        refuse_keyword(call, builtin, keyword);
    if (call->values[position])
        weft_call_refuse(call, "'%s' is given twice", keyword);
    call->values[position] = value;
}

void weft_call_bind(weft_op_call *call, weft_scope *scope, const weft_builtin *builtin,
                    const weft_arguments *arguments)
{
    *call = (weft_op_call){.scope = scope, .name = builtin->name, .variant = builtin->variant};
    signature form = parse(call, builtin->signature);
    WEFT_LIST(const weft_value *) rest = {0};
    for (int i = 0, next = 0; i < arguments->count; i++) {
        if (arguments->keywords && arguments->keywords[i])
            continue;
        if (next < form.positional)
            call->values[next++] = arguments->values[i];
        else if (form.has_rest)
            WEFT_PUSH(scope->arena, rest, arguments->values[i]);
        else
            weft_call_refuse(call, "too many positional arguments; the form is %s(%s)", call->name,
                             builtin->signature);
    }
    if (form.has_rest)
        call->values[form.positional] =
            weft_value_sequence(scope, WEFT_VALUE_TUPLE, rest.count, rest.items);
    for (int i = 0; arguments->keywords && i < arguments->count; i++)
        if (arguments->keywords[i])
            bind_keyword(call, builtin, arguments->keywords[i], arguments->values[i]);
    for (int i = 0; i < call->count; i++) {
        if (call->values[i])
            continue;
        if (!form.defaults[i])
            weft_call_refuse(call, "'%s' is missing; the form is %s(%s)", call->parameters[i],
                             call->name, builtin->signature);
        call->values[i] = default_value(scope, form.defaults[i]);
    }
    if (weft_call_has(call, "out"))
        refuse_out(call);
}

const weft_value *weft_call_value(const weft_op_call *call, const char *name)
{
    int position = position_of(call, name);
    return position < 0 ? weft_value_none() : call->values[position];
}

bool weft_call_has(const weft_op_call *call, const char *name)
{
    return !weft_value_is_none(weft_call_value(call, name));
}
