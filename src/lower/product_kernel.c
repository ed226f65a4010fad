/* Building a product's kernel, with its epilogue where the sums are finished. */
#include "draft/draft.h"
#include "kernel/survey.h"
#include "lower/product.h"
#include "schedule/epilogue.h"

typedef struct sink {
    weft_kernel *kernel;
    const weft_target *target;
    const weft_own_product *product;
} sink;

static void run_epilogue(void *data, const weft_symbol *matrix, const weft_symbol *row,
                         const weft_symbol *column, const weft_symbol *const *sums)
{
    const sink *s = data;
    const weft_ir *parts[2];
    for (int part = 0; part < s->product->work.parts; part++)
        parts[part] = weft_symbol_ir(sums[part]);
    const weft_index *at[] = {weft_symbol_index(matrix), weft_symbol_index(row),
                              weft_symbol_index(column)};
    weft_schedule_epilogue(weft_draft_builder(s->kernel), s->target, &s->product->epilogue, at,
                           parts);
}

const weft_kernel *weft_product_kernel(weft_pool *pool, const weft_target *target,
                                       const weft_own_product *product)
{
    weft_kernel *kernel = weft_draft_start(pool, target, "product");
    weft_kernel_set_group_size(kernel, product->work.tiles.items, 1, 1);
    weft_parameters parameters = weft_nest_parameters(pool->arena, &product->nest);
    WEFT_EACH (parameter, parameters)
        weft_draft_adopt(kernel, parameter->memory, parameter->access);
    weft_multiplication work = product->work;
    for (int side = 0; side < 2; side++)
        work.factors[side].buffer = weft_draft_adopt(kernel, product->factors[side], WEFT_READ);
    work.sink = run_epilogue;
    work.sink_data = &(sink){kernel, target, product};
    (product->uses_matrix_units ? weft_multiply_blocks
     : target->is_gpu           ? weft_multiply_tiles
                                : weft_multiply_panels)(kernel, &work);
    weft_draft_finish(kernel);

    weft_launch size = {0};
    weft_nest_measure(pool->arena, &product->nest, &size);
    kernel->launch.lanes = work.tiles.lanes;
    kernel->launch.work = size.work / work.tiles.lanes;
    kernel->launch.flops = size.flops;
    kernel->launch.bytes = size.bytes;
    kernel->nest = product->uses_matrix_units ? NULL : &product->nest;
    return kernel;
}
