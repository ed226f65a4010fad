/* Named byte streams that the formats read and write, and their failures. */
#ifndef WEFT_IO_STREAM_H
#define WEFT_IO_STREAM_H

#include <stdio.h>
#include <weft/io.h>

/* Where a failure goes, and the name that its message starts with. */
typedef struct weft_origin {
    weft_context *context;
    const char *name;
} weft_origin;

/* Each records "NAME: message" and returns its status. A refusal is WEFT_ERROR_INPUT. */
__attribute__((format(printf, 2, 3))) weft_status weft_origin_refuse(const weft_origin *origin,
                                                                     const char *format, ...);
/* Keeps the latest failure, which may have given the NULL. */
weft_status weft_origin_refuse_null(const weft_origin *origin, const char *what);
/* Reports errno after `action`, as a wrong argument if the path is to blame. */
weft_status weft_origin_errno(const weft_origin *origin, const char *action);
/* Refuses data that could never be held, before a small file can claim all memory. */
weft_status weft_origin_check_memory(const weft_origin *origin, int64_t bytes);

typedef struct weft_input {
    weft_origin origin;
    int64_t size; /* -1 for a pipe */
    void *handle; /* a FILE, if weft_input_open() made this */
    /* Reads exactly `size` bytes. */
    weft_status (*read)(struct weft_input *input, void *to, size_t size);
} weft_input;

weft_status weft_input_open(weft_input *input, weft_context *context, const char *path);
void weft_input_close(weft_input *input);
/* Reads exactly `size` bytes at `offset` of an opened file. */
weft_status weft_input_read_at(weft_input *input, int64_t offset, void *to, size_t size);

typedef struct weft_output {
    weft_origin origin;
    FILE *stream;    /* write errors stay in it until weft_output_close() */
    char *target;    /* the path, with its links followed */
    char *temporary; /* NULL when writing in place */
} weft_output;

weft_status weft_output_open(weft_output *output, weft_context *context, const char *path);
/* Puts the file in place if `status` is WEFT_OK, and discards it otherwise. Call it after a failed
 * open too. Returns the first failure. */
weft_status weft_output_close(weft_output *output, weft_status status);
/* Whether it could be opened. A pipe or a device is taken on trust, since opening one shows. */
weft_status weft_output_try(weft_context *context, const char *path);

#endif
