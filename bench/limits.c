/* Hand-written loops that do nothing but move memory, or nothing but arithmetic, on every core. */
#include <omp.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#if defined __AVX512F__
#define VECTOR_BYTES 64
#define STREAM _mm512_stream_ps
#elif defined __AVX__
#define VECTOR_BYTES 32
#define STREAM _mm256_stream_ps
#elif defined __x86_64__
#define VECTOR_BYTES 16
#define STREAM _mm_stream_ps
#else
#define VECTOR_BYTES 16
#define STREAM(address, value) (*(vector *)(address) = (value))
#endif

typedef float vector __attribute__((vector_size(VECTOR_BYTES)));

enum { LINE_BYTES = 64, LINE = LINE_BYTES / VECTOR_BYTES, AHEAD = 4096 / VECTOR_BYTES };
enum { CHAINS = 12 }; /* keep every unit busy, and stay in 16 registers */

static float sum_lanes(vector v)
{
    float sum = 0;
    for (size_t lane = 0; lane < sizeof v / sizeof(float); lane++)
        sum += v[lane];
    return sum;
}

/* Adds `reads` arrays of `lines` cache lines into each of `writes` more, with streaming stores.
 * Returns the total of what it read. */
float bench_stream(vector *const *arrays, int reads, int writes, size_t lines, bool prefetch)
{
    float total = 0;
#pragma omp parallel reduction(+ : total)
    {
        vector totals[LINE] = {{0}};
#pragma omp for schedule(static) nowait
        for (size_t at = 0; at < lines * LINE; at += LINE) {
            vector sums[LINE] = {{0}};
            for (int k = 0; k < reads; k++) {
                if (prefetch)
                    __builtin_prefetch(arrays[k] + at + AHEAD);
                for (int part = 0; part < LINE; part++)
                    sums[part] += arrays[k][at + part];
            }
            for (int k = reads; k < reads + writes; k++)
                for (int part = 0; part < LINE; part++)
                    STREAM((float *)&arrays[k][at + part], sums[part]);
            for (int part = 0; part < LINE; part++)
                totals[part] += sums[part];
        }
        for (int part = 0; part < LINE; part++)
            total += sum_lanes(totals[part]);
    }
    return total;
}

/* STREAM's triad as anyone would write it, with plain stores. */
void bench_triad(double *to, const double *x, const double *y, size_t count)
{
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < count; i++)
        to[i] = 2.5 * x[i] + y[i];
}

void bench_copy(char *to, const char *from, size_t bytes)
{
#pragma omp parallel
    {
        size_t thread = (size_t)omp_get_thread_num(), threads = (size_t)omp_get_num_threads();
        size_t start = bytes * thread / threads, end = bytes * (thread + 1) / threads;
        memcpy(to + start, from + start, end - start);
    }
}

/* Runs independent multiply-adds in float32, and returns their flops. `result` keeps them alive. */
double bench_multiply_add(size_t turns, float factor, float *result)
{
    double flops = 0;
    float total = 0;
#pragma omp parallel reduction(+ : flops, total)
    {
        vector chains[CHAINS];
        for (int k = 0; k < CHAINS; k++)
            chains[k] = (vector){0} + (float)k;
        for (size_t turn = 0; turn < turns; turn++)
            for (int k = 0; k < CHAINS; k++)
                chains[k] = chains[k] * factor + factor;
        for (int k = 0; k < CHAINS; k++)
            total += sum_lanes(chains[k]);
        flops += 2.0 * (double)turns * CHAINS * VECTOR_BYTES / sizeof(float);
    }
    *result = total;
    return flops;
}
