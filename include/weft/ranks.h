/* Contexts whose lattices are divided among the ranks of a parallel job. <weft/mpi.h> makes the
 * ranks; nothing here needs MPI, and each call also serves a context of one process.
 *
 * A call that takes or makes a lattice or a field is collective: every rank makes it, in the same
 * order and from one thread at a time, with the same plain tensors and scalars. If it fails on one
 * rank it fails on all, with one message. Releasing, asking for properties, weft_plan_explain() and
 * the calls named "local" are not collective, and nor is any work on plain tensors alone. */
#ifndef WEFT_RANKS_H
#define WEFT_RANKS_H

#include <weft/lattice.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weft_ranks weft_ranks;

/* weft_open() on every rank. The context takes over `ranks`, even if it fails. With "cuda" and no
 * number, the ranks of each machine take its GPUs in turn. */
WEFT_API weft_context *weft_open_ranks(const char *device, weft_ranks *ranks);

WEFT_API int weft_context_rank(const weft_context *context);
WEFT_API int weft_context_rank_count(const weft_context *context);

/* Gives the number of ranks along each direction, x first, for lattices of that many dimensions.
 * Call it before making any. Without it Weft chooses. A context from weft_open_target() then plans
 * as the first rank of that grid. */
WEFT_API weft_status weft_context_set_grid(weft_context *context, int dimensions, const int *grid);

/* Collective. Shares the outcome of each rank's own work: if any `status` is a failure, every rank
 * gets the lowest such rank's, with its weft_error(). */
WEFT_API weft_status weft_context_agree(weft_context *context, weft_status status);

/* Writes the number of ranks along each direction. */
WEFT_API void weft_lattice_grid(const weft_lattice *lattice, int *grid);
/* Writes the coordinates from which, and up to which, this rank holds the sites. */
WEFT_API void weft_lattice_local_box(const weft_lattice *lattice, int64_t *begin, int64_t *end);

/* weft_field_write() and weft_field_read() for a tensor of this rank's sites alone. */
WEFT_API weft_status weft_field_write_local(weft_field *field, const weft_tensor *from);
WEFT_API weft_status weft_field_read_local(const weft_field *field, weft_tensor *to);

#ifdef __cplusplus
}
#endif
#endif
