enum { RUN_WRONG_ARGUMENT = 1, RUN_OUT_OF_MEMORY = 2, RUN_ALIGNMENT = 256 };

typedef struct run_array {
    void *data;
    size_t bytes;
} run_array;

static inline bool run_overlaps(run_array array, const run_array *others, int count)
{
    uintptr_t begin = (uintptr_t)array.data;
    for (int k = 0; k < count; k++) {
        uintptr_t other = (uintptr_t)others[k].data;
        if (array.bytes && others[k].bytes && begin < other + others[k].bytes &&
            other < begin + array.bytes)
            return true;
    }
    return false;
}

static inline char *run_align(char *address)
{
    return address + -(uintptr_t)address % RUN_ALIGNMENT;
}

/* Checks the arrays, whose outputs follow their inputs. Then it allocates the temporaries, which
 * start at run_align(*memory), and a copy of each input that an output overlaps. */
static inline int run_prepare(run_array *arrays, int inputs, int count, size_t temporary_bytes,
                              char **memory)
{
    size_t bytes = temporary_bytes;
    for (int k = 0; k < count; k++) {
        int later = k < inputs ? inputs : k + 1;
        bool is_shared = run_overlaps(arrays[k], arrays + later, count - later);
        if ((arrays[k].bytes && !arrays[k].data) || (is_shared && k >= inputs))
            return RUN_WRONG_ARGUMENT;
        bytes += is_shared ? RUN_ALIGNMENT + arrays[k].bytes : 0;
    }
    if (!bytes)
        return 0;
    *memory = malloc(RUN_ALIGNMENT + bytes);
    if (!*memory)
        return RUN_OUT_OF_MEMORY;
    char *next = run_align(*memory) + temporary_bytes;
    for (int k = 0; k < inputs; k++) {
        if (run_overlaps(arrays[k], arrays + inputs, count - inputs)) {
            arrays[k].data = memcpy(run_align(next), arrays[k].data, arrays[k].bytes);
            next = run_align(next) + arrays[k].bytes;
        }
    }
    return 0;
}

typedef void run_kernel(void *const *arguments, i64 begin, i64 end);

/* Runs a kernel's tasks in so many pieces, rounding to nearest and keeping subnormals. */
static inline void run_step(run_kernel *kernel, i64 tasks, i64 pieces, void *const *arguments)
{
#ifdef _OPENMP
#pragma omp parallel if (pieces > 1)
#endif
    {
        fenv_t callers;
        fegetenv(&callers);
        fesetenv(FE_DFL_ENV);
#ifdef _OPENMP
#pragma omp for schedule(static) nowait
#endif
        for (i64 piece = 0; piece < pieces; piece++)
            kernel(arguments, piece * tasks / pieces, (piece + 1) * tasks / pieces);
        fesetenv(&callers);
    }
}
