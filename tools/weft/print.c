/* An array's layout on the page: brackets, wrapped rows, and the middle of long axes left out. */
#include "print.h"
#include "element.h"
#include "stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 75, MOST_SHOWN_WHOLE = 1000, EDGE_ITEMS = 3 };

typedef struct page {
    int rank;
    const int64_t *shape, *strides;
    int64_t element_size;
    bool summarised;
    const void **elements; /* those that are shown, in order */
    size_t count;
    weft_element_format format;
    const void **next; /* to print */
    int column;
    int spaces; /* counted in `column`, and dropped if the line breaks here */
} page;

static bool is_shortened(const page *on, int axis)
{
    return on->summarised && on->shape[axis] > 2 * EDGE_ITEMS;
}

static int64_t shown_along(const page *on, int axis)
{
    return is_shortened(on, axis) ? 2 * EDGE_ITEMS : on->shape[axis];
}

static void collect(page *on, int axis, const char *data)
{
    if (axis == on->rank) {
        on->elements[on->count++] = data;
        return;
    }
    int64_t shown = shown_along(on, axis);
    for (int64_t i = 0; i < shown; i++) {
        int64_t index = i < EDGE_ITEMS ? i : i + on->shape[axis] - shown;
        collect(on, axis + 1, data + index * on->strides[axis] * on->element_size);
    }
}

/* Holds back the text's last spaces. */
static void put(page *on, const char *text)
{
    int length = (int)strlen(text), kept = length;
    while (kept && text[kept - 1] == ' ')
        kept--;
    if (kept) {
        printf("%*s%.*s", on->spaces, "", kept, text);
        on->spaces = 0;
    }
    on->spaces += length - kept;
    on->column += length;
}

static void break_lines(page *on, int count, int indent)
{
    while (count--)
        putchar('\n');
    on->column = on->spaces = indent;
}

/* Every line keeps room for all the closing brackets. */
static void put_word(page *on, const char *word)
{
    if (on->column > on->rank && on->column + (int)strlen(word) > LINE_WIDTH - on->rank)
        break_lines(on, 1, on->rank);
    put(on, word);
}

static void separate(page *on, int axis)
{
    if (axis == on->rank - 1)
        put(on, " ");
    else
        break_lines(on, on->rank - 1 - axis, axis + 1);
}

static void print_from(page *on, int axis)
{
    if (axis == on->rank) {
        char word[WEFT_ELEMENT_TEXT_SIZE];
        weft_element_in_array(word, &on->format, *on->next++);
        put_word(on, word);
        return;
    }
    put(on, "[");
    for (int64_t i = 0; i < shown_along(on, axis); i++) {
        if (i)
            separate(on, axis);
        if (i == EDGE_ITEMS && is_shortened(on, axis)) {
            put_word(on, "...");
            separate(on, axis);
        }
        print_from(on, axis + 1);
    }
    put(on, "]");
}

void weft_print_tensor(const weft_tensor *tensor)
{
    weft_type type = weft_tensor_type(tensor);
    page on = {.rank = weft_tensor_rank(tensor),
               .shape = weft_tensor_shape(tensor),
               .strides = weft_tensor_strides(tensor),
               .element_size = (int64_t)weft_type_size(type)};
    size_t size = 1, shown = 1;
    for (int axis = 0; axis < on.rank; axis++)
        size *= (size_t)on.shape[axis];
    if (on.rank == 0 || size == 0) {
        char word[WEFT_ELEMENT_TEXT_SIZE] = "[]";
        if (size)
            weft_element_alone(word, type, weft_tensor_data(tensor));
        puts(word);
        return;
    }
    on.summarised = size > MOST_SHOWN_WHOLE;
    for (int axis = 0; axis < on.rank; axis++)
        shown *= (size_t)shown_along(&on, axis);
    on.next = on.elements = weft_need(calloc(shown, sizeof *on.elements));
    collect(&on, 0, weft_tensor_data(tensor));
    on.format = weft_element_format_fit(type, on.elements, on.count);
    print_from(&on, 0);
    putchar('\n');
    free(on.elements);
}
