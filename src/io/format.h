/* Finding a file's format, for the calls on tensors and those on fields alike. */
#ifndef WEFT_IO_FORMAT_H
#define WEFT_IO_FORMAT_H

#include "io/gauge.h"
#include "io/npy.h"

typedef enum weft_file_format {
    WEFT_FORMAT_NPZ,
    WEFT_FORMAT_NPY,
    WEFT_FORMAT_NERSC,
    WEFT_FORMAT_ILDG
} weft_file_format;

static inline bool weft_format_is_gauge(weft_file_format format)
{
    return format == WEFT_FORMAT_NERSC || format == WEFT_FORMAT_ILDG;
}

static inline weft_gauge_format weft_gauge_format_of(weft_file_format format)
{
    return format == WEFT_FORMAT_NERSC ? WEFT_GAUGE_NERSC : WEFT_GAUGE_ILDG;
}

/* The header of a regular file whose array can be read in boxes. */
typedef struct weft_survey {
    bool is_npy, is_gauge; /* neither, for any other file */
    weft_npy_header npy;
    weft_gauge_header gauge;
} weft_survey;

/* Refuses a file that is cut short, unless the flags allow that. */
weft_status weft_file_survey(weft_context *context, const char *path, unsigned flags,
                             weft_survey *survey);

/* The format that a name's extension asks for. */
weft_status weft_file_format_for(weft_context *context, const char *path, unsigned flags,
                                 weft_file_format *format);
/* Writes a tensor in any format but an archive's. */
weft_status weft_output_write(weft_output *output, weft_file_format format,
                              const weft_tensor *tensor);

#endif
