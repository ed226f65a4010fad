/* Clusters the rows of a .npy file by Lloyd's algorithm, and saves the centres. */
#include <stdio.h>
#include <stdlib.h>

#include <weft/io.h>

enum { MOST_ROUNDS = 300 };

static const char START[] = "centres = points[arange(k) * len(points) // k].astype(float64)";

/* The distances from every point to every centre are never stored. */
static const char ROUND[] =
    "nearest = argmin(sum((points[:, None] - centres)**2, axis=-1), axis=1)\n"
    "counts = scatter_add(zeros(len(centres)), nearest, 1)[:, None]\n"
    "sums = scatter_add(zeros_like(centres), nearest, points)\n"
    "means = where(counts > 0, sums / counts, centres)\n"
    "has_moved = any(means != centres)";

int main(int argc, char **argv)
{
    long k = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (k < 1) {
        fprintf(stderr, "Usage: kmeans POINTS.npy CLUSTERS CENTRES.npy\n");
        return 2;
    }
    bool has_moved = true;
    weft_context *context = weft_open(NULL);
    weft_tensor *points = weft_file_load(context, argv[1], 0), *centres = NULL;
    weft_tensor *moved = weft_wrap(context, &has_moved, WEFT_BOOL, 0, NULL, NULL);

    bool has_failed = !points || weft_eval(context, START,
                                           WEFT_ARGS(WEFT_IN("points", points), WEFT_INT("k", k),
                                                     WEFT_NEW("centres", &centres)));
    int rounds = 0;
    for (; has_moved && rounds < MOST_ROUNDS && !has_failed; rounds++)
        has_failed = weft_eval(context, ROUND,
                               WEFT_ARGS(WEFT_IN("points", points), WEFT_IN("centres", centres),
                                         WEFT_OUT("means", centres), WEFT_OUT("has_moved", moved)));
    has_failed = has_failed || weft_file_save(context, argv[3], centres, 0);
    if (has_failed)
        fprintf(stderr, "kmeans: %s\n", weft_error(context));
    else
        printf("%s after %d rounds\n", has_moved ? "still moving" : "settled", rounds);

    weft_tensor_release(points);
    weft_tensor_release(centres);
    weft_tensor_release(moved);
    weft_context_release(context);
    return has_failed;
}
