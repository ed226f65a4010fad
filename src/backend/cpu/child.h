/* Running another program, with no shell, whatever the host does about signals. */
#ifndef WEFT_BACKEND_CPU_CHILD_H
#define WEFT_BACKEND_CPU_CHILD_H

#include "base/failure.h"

/* Runs `words`, which end in NULL, with `folder` as TMPDIR and all output in the file `log`, and
 * stops it after `seconds` unless that is 0. A failure's message goes after the program's name, as
 * in "exited with status 1". If the host has taken the exit status, the result is WEFT_OK, so the
 * caller must check what the program made. */
weft_status weft_child_run(const char *const *words, const char *folder, const char *log,
                           int64_t seconds, weft_failure *failure);

#endif
