/* Element-wise work inside a kernel that is scheduled by hand. */
#ifndef WEFT_SCHEDULE_EPILOGUE_H
#define WEFT_SCHEDULE_EPILOGUE_H

#include "kernel/build.h"
#include "kernel/target.h"

/* Adds one turn of a nest with no folds to the open block. Its loops are bound to `at`, and the
 * last takes as many lanes as the `arguments` have, from a multiple of that. Those stand for its
 * PARAMETER values. What lies outside its loops is left out. */
void weft_schedule_epilogue(weft_builder *builder, const weft_target *target, const weft_nest *nest,
                            const weft_index *const *at, const weft_ir *const *arguments);

#endif
