/* The expression builder: Weft's language as C calls, for programs that generate expressions.
 *
 *     weft_graph *graph = weft_graph_new(context);
 *     const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", tensor));
 *     const weft_expr *axis = weft_keyword("axis", weft_graph_int(graph, -1));
 *     const weft_expr *y = weft_graph_call(graph, "sum", WEFT_EXPRS(weft_mul(x, x), axis));
 *     weft_plan *plan = weft_graph_plan(graph, WEFT_EXPRS(weft_keyword("y", y)));
 *     weft_graph_release(graph);
 *
 * An expression is any value of the language, and means what it means there. It lives as long as
 * its graph, and is never released singly. A call that fails returns a poison expression, which
 * carries the message, and a call that is given poison returns it. So calls nest with no checks,
 * the graph stays usable, and weft_graph_plan() reports the first mistake. NULL counts as poison.
 *
 * One thread uses a graph at a time. Its plans are free of it, and may run while it grows. */
#ifndef WEFT_BUILDER_H
#define WEFT_BUILDER_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weft_graph weft_graph;
typedef struct weft_expr weft_expr;

/* Expands to an array of expressions and its length. */
#define WEFT_EXPRS(...) WEFT_COUNTED(const weft_expr *, __VA_ARGS__)

/* The result is NULL only when memory runs out, and every call accepts that too. */
WEFT_API weft_graph *weft_graph_new(weft_context *context);
WEFT_API void weft_graph_release(weft_graph *graph);

/* Declares an input from WEFT_IN, WEFT_REAL or the like. A tensor gives its type and shape, and is
 * not kept. A scalar's value matters only where a shape or an axis needs it. */
WEFT_API const weft_expr *weft_graph_input(weft_graph *graph, weft_argument argument);
/* Plans the outputs, each named with weft_keyword(); a single one may go without. A run binds every
 * input declared so far. A failure gives NULL, and sets weft_error(). */
WEFT_API weft_plan *weft_graph_plan(weft_graph *graph, const weft_expr *const *outputs,
                                    size_t count);

/* ---- Literals. Numbers are weak, like Python's: they take the type of the array that they meet.
 */

WEFT_API const weft_expr *weft_graph_bool(weft_graph *graph, bool value);
WEFT_API const weft_expr *weft_graph_int(weft_graph *graph, int64_t value);
WEFT_API const weft_expr *weft_graph_real(weft_graph *graph, double value);
WEFT_API const weft_expr *weft_graph_complex(weft_graph *graph, double re, double im);
WEFT_API const weft_expr *weft_graph_string(weft_graph *graph, const char *text);
WEFT_API const weft_expr *weft_graph_type(weft_graph *graph, weft_type type);
WEFT_API const weft_expr *weft_graph_none(weft_graph *graph);
WEFT_API const weft_expr *weft_graph_ellipsis(weft_graph *graph);
WEFT_API const weft_expr *weft_graph_tuple(weft_graph *graph, const weft_expr *const *items,
                                           size_t count);
/* A tuple of integers, such as a shape or a list of axes. */
WEFT_API const weft_expr *weft_graph_ints(weft_graph *graph, const int64_t *items, size_t count);

/* Stands for a slice's missing start or stop. */
#define WEFT_OPEN INT64_MIN
WEFT_API const weft_expr *weft_graph_slice(weft_graph *graph, int64_t start, int64_t stop,
                                           int64_t step);

/* ---- Operations */

/* Calls any function of the language, such as "exp" or "roll", or applies an operator,
 * such as "//" or "<=". Keyword arguments come last. */
WEFT_API const weft_expr *weft_graph_call(weft_graph *graph, const char *function,
                                          const weft_expr *const *arguments, size_t count);
/* `name=value`: a keyword argument, or a named output. */
WEFT_API const weft_expr *weft_keyword(const char *name, const weft_expr *value);

/* weft_graph_call() with one argument, and with two. */
WEFT_API const weft_expr *weft_unary(const char *function, const weft_expr *a);
WEFT_API const weft_expr *weft_binary(const char *function, const weft_expr *a, const weft_expr *b);

WEFT_API const weft_expr *weft_add(const weft_expr *a, const weft_expr *b);
WEFT_API const weft_expr *weft_sub(const weft_expr *a, const weft_expr *b);
WEFT_API const weft_expr *weft_mul(const weft_expr *a, const weft_expr *b);
WEFT_API const weft_expr *weft_div(const weft_expr *a, const weft_expr *b);
WEFT_API const weft_expr *weft_matmul(const weft_expr *a, const weft_expr *b);

/* `a[key]`, where several indices make a tuple. It also picks a member of a call's tuple. */
WEFT_API const weft_expr *weft_get_item(const weft_expr *a, const weft_expr *key);
/* A new expression: `a` as it would be after `a[key] = value`. */
WEFT_API const weft_expr *weft_set_item(const weft_expr *a, const weft_expr *key,
                                        const weft_expr *value);

/* ---- Questions */

/* Poison's message, and NULL for any other expression. */
WEFT_API const char *weft_expr_error(const weft_expr *expr);
/* The rank of an array or a number. For anything else it is -1, and the other two mean nothing. */
WEFT_API int weft_expr_rank(const weft_expr *expr);
WEFT_API const int64_t *weft_expr_shape(const weft_expr *expr);
WEFT_API weft_type weft_expr_type(const weft_expr *expr);

#ifdef __cplusplus
}
#endif
#endif
