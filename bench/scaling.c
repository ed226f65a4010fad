/* The Wilson hopping term on the ranks that it is started on, for scaling.py.
 *
 *   scaling X Y Z T                 times it, and prints one JSON object
 *   scaling X Y Z T GX GY GZ GT     prints its plan for a GPU, on the first rank of that grid */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include <weft/mpi.h>

enum { DIRECTIONS = 4, RUNS = 15 };

static const char hop[] = "sum((eye(4) - gamma(mu)) @ shift(psi, mu) @ U[mu].T\n"
                          "    + shift((eye(4) + gamma(mu)) @ psi @ conj(U[mu]), mu, -1)\n"
                          "    for mu in range(4))";

static weft_context *context;

static void require(bool success)
{
    if (!success) {
        fprintf(stderr, "scaling: %s\n", weft_error(context));
        exit(1);
    }
}

static void fill(weft_field *field, int stream)
{
    require(!weft_eval(context, "random_uniform(1, stream, f.shape, like=f) * (1 + 2j) - 0.5",
                       WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_INT("stream", stream),
                                 WEFT_FIELD_OUT(NULL, field))));
}

/* A run ends together on all ranks, so the first one's clock serves. */
static void time_runs(weft_plan *plan, const weft_argument *arguments, size_t count,
                      const weft_field *out)
{
    double best = INFINITY, sum;
    for (int run = 0; run <= RUNS; run++) {
        double start = MPI_Wtime();
        require(!weft_plan_run(plan, arguments, count));
        best = fmin(best, MPI_Wtime() - start);
    }
    weft_tensor *into = weft_wrap(context, &sum, WEFT_F64, 0, NULL, NULL);
    require(!weft_eval(context, "site_sum(f[1, 2].imag * coordinate(3))",
                       WEFT_ARGS(WEFT_FIELD_IN("f", out), WEFT_OUT(NULL, into))));
    weft_tensor_release(into);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    int grid[DIRECTIONS];
    weft_lattice_grid(weft_field_lattice(out), grid);
    if (weft_context_rank(context) == 0)
        printf("{\"grid\": \"%dx%dx%dx%d\", \"ms\": %f, \"resident_mb\": %.0f, \"sum\": \"%a\"}\n",
               grid[0], grid[1], grid[2], grid[3], best * 1e3, (double)usage.ru_maxrss * 1024 / 1e6,
               sum);
}

static void measure(const int64_t *extents, bool only_plans)
{
    weft_lattice *lattice = weft_lattice_new(context, DIRECTIONS, extents);
    weft_field *links = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_C128, 3, (int64_t[]){4, 3, 3});
    weft_field *psi = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_C128, 2, (int64_t[]){4, 3});
    weft_field *out = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_C128, 2, (int64_t[]){4, 3});
    const weft_argument arguments[] = {WEFT_FIELD_IN("U", links), WEFT_FIELD_IN("psi", psi),
                                       WEFT_FIELD_OUT(NULL, out)};
    size_t count = sizeof arguments / sizeof *arguments;
    weft_plan *plan = weft_plan_new(context, hop, arguments, count);
    require(plan);
    if (only_plans) {
        char *text = weft_plan_explain(plan, arguments, count, WEFT_EXPLAIN_JSON);
        require(text);
        fputs(text, stdout);
        weft_text_release(text);
    } else {
        fill(links, 0);
        fill(psi, 1);
        time_runs(plan, arguments, count, out);
    }
    weft_plan_release(plan);
    weft_field_release(links);
    weft_field_release(psi);
    weft_field_release(out);
    weft_lattice_release(lattice);
}

int main(int argc, char **argv)
{
    bool only_plans = argc == 1 + 2 * DIRECTIONS;
    if (!only_plans && argc != 1 + DIRECTIONS) {
        fprintf(stderr, "Usage: scaling X Y Z T [GX GY GZ GT]\n");
        return 2;
    }
    int64_t extents[DIRECTIONS];
    int grid[DIRECTIONS], level;
    for (int mu = 0; mu < DIRECTIONS; mu++) {
        extents[mu] = strtol(argv[1 + mu], NULL, 10);
        grid[mu] = only_plans ? (int)strtol(argv[1 + DIRECTIONS + mu], NULL, 10) : 0;
    }
    if (only_plans) {
        context = weft_open_target("opencl");
        require(!weft_context_set_grid(context, DIRECTIONS, grid));
    } else {
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
        context = weft_open_ranks(NULL, weft_mpi_ranks(MPI_COMM_WORLD));
    }
    measure(extents, only_plans);
    weft_context_release(context);
    return only_plans ? 0 : MPI_Finalize();
}
