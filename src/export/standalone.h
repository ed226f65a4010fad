/* A step program as one C file that needs no Weft. */
#ifndef WEFT_EXPORT_STANDALONE_H
#define WEFT_EXPORT_STANDALONE_H

#include "export/signature.h"
#include "program/program.h"

/* The program was lowered for `target`, with no library, for arrays in C order that do not overlap.
 * Refuses a step that only Weft can run. */
void weft_standalone_write(weft_text *text, const weft_signature *signature,
                           const weft_program *program, const weft_target *target);

#endif
