/* A compiler's log, in terms of the user's files. */
#ifndef WEFT_BACKEND_OPENCL_LOG_H
#define WEFT_BACKEND_OPENCL_LOG_H

#include <stddef.h>

/* NVIDIA's compiler ignores #line, and counts the lines of the whole text as "<kernel>:866". This
 * copies as much of the log as fits, with those places as the directives in `source` give them. */
void weft_cl_place_log(char *into, size_t size, const char *log, const char *source);

#endif
