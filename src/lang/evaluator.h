/* What the parts of the evaluator share. It walks the syntax tree once, while planning, and hands
 * everything that concerns numbers and arrays to ops/. */
#ifndef WEFT_LANG_EVALUATOR_H
#define WEFT_LANG_EVALUATOR_H

#include "lang/lang.h"
#include "lang/syntax.h"
#include "ops/ops.h"

typedef WEFT_LIST(const weft_value *) weft_value_list;

/* A place in the text that assigns into a part of another value, such as a row in a loop. In Python
 * that changes the whole. Here it does not, so it is a mistake if nothing reads the part again. */
typedef struct weft_change {
    const char *name;
    int position;
    bool was_read;
} weft_change;

typedef struct weft_variable {
    const char *name;
    const weft_value *value; /* NULL until it is assigned */
    struct weft_frame *frame;
    bool holds_argument; /* in Python, assigning into it would change the caller's value */
    bool holds_part;     /* a loop's item, or a function's view of an array */
    bool owns_list;      /* nothing else has seen its list, which may change in place */
    int loops;           /* that were under way when it was bound */
    weft_change *unread; /* since the variable was last read */
} weft_variable;

/* The variables of the program, of one call or of one comprehension. */
typedef struct weft_frame {
    struct weft_frame *parent; /* the one around its text; NULL for the program's */
    const weft_locals *locals;
    weft_variable *variables;
    const weft_value *returned;
    const weft_variable *changed_argument; /* the last one assigned into, at `change_position` */
    int change_position;
} weft_frame;

typedef struct weft_evaluator {
    weft_source *source;
    weft_scope *scope;
    weft_arena *arena;
    int appends; /* how often a list's method has run */
    weft_named result;
    const weft_syntax *result_syntax;
    WEFT_LIST(int) calls; /* the positions of the calls under way, outermost first */
    weft_map list_buffers;
    WEFT_LIST(weft_change *) changes;
    weft_map change_at;            /* by its target's syntax */
    const weft_variable *changing; /* that the statement under way assigns into */
    int depth, loops;
    int64_t steps;
    size_t memory_at_start;
} weft_evaluator;

/* What an OPAQUE value points to. Each kind starts its own struct with this. */
typedef enum weft_object {
    WEFT_OBJECT_NONE,
    WEFT_OBJECT_NUMPY,
    WEFT_OBJECT_FUNCTION,
    WEFT_OBJECT_PYTHON_BUILTIN,
    WEFT_OBJECT_ITERATOR
} weft_object;

static inline weft_object weft_object_of(const weft_value *value)
{
    return value->kind == WEFT_VALUE_OPAQUE ? *(const weft_object *)value->opaque
                                            : WEFT_OBJECT_NONE;
}

static inline const weft_value *weft_object_value(weft_arena *arena, const weft_object *object,
                                                  const char *description)
{
    weft_value value = {.kind = WEFT_VALUE_OPAQUE, .string = description, .opaque = object};
    return WEFT_DUPLICATE(arena, weft_value, &value, 1);
}

/* Makes the next error point at `node`, and returns the scope for the call that may raise it. */
static inline weft_scope *weft_point_at(weft_evaluator *evaluator, const weft_syntax *node)
{
    evaluator->source->position = node->position;
    return evaluator->scope;
}

/* budget.c */

/* Counts steps against the limits on work and on memory. */
void weft_evaluator_spend(weft_evaluator *evaluator, int64_t steps);
/* Takes a step one level deeper, at `node`. The caller comes back with `depth--`. */
void weft_evaluator_descend(weft_evaluator *evaluator, const weft_syntax *node);

/* names.c */

extern const weft_value weft_numpy_module;

weft_frame *weft_frame_new(weft_arena *arena, weft_frame *parent, const weft_locals *locals);
/* The variable that a name means in `frame`, or NULL. */
weft_variable *weft_frame_find(weft_frame *frame, const char *name);
/* The value of a NAME: a variable's, or else a built-in. */
const weft_value *weft_look_up(weft_evaluator *evaluator, weft_frame *frame,
                               const weft_syntax *name);
