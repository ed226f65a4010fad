/* The point functions that a program uses: their sources, their callees and their faults. */
#ifndef WEFT_POINT_USES_H
#define WEFT_POINT_USES_H

#include "ops/value.h"
#include "point/function.h"

typedef struct weft_point_uses {
    weft_map functions; /* from a description */
    weft_map callees;   /* from one with no number to its numbered copy */
    WEFT_LIST(const weft_function *) loaded;
    weft_strings faults; /* by their numbers; NULL where one cannot happen */
    bool can_fail;
    int subgroup_size; /* that was asked for, or 0 */
} weft_point_uses;

/* Loads a function once for each scope. */
const weft_function *weft_uses_function(weft_scope *scope, const weft_description *description);
/* The scope's shared copy of a callee, with its number. */
const weft_callee *weft_uses_callee(weft_scope *scope, const weft_description *description,
                                    const weft_callee *callee);

/* The failure that a status word other than 0 stands for. */
weft_status weft_faults_fail(int64_t word, const char *const *faults, weft_failure *failure);
/* Whether each file still has the contents that were loaded. */
bool weft_uses_are_current(const weft_point_uses *uses);
/* Whether a function was read from the file with that name. */
bool weft_uses_file(const weft_point_uses *uses, const char *path);
/* A failure's status, which is the user's mistake if a compiler points into one of the sources. */
weft_status weft_uses_blame(const weft_point_uses *uses, const weft_failure *failure);

#endif
