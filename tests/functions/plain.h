// Plain functions in habits of C that Weft must read through, or rewrite for a device.
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define WIDE unsigned long long
#define GOLDEN 0x9E3779B97F4A7C15ULL
typedef uint64_t word;
#if !defined(SINGLE) && SIZE < 2
typedef double real;
#else
typedef float real;
#endif

word hash(word x)
{
    WIDE mixed = x * GOLDEN >> 32;
    return mixed * 6364136223846793005llu >> 1;
}

#ifndef SINGLE
real third(real x)
{
    return x / 3;
}
#else
float third(float x)
{
    return x / 3;
}
#endif

#ifdef __cplusplus
template <class T> T square(T x)
{
    return x * x;
}
#else
static double square(double x)
{
    return x * x;
}
#endif

static double gravity = 9.75, line[2] = {5, 6};

static double evaluate(double *c, double x)
{
    double gravity = c[0];
    gravity += x * c[1];
    return gravity;
}

#define LINE(x) evaluate(line, x)

static int factorial(int n)
{
    return n < 2 ? 1 : n * factorial(n - 1);
}

double mixture(int n)
{
    static double steps[3] = {1, 2, 4};
    double sum = gravity * LINE(n) + square(steps[n]) + factorial(n + 1);
#pragma GCC unroll 3
    for (int j = 0; j < 3; j++)
        for (int k = 0; k <= j; k++)
            sum += n;
    return sum + ldexp(1, n) + fdimf((float)n, 1) + (double)labs(-n) + round(tgamma(3));
}
