/* What a composite op is made of: a row of the op table, and a function that reads a bound call.
 *
 * A signature is written as in Python: "a, axis=None, *, keepdims=False", or "*arrays". A default
 * is None, True, False, an integer, a 'string' or (). */
#ifndef WEFT_OPS_BUILTIN_H
#define WEFT_OPS_BUILTIN_H

#include "ops/array.h"
#include "ops/ops.h"

enum { WEFT_MOST_PARAMETERS = 10, WEFT_LONGEST_PARAMETER = 23 };

/* A call whose arguments have been matched to the signature, with defaults filled in. */
typedef struct weft_op_call {
    weft_scope *scope;
    const char *name;
    int variant;
    int count;
    char parameters[WEFT_MOST_PARAMETERS][WEFT_LONGEST_PARAMETER + 1];
    const weft_value *values[WEFT_MOST_PARAMETERS];
} weft_op_call;

struct weft_builtin {
    const char *name, *signature;
    const weft_value *(*function)(const weft_op_call *call);
    int variant; /* tells apart the rows that share a function */
};

/* The op table's groups. Each ends with an empty row. */
extern const weft_builtin weft_ufunc_builtins[], weft_elementwise_builtins[],
    weft_making_builtins[], weft_view_builtins[], weft_joining_builtins[], weft_pad_builtins[],
    weft_reduction_builtins[], weft_product_builtins[], weft_einsum_builtins[],
    weft_window_builtins[], weft_random_builtins[], weft_type_builtins[],
    weft_index_array_builtins[], weft_scan_builtins[];

/* NULL if there is none. */
const weft_builtin *weft_builtin_find(const char *name);
/* Calls a row with positional arguments. */
const weft_value *weft_builtin_run(weft_scope *scope, const char *name, int count,
                                   const weft_value *const *values);
const weft_value *weft_builtin_call(weft_scope *scope, const weft_builtin *builtin,
                                    const weft_arguments *arguments);
void weft_call_bind(weft_op_call *call, weft_scope *scope, const weft_builtin *builtin,
                    const weft_arguments *arguments);

/* An argument by its parameter's name. It is None if the signature has no such parameter. */
const weft_value *weft_call_value(const weft_op_call *call, const char *name);
bool weft_call_has(const weft_op_call *call, const char *name);
/* What a message calls the argument: "axis in sum()". */
const char *weft_call_role(const weft_op_call *call, const char *name);
/* The argument at a position, as an array. */
const weft_node *weft_call_array(const weft_op_call *call, int position);
/* The same, with at least `rank` axes, or else refused. */
const weft_node *weft_call_array_of_rank(const weft_op_call *call, int position, int rank);
int64_t weft_call_int(const weft_op_call *call, const char *name);
bool weft_call_flag(const weft_op_call *call, const char *name);
/* Which of `choices`, a list that ends with NULL, a string is. */
int weft_call_choice(const weft_op_call *call, const char *name, const char *const *choices);
/* The sites of the `like` argument, which must be a field. */
const weft_sites *weft_call_like(const weft_op_call *call);
/* The `dtype` argument, or `otherwise` if that is None. */
weft_type weft_call_type(const weft_op_call *call, weft_type otherwise);
/* The `dtype` argument, or else the type in which elements of `type` are added up. */
weft_type weft_call_accumulator(const weft_op_call *call, weft_type type);

typedef struct weft_ints {
    int count;
    int64_t *items;
} weft_ints;

/* An integer or a sequence of them. */
weft_ints weft_value_as_ints(weft_scope *scope, const weft_value *value, const char *role);
weft_ints weft_call_ints(const weft_op_call *call, const char *name);
weft_shape weft_call_shape(const weft_op_call *call, const char *name);
/* Checks an axis of an array with `rank` axes, and counts a negative one from the end. */
int weft_call_check_axis(const weft_op_call *call, int64_t axis, int rank);
int weft_call_axis(const weft_op_call *call, const char *name, int rank);
/* Distinct axes, in the order given. None means all. */
weft_ints weft_call_axis_list(const weft_op_call *call, const char *name, int rank);
weft_axes weft_call_axes(const weft_op_call *call, const char *name, int rank);

/* Whether the value is a type, its name, or int, float or complex; if so, which. */
bool weft_value_names_type(const weft_value *value, weft_type *type);
weft_type weft_value_as_type(weft_scope *scope, const weft_value *value, const char *role);
/* A sequence as it is, or an array as the tuple of its rows. */
const weft_value *weft_value_as_sequence(weft_scope *scope, const weft_value *value,
                                         const char *role);
const weft_value *weft_value_of_ints(weft_scope *scope, int count, const int64_t *items);
const weft_value *weft_value_of_arrays(weft_scope *scope, weft_value_kind kind, int count,
                                       const weft_node *const *nodes);

static inline const weft_value *weft_call_return(const weft_op_call *call, const weft_node *node)
{
    return weft_value_array(call->scope, node);
}

/* Raises a user's mistake, after the function's name. */
WEFT_PRINTF(2) _Noreturn void weft_call_refuse(const weft_op_call *call, const char *format, ...);
/* An array's shape, for a message. */
const char *weft_call_shape_text(const weft_op_call *call, const weft_node *a);

#endif
