/* The text of one element of any type, as NumPy prints it. */
#ifndef WEFT_COMMAND_ELEMENT_H
#define WEFT_COMMAND_ELEMENT_H

#include "real_format.h"

enum { WEFT_ELEMENT_TEXT_SIZE = 2 * WEFT_REAL_TEXT_SIZE + 4 };

/* The form that the elements of an array share. */
typedef struct weft_element_format {
    weft_type type;
    int width;                 /* of booleans and integers */
    weft_real_format parts[2]; /* real and imaginary */
} weft_element_format;

weft_element_format weft_element_format_fit(weft_type type, const void *const *elements,
                                            size_t count);
void weft_element_in_array(char to[WEFT_ELEMENT_TEXT_SIZE], const weft_element_format *format,
                           const void *element);
void weft_element_alone(char to[WEFT_ELEMENT_TEXT_SIZE], weft_type type, const void *element);

#endif
