/* The evaluator's main program, which is linked with generated source for each target.
 *
 *   PROGRAM OP SIZE COUNT   reads all of x and then all of y, and writes the results, as elements
 *   PROGRAM OP REACH        writes a suspect from each span of f32, having tried the whole of each
 *                           span whose exponent is within REACH of zero */
#include "math/program.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1024, SPAN = (1LL << 32) / SUSPECT_COUNT };

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* In last places of an f32. */
static double distance(float result, double truth)
{
    float nearest = (float)truth;
    if (isnan(result) && isnan(nearest))
        return 0;
    if (!signbit(result) != !signbit(nearest))
        return INFINITY;
    if (!isfinite(result) || !isfinite(nearest))
        return result == nearest ? 0 : INFINITY;
    uint64_t bits;
    memcpy(&bits, &truth, sizeof bits);
    uint64_t field = bits >> 52 & 0x7ff, lowest = 1023 - 126;
    bits = (2 * 1023 + 23 - (field > lowest ? field : lowest)) << 52;
    double places;
    memcpy(&places, &bits, sizeof places);
    return fabs(result - truth) * places;
}

static float suspect_in_span(int op, uint32_t start)
{
    float narrow[BLOCK], suspect = float_of(start);
    double wide[BLOCK], worst = 0;
    for (uint32_t block = start; block - start < SPAN; block += BLOCK) {
        for (uint32_t i = 0; i < BLOCK; i++)
            wide[i] = narrow[i] = float_of(block + i);
        apply(op, sizeof *narrow, narrow, NULL, BLOCK);
        apply(op, sizeof *wide, wide, NULL, BLOCK);
        for (uint32_t i = 0; i < BLOCK; i++) {
            if (fabs(narrow[i] - wide[i]) * 0x1p24 < worst * fabs(wide[i]))
                continue;
            double error = distance(narrow[i], wide[i]);
            if (error > worst) {
                worst = error;
                suspect = float_of(block + i);
            }
        }
    }
    return suspect;
}

int main(int word_count, char **words)
{
    int op = atoi(words[1]);
    if (word_count == 3) {
        float suspects[SUSPECT_COUNT];
        for (uint32_t i = 0; i < SUSPECT_COUNT; i++) {
            int exponent = (int)(i * SPAN >> 23 & 0xff) - 127;
            suspects[i] = abs(exponent) <= atoi(words[2]) ? suspect_in_span(op, i * SPAN) : 0;
        }
        return fwrite(suspects, sizeof suspects, 1, stdout) != 1;
    }
    size_t size = (size_t)atoi(words[2]), count = (size_t)atoi(words[3]);
    char *x = calloc(2 * count, size);
    int is_done = x && fread(x, size, 2 * count, stdin) == 2 * count;
    if (is_done) {
        apply(op, (int)size, x, x + count * size, (int)count);
        is_done = fwrite(x, size, count, stdout) == count;
    }
    free(x);
    return !is_done;
}
