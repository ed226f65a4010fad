/* The names that an exported function cannot have. */
#include "export/name.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "runtime/library.h"

/* C's and C++'s keywords, and names that compilers and the standard headers keep for themselves. */
static const char reserved[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl"
    " concept const consteval constexpr constinit continue decltype default delete do double else"
    " enum explicit export extern false float for friend goto if inline int long mutable namespace"
    " new noexcept not not_eq nullptr operator or or_eq private protected public register requires"
    " restrict return short signed sizeof static static_assert struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void"
    " volatile while xor xor_eq linux unix main NULL offsetof ";

/* A function called exp() would take the place of libm's in the whole program. */
static bool is_in_c_library(const char *name)
{
    void *library = weft_library_open(LIBM_SO); /* which is searched, and then libc */
    return library && dlsym(library, name);
}

/* Such as size_t, INT64_MAX and FE_DFL_ENV, which the file's own includes define. */
static bool is_like_standard_name(const char *name)
{
    static const char *const patterns[] = {
        "int[0-9_mp]*_t", "uint[0-9_mp]*_t", "size_t",  "ptrdiff_t", "wchar_t", "fenv_t",
        "fexcept_t",      "*INT*_M[AI][XN]", "*INT*_C", "SIZE_MAX",  "FE_*"};
    for (int k = 0; k < WEFT_LENGTH(patterns); k++)
        if (!fnmatch(patterns[k], name, 0))
            return true;
    return false;
}

static _Noreturn void refuse_taken(weft_arena *arena, const char *name)
{
    WEFT_REFUSE(arena,
                "the function takes the file's name, and '%s' is taken in C, in C++ or in the file "
                "itself: choose another",
                name);
}

/* A declaration starts its line, and gives its name before any bracket or value. */
void weft_export_check_beside(weft_arena *arena, const char *name, const char *source)
{
    for (const char *at = source; (at = strstr(at, name)); at++) {
        const char *line = at, *end = at + strlen(name);
        while (line > source && line[-1] != '\n')
            line--;
        bool is_word = (at == line || !strchr(WEFT_LETTERS WEFT_DIGITS "_", at[-1])) &&
                       !strspn(end, WEFT_LETTERS WEFT_DIGITS "_");
        if (is_word && *line != ' ' && line + strcspn(line, "([{=/\"") >= end)
            refuse_taken(arena, name);
    }
}

void weft_export_check_name(weft_arena *arena, const char *name)
{
    if (!*name || !strchr(WEFT_LETTERS, *name) || name[strspn(name, WEFT_LETTERS WEFT_DIGITS "_")])
        WEFT_REFUSE(arena,
                    "the function takes the file's name, and '%s' is not a name in C: start with a "
                    "letter, and use only ASCII letters, digits and '_'",
                    name);
    if (strstr(reserved, weft_format(arena, " %s ", name)) || is_like_standard_name(name) ||
        is_in_c_library(name))
        refuse_taken(arena, name);
}
