/* The command as one rank of an MPI job. Only the first rank prints. */
#ifndef WEFT_COMMAND_LAUNCH_H
#define WEFT_COMMAND_LAUNCH_H

#include <weft/ranks.h>

/* Starts MPI if a launcher started this process. */
void weft_launch_notice(void);
/* weft_open(), on the job's ranks if there are any. */
weft_context *weft_launch_open(const char *device);

/* weft_context_agree() for the job, if there is one, on a failure's status and its message. */
weft_status weft_launch_agree(weft_status status, const char **message);
/* Ends MPI. The context that has the ranks may be released before or after. */
void weft_launch_end(void);
/* Whether this is the only process, or the first rank. */
bool weft_launch_is_first(void);

#endif
