/* Edit distance between names, where a swap of neighbours is one edit and case is half of one. */
#include "base/spelling.h"

#include <string.h>

#include "base/integer.h"
#include "base/text.h"

enum { LONGEST_NAME = 40, CASE_COST = 1, EDIT_COST = 2 };

static int64_t substitution_cost(char a, char b)
{
    char lower = (char)(a | 0x20);
    if (a == b)
        return 0;
    return lower == (b | 0x20) && lower >= 'a' && lower <= 'z' ? CASE_COST : EDIT_COST;
}

static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int costs[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int64_t cost = (int64_t)(i + j) * EDIT_COST;
            if (i && j) {
                cost = weft_least(costs[i - 1][j], costs[i][j - 1]) + EDIT_COST;
                cost =
                    weft_least(cost, costs[i - 1][j - 1] + substitution_cost(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = weft_least(cost, costs[i - 2][j - 2] + EDIT_COST);
            costs[i][j] = (int)cost;
        }
    }
    return costs[a_length][b_length];
}

void weft_spelling_consider(weft_spelling *spelling, const char *candidate)
{
    size_t length = strlen(spelling->word), other = strlen(candidate);
    if (length > LONGEST_NAME || other > LONGEST_NAME)
        return;
    int distance = edit_distance(spelling->word, (int)length, candidate, (int)other);
    /* One edit for every three letters: any more would call every short name a near miss. */
    int allowed = (int)(length / 3) * EDIT_COST + CASE_COST;
    if (distance <= allowed && (!spelling->best || distance < spelling->distance)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}

const char *weft_spelling_hint(weft_arena *arena, const weft_spelling *spelling)
{
    return spelling->best ? weft_format(arena, "; did you mean '%s'?", spelling->best) : "";
}
