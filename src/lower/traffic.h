/* Lowering's passes for a program whose lattices are divided among ranks.
 *
 * Ranks fuse differently, since their boxes differ. But each starts the traffic in the request's
 * order, and waits only for what it has started, so none can wait for ever. */
#ifndef WEFT_LOWER_TRAFFIC_H
#define WEFT_LOWER_TRAFFIC_H

#include "lower/fuse.h"
#include "lower/tasks.h"

/* Before fusion decides anything: marks the halos, and keeps the traffic's order from disturbing
 * that of the kernels. */
void weft_traffic_prepare(weft_fusion *fusion);
/* Once the tasks have their last order: joins neighbouring halos into one step, and waits for them
 * as late as it can. */
void weft_traffic_overlap(weft_tasks *tasks);

/* The test by which a value chooses a halo, or NULL. */
const weft_index *weft_halo_test(const weft_ir *value);

/* Cuts a nest that chooses between halos and this rank's own sites. The first piece is the
 * interior, and each other is the boundary along one loop. A nest that would gain nothing stays
 * whole. */
typedef WEFT_LIST(weft_nest) weft_pieces;
weft_pieces weft_cut_interior(weft_builder *builder, const weft_nest *nest);

#endif
