/* The names that an exported function cannot have. */
#include "export/name.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <string.h>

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

/* Patterns for the macros and types of the common headers, which no library can show. */
static const char in_headers[] =
    "BUFSIZ BYTE_ORDER EDOM EILSEQ EOF ERANGE FILE I INFINITY L_ctermid L_tmpnam NAN NFDBITS "
    "P_tmpdir WCONTINUED WEXITED WEXITSTATUS WNOHANG WNOWAIT WSTOPPED WSTOPSIG WTERMSIG WUNTRACED "
    "alloca assert at_quick_exit atexit blkcnt_t blksize_t caddr_t clock_t clockid_t complex "
    "daddr_t dev_t div_t double_t fd_mask fd_set fenv_t fexcept_t float_t fpclassify fpos_t "
    "fsblkcnt_t fsfilcnt_t fsid_t gid_t id_t ino_t isfinite isgreater isgreaterequal isless "
    "islessequal islessgreater isnormal isunordered key_t ldiv_t lldiv_t locale_t loff_t "
    "math_errhandling mode_t nlink_t off_t pid_t ptrdiff_t quad_t register_t signbit sigset_t "
    "size_t ssize_t suseconds_t time_t timer_t u_char u_int u_long u_quad_t u_short uid_t uint "
    "ulong ushort va_arg va_copy va_end va_list va_start wchar_t int[0-9_mp]*_t uint[0-9_mp]*_t "
    "u_int[0-9]*_t pthread_* [bl]e[136][246]toh hto[bl]e[136][246] *INT*_C [A-Z]*_M[AI][XN] FE_* "
    "FD_[CISZ][ELS][ERST]* FP_[INSZ][A-Z]* FLT_* DBL_* LDBL_* M_E M_PI* M_[12]_* M_L[NO]* M_SQRT* "
    "MATH_ERR* HUGE_VAL* CMPLX* EXIT_* SEEK_* *_ENDIAN WIF[CES]* *INT*_M[AI][XN] ";

/* A function called exp() would take the place of libm's in the whole program. */
static bool is_in_c_library(const char *name)
{
    void *library = weft_library_open(LIBM_SO); /* which is searched, and then libc */
    return library && dlsym(library, name);
}

static bool is_in_headers(weft_arena *arena, const char *name)
{
    const char *at = in_headers;
    for (size_t length; (length = strcspn(at, " ")); at += length + 1)
        if (!fnmatch(weft_format(arena, "%.*s", (int)length, at), name, 0))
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
    if (strstr(reserved, weft_format(arena, " %s ", name)) || is_in_headers(arena, name) ||
        is_in_c_library(name))
        refuse_taken(arena, name);
}
