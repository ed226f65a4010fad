/* Letting go of a counted object. */
#include "runtime/counted.h"

void weft_release(void *object)
{
    weft_counted *counted = object;
    if (counted && atomic_fetch_sub_explicit(&counted->holders, 1, memory_order_acq_rel) == 1)
        counted->destroy(object);
}