/* The value of an ATTRIBUTE of the numpy module. */
const weft_value *weft_look_up_numpy(weft_evaluator *evaluator, const weft_syntax *attribute);

/* evaluate.c */

const weft_value *weft_evaluate(weft_evaluator *evaluator, weft_frame *frame,
                                const weft_syntax *node);
bool weft_evaluate_condition(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *node);
/* Adds an item's value to `values`, or all its values if it is starred. */
void weft_evaluate_item(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *item,
                        weft_value_list *values);

/* postfix.c */

const weft_value *weft_evaluate_postfix(weft_evaluator *evaluator, weft_frame *frame,
                                        const weft_syntax *node);

/* execute.c */

typedef enum weft_flow {
    WEFT_FLOW_NEXT,
    WEFT_FLOW_BREAK,
    WEFT_FLOW_CONTINUE,
    WEFT_FLOW_RETURN
} weft_flow;

weft_flow weft_execute(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *statement);

/* assign.c */

/* A variable, or a part of one. Values are immutable, so storing gives the variable a new value. */
typedef struct weft_lvalue {
    const weft_syntax *syntax; /* a NAME, or a POSTFIX with a SUBSCRIPT for each key */
    weft_variable *variable;
    weft_value_list keys;
} weft_lvalue;

enum {
    WEFT_BIND_RESULT = 1, /* the name may become the program's result */
    WEFT_BIND_PART = 2    /* in Python, the value is a part of another */
};

void weft_bind(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *target,
               const weft_value *value, unsigned flags);
/* Runs an UPDATE. */
void weft_update(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *statement);
/* Adds items to the end of the list that `target` holds. */
void weft_lvalue_extend(weft_evaluator *evaluator, const weft_lvalue *target,
                        weft_value_list items);
/* At the program's end, refuses a change that nothing read. */
void weft_check_changes(weft_evaluator *evaluator);

/* call.c */

/* The value of a FUNCTION, which closes over `frame`. */
const weft_value *weft_function_new(weft_evaluator *evaluator, weft_frame *frame,
                                    const weft_syntax *syntax);
/* Errors point at the source's present position. */
const weft_value *weft_call(weft_evaluator *evaluator, const weft_value *callee,
                            const weft_arguments *arguments);

/* iterate.c */

typedef struct weft_iterator weft_iterator;

weft_iterator *weft_iterate(weft_evaluator *evaluator, const weft_value *iterable);
/* The next item, or NULL past the last. */
const weft_value *weft_iterator_next(weft_evaluator *evaluator, weft_iterator *iterator);
/* All of an iterable's items. */
weft_value_list weft_collect(weft_evaluator *evaluator, const weft_value *iterable);
/* The same, as a TUPLE or a LIST. */
const weft_value *weft_collect_as(weft_evaluator *evaluator, weft_value_kind kind,
                                  const weft_value *iterable);
/* An iterator that gives `items` once. */
const weft_value *weft_iterator_over(weft_evaluator *evaluator, weft_value_list items);
/* The iterator for a GENERATOR or a COMPREHENSION. */
const weft_value *weft_generator_new(weft_evaluator *evaluator, weft_frame *frame,
                                     const weft_syntax *syntax);

/* python.c: the built-ins that are Python's and not NumPy's */

/* The names in turn, and NULL past the last. */
const char *weft_python_name(int position);
const weft_value *weft_python_find(weft_arena *arena, const char *name);
const weft_value *weft_python_call(weft_evaluator *evaluator, const weft_value *callee,
                                   const weft_arguments *arguments);
/* Python's own sum(), which adds the items one by one. */
const weft_value *weft_python_sum(weft_evaluator *evaluator, const weft_arguments *arguments);
/* A range is held as a list, marked so that it is not mistaken for one. */
bool weft_python_is_range(const weft_value *value);

#endif
