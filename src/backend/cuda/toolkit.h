/* Finding the libraries of the CUDA toolkit. */
#ifndef WEFT_BACKEND_CUDA_TOOLKIT_H
#define WEFT_BACKEND_CUDA_TOOLKIT_H

#include <stdbool.h>

/* The newest major version whose code a driver loads. A version of 0 means that there is none. */
int weft_toolkit_newest(int driver_version);

enum { WEFT_OLDEST_TOOLKIT = 12 };

/* Offers `accept` each path where lib`name`.so may lie, newest version first, until it takes one.
 */
bool weft_toolkit_find(const char *name, int driver_version,
                       bool (*accept)(void *data, const char *path), void *data);

#endif
