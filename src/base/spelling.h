/* Finding the name that a misspelt word was meant to be. */
#ifndef WEFT_BASE_SPELLING_H
#define WEFT_BASE_SPELLING_H

#include "base/arena.h"

/* Start one as `weft_spelling spelling = {.word = word}`, and show it each candidate. */
typedef struct weft_spelling {
    const char *word;
    const char *best; /* the first of the closest candidates; NULL if none is close */
    int distance;
} weft_spelling;

void weft_spelling_consider(weft_spelling *spelling, const char *candidate);
/* The end of a message: "; did you mean 'name'?", or nothing. */
const char *weft_spelling_hint(weft_arena *arena, const weft_spelling *spelling);

#endif
