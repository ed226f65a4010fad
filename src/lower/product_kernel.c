/* A product's kernel. */
#include "lower/product.h"
#include "schedule/schedule.h"

const weft_kernel *weft_product_kernel(weft_pool *pool, const weft_target *target,
                                       const weft_own_product *product)
{
    return weft_schedule(pool, target, &product->nest);
}
