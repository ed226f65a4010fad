/* Stands in for libCEED's <ceed.h> where a QFunction is compiled without that library. */
#include "ceed/types.h"
