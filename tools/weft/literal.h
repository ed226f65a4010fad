/* Numbers and nested lists on the command line, spelled as in Python. */
#ifndef WEFT_COMMAND_LITERAL_H
#define WEFT_COMMAND_LITERAL_H

#include <weft/weft.h>

typedef struct weft_number {
    weft_type type;  /* bool, int64, uint64, float64 or complex128: what NumPy would give it */
    bool too_large;  /* an integer that neither int64 nor uint64 holds */
    int64_t integer; /* a uint64's bits too */
    double parts[2]; /* real and imaginary, for every type */
} weft_number;

/* Whether all of `text` is one number. */
bool weft_literal_number(const char *text, weft_number *number);
/* What numpy.array() makes of a list or a number. Messages quote `word`, the whole argument. */
weft_tensor *weft_literal_tensor(weft_context *context, const char *word, const char *text);

#endif
