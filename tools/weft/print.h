/* Printing a tensor as Python's print() shows a NumPy array. */
#ifndef WEFT_COMMAND_PRINT_H
#define WEFT_COMMAND_PRINT_H

#include <weft/weft.h>

/* The tensor is in host memory. */
void weft_print_tensor(const weft_tensor *tensor);

#endif
