/* Ending the command with a message and the right exit status. */
#ifndef WEFT_COMMAND_STOP_H
#define WEFT_COMMAND_STOP_H

#include <weft/weft.h>

/* For a wrong program, argument or file. */
__attribute__((format(printf, 1, 2))) _Noreturn void weft_refuse(const char *format, ...);
/* Reports the context's latest failure. */
_Noreturn void weft_stop(weft_context *context);
/* Reports errno after `action`. */
_Noreturn void weft_stop_errno(const char *action);

/* Returns `memory`, or stops if it is NULL. */
__attribute__((returns_nonnull)) void *weft_need(void *memory);

/* The same as weft_refuse(), for a failure that is not the user's. */
__attribute__((format(printf, 1, 2))) _Noreturn void weft_fail_with(const char *format, ...);
/* weft_stop(), with some words before the message. */
_Noreturn void weft_stop_about(weft_context *context, const char *subject);
/* Stops if another rank has. */
void weft_stop_unless_all_agree(void);

#endif
