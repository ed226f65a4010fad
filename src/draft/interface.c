/* Declaring, finding and printing a kernel's arguments. */
#include "draft/interface.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/spelling.h"

static const char digits[] = "0123456789";
static const char word_characters[] =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

const char *weft_identifier(weft_arena *arena, const char *what, const char *name)
{
    if (!name)
        WEFT_REFUSE(arena, "the name of %s is NULL", what);
    if (!*name || strchr(digits, *name) || name[strspn(name, word_characters)])
        WEFT_REFUSE(arena, "\"%s\" cannot name %s: use letters, digits and underscores", name,
                    what);
    return weft_format(arena, "%s", name);
}

int weft_interface_search(const weft_interface *interface, const char *name)
{
    for (int k = 0; name && k < interface->count; k++)
        if (!strcmp(interface->formals[k].declared.name, name))
            return k;
    return -1;
}

int weft_interface_require(weft_arena *arena, const weft_interface *interface, const char *name)
{
    if (!name)
        WEFT_REFUSE(arena, "the name of an argument is NULL");
    int position = weft_interface_search(interface, name);
    if (position >= 0)
        return position;
    weft_spelling spelling = {.word = name};
    for (int k = 0; k < interface->count; k++)
        weft_spelling_consider(&spelling, interface->formals[k].declared.name);
    WEFT_REFUSE(arena, "there is no argument named '%s'%s", name,
                weft_spelling_hint(arena, &spelling));
}

static weft_extent read_extent(weft_arena *arena, const weft_interface *interface,
                               const char *buffer, const char *word)
{
    errno = 0;
    int64_t number = strtoll(word, NULL, 10);
    if (!word[strspn(word, digits)] && !errno)
        return (weft_extent){-1, number};
    int position = weft_interface_search(interface, word);
    const weft_declaration *scalar = position < 0 ? NULL : &interface->formals[position].declared;
    if (!scalar || scalar->is_buffer || !weft_type_is(scalar->type, WEFT_KIND_INTEGER))
        WEFT_REFUSE(arena,
                    "the shape of '%s' has '%s', which is neither a size nor an integer scalar "
                    "declared before it",
                    buffer, word);
    return (weft_extent){position, 0};
}

static void read_shape(weft_arena *arena, const weft_interface *interface, weft_formal *formal)
{
    const char *name = formal->declared.name, *shape = formal->declared.shape;
    for (const char *next = shape + strspn(shape, " "); *next; next += strspn(next, " ")) {
        int length = (int)strspn(next, word_characters);
        const char *word = weft_format(arena, "%.*s", length, next);
        next += length + strspn(next + length, " ");
        if (!length || (*next && *next++ != ',') || formal->rank == WEFT_MAX_RANK)
            WEFT_REFUSE(arena,
                        "the shape of '%s' is \"%s\"; it must be up to %d numbers or names, with "
                        "commas between them",
                        name, shape, WEFT_MAX_RANK);
        formal->extents[formal->rank++] = read_extent(arena, interface, name, word);
    }
}

uint64_t weft_formal_scalars(const weft_formal *formal)
{
    uint64_t scalars = 0;
    for (int axis = 0; axis < formal->rank; axis++)
        if (formal->extents[axis].scalar >= 0)
            scalars |= weft_bit(formal->extents[axis].scalar);
    return scalars;
}

static void check_type(weft_arena *arena, const weft_declaration *declared)
{
    const char *type = weft_type_name(declared->type);
    if (!type)
        WEFT_REFUSE(arena, "argument '%s' has the unknown type %d", declared->name,
                    (int)declared->type);
    if (weft_type_is(declared->type, WEFT_KIND_COMPLEX))
        WEFT_REFUSE(arena, "argument '%s' is %s, but kernels work on real parts: declare it as %s",
                    declared->name, type, weft_type_name(weft_types[declared->type].part));
    if (!declared->is_buffer && weft_types[declared->type].computed != declared->type)
        WEFT_REFUSE(arena, "scalar '%s' cannot be %s: declare it as float32", declared->name, type);
}

void weft_interface_declare(weft_arena *arena, weft_interface *interface,
                            weft_declaration declaration)
{
    const char *name = declaration.name = weft_identifier(arena, "an argument", declaration.name);
    if (weft_interface_search(interface, name) >= 0)
        WEFT_REFUSE(arena, "there is already an argument named '%s'", name);
    if (interface->count == WEFT_MAX_DECLARATIONS)
        WEFT_REFUSE(arena, "'%s' is one argument too many: a kernel has at most %d", name,
                    WEFT_MAX_DECLARATIONS);
    check_type(arena, &declaration);
    if (declaration.access < WEFT_READ || declaration.access > WEFT_READ_WRITE)
        WEFT_REFUSE(arena, "buffer '%s' has the unknown access mode %d", name,
                    (int)declaration.access);
    weft_formal formal = {.declared = declaration};
    if (declaration.shape) {
        formal.declared.shape = weft_format(arena, "%s", declaration.shape);
        read_shape(arena, interface, &formal);
    }
    interface->formals[interface->count++] = formal;
}

void weft_interface_print(weft_text *text, const weft_interface *interface)
{
    static const char *const modes[] = {
        [WEFT_READ] = "read", [WEFT_WRITE] = "write", [WEFT_READ_WRITE] = "read-write"};
    weft_text_print(text, "%s(", interface->name);
    for (int k = 0; k < interface->count; k++) {
        const weft_declaration *declared = &interface->formals[k].declared;
        weft_text_print(text, "%s%s: %s", k ? ", " : "", declared->name,
                        weft_type_name(declared->type));
        if (declared->is_buffer)
            weft_text_print(text, "[%s] %s", declared->shape ? declared->shape : "...",
                            modes[declared->access]);
    }
    weft_text_add(text, ")");
}
