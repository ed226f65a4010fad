/* Running a point function that is compiled already. */
#ifndef WEFT_API_POINT_POINTER_H
#define WEFT_API_POINT_POINTER_H

#include <weft/custom.h>

/* A custom op's `run`, whose `data` is a weft_pointer_call. */
int weft_pointer_run(void *data, const weft_buffer *inputs, const weft_buffer *outputs,
                     void *stream);

#endif
