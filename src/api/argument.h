/* What lies inside a weft_argument, and whether one suits an input. */
#ifndef WEFT_API_ARGUMENT_H
#define WEFT_API_ARGUMENT_H

#include "api/tensor.h"
#include "ops/value.h"

typedef enum weft_argument_kind {
    WEFT_ARGUMENT_OUT = 1, /* a zeroed argument is none of these */
    WEFT_ARGUMENT_NEW,
    WEFT_ARGUMENT_IN,
    WEFT_ARGUMENT_BOOL,
    WEFT_ARGUMENT_INT,
    WEFT_ARGUMENT_REAL,
    WEFT_ARGUMENT_COMPLEX
} weft_argument_kind;

static inline bool weft_argument_is_output(const weft_argument *argument)
{
    return argument->kind < WEFT_ARGUMENT_IN;
}

static inline bool weft_argument_is_scalar(const weft_argument *argument)
{
    return argument->kind > WEFT_ARGUMENT_IN;
}

/* The field or the lattice that it binds, or NULL. */
static inline const weft_field *weft_argument_field(const weft_argument *argument)
{
    bool is_tensor = argument->kind == WEFT_ARGUMENT_IN || argument->kind == WEFT_ARGUMENT_OUT;
    return is_tensor && argument->pointer ? ((const weft_tensor *)argument->pointer)->field : NULL;
}

/* A scalar's parts, as kernels read them. */
static inline const void *weft_argument_value(const weft_argument *argument)
{
    return argument->kind >= WEFT_ARGUMENT_REAL ? (const void *)argument->parts
                                                : &argument->integer;
}

/* Names may be NULL. They are short, so a loop beats a call. */
static inline bool weft_names_equal(const char *a, const char *b)
{
    if (!a || !b)
        return a == b;
    for (; *a == *b; a++, b++)
        if (!*a)
            return true;
    return false;
}

/* Refuses a list that no plan could take, such as one with a NULL tensor. */
weft_status weft_arguments_check(weft_context *context, const weft_argument *arguments,
                                 size_t count, weft_failure *failure);

/* The input that an argument makes when planning. */
weft_input weft_argument_as_input(const weft_argument *argument);
/* Whether the argument has the input's type and shape, and keeps what the plan assumes of it. */
bool weft_argument_suits(const weft_argument *argument, const weft_input *input);
/* Raises the reason why it does not. */
_Noreturn void weft_argument_refuse(weft_arena *arena, const weft_argument *argument,
                                    const weft_input *input);

#endif
