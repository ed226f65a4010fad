/* The point functions of --function. */
#ifndef WEFT_COMMAND_FUNCTIONS_H
#define WEFT_COMMAND_FUNCTIONS_H

#include "options.h"

#include <weft/weft.h>

void weft_functions_register(weft_context *context, const weft_options *options);

#endif
