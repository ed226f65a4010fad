/* The operations on nodes from which composite ops are written. Unlike the graph's constructors,
 * these broadcast, and accept complex and empty operands. They do not promote types. */
#ifndef WEFT_OPS_ARRAY_H
#define WEFT_OPS_ARRAY_H

#include "base/integer.h"
#include "ops/value.h"

/* A set of axes, with a bit for each. */
typedef uint32_t weft_axes;

static inline weft_axes weft_axes_of(int axis)
{
    return (weft_axes)1 << axis;
}

static inline weft_axes weft_axes_below(int rank)
{
    return weft_axes_of(rank) - 1;
}

/* ---- Shapes (shape.c). Growing one refuses too many axes or elements. */

void weft_shape_append(weft_scope *scope, weft_shape *shape, int64_t extent);
void weft_shape_extend(weft_scope *scope, weft_shape *shape, const weft_shape *more);
/* The axes from `begin` up to `end`. */
weft_shape weft_shape_between(const weft_shape *shape, int begin, int end);
weft_shape weft_shape_without(const weft_shape *shape, weft_axes axes);
weft_shape weft_shape_with_extent(weft_scope *scope, const weft_shape *shape, int axis,
                                  int64_t extent);
weft_shape weft_shape_broadcast(weft_scope *scope, const weft_shape *a, const weft_shape *b);
/* The number of positions along some axes, and each one's place among them in C order. */
int64_t weft_shape_count(const weft_shape *shape, weft_axes axes);
const weft_index *weft_shape_position(weft_scope *scope, const weft_shape *shape, weft_axes axes);

/* ---- Views (view.c) */

const weft_node *weft_array_broadcast(weft_scope *scope, const weft_node *a,
                                      const weft_shape *shape);
/* The shapes have one size. */
const weft_node *weft_array_reshape(weft_scope *scope, const weft_node *a, const weft_shape *shape);
const weft_node *weft_array_ravel(weft_scope *scope, const weft_node *a);
/* Axis i of the result is axis order[i] of `a`. A NULL order reverses them. */
const weft_node *weft_array_transpose(weft_scope *scope, const weft_node *a, const int *order);
const weft_node *weft_array_swap_axes(weft_scope *scope, const weft_node *a, int first, int second);
/* Adds axes of extent 1, which are `axes` of the result. */
const weft_node *weft_array_expand(weft_scope *scope, const weft_node *a, weft_axes axes);
/* Adds leading axes of extent 1 until there are at least `rank`. */
const weft_node *weft_array_at_least(weft_scope *scope, const weft_node *a, int rank);
/* Gives one axis a new extent, and reads it at `index`, which is written in that axis's variable.
 */
const weft_node *weft_array_reindex(weft_scope *scope, const weft_node *a, int axis, int64_t extent,
                                    const weft_index *index);
const weft_node *weft_array_slice(weft_scope *scope, const weft_node *a, int axis, int64_t start,
                                  int64_t step, int64_t count);
/* The diagonal becomes the last axis. */
const weft_node *weft_array_diagonal(weft_scope *scope, const weft_node *a, int64_t offset,
                                     int first, int second);

/* ---- Joining (join.c) */

/* The pieces agree in type, and in shape but for `axis`. */
const weft_node *weft_array_concatenate(weft_scope *scope, int count,
                                        const weft_node *const *pieces, int axis);
/* `background`, with `a` laid over it from `starts` by `steps` along each axis. NULL steps are 1.
 */
const weft_node *weft_array_place(weft_scope *scope, const weft_node *a, const int64_t *starts,
                                  const int64_t *steps, const weft_node *background);
/* True where `index` is at least `bound`. */
const weft_node *weft_array_predicate(weft_scope *scope, const weft_shape *shape,
                                      const weft_index *index, int64_t bound);

/* ---- Arithmetic (arithmetic.c) */

const weft_node *weft_array_full(weft_scope *scope, weft_type type, const weft_shape *shape,
                                 double value);
/* Leaves alone an array that has the type already. */
const weft_node *weft_array_cast(weft_scope *scope, const weft_node *a, weft_type type);
/* Whether weft_array_map() has `op` for this type. */
bool weft_array_has_op(weft_op op, weft_type type);
/* A scalar op, with NumPy's meaning for bools and complex numbers. */
const weft_node *weft_array_map(weft_scope *scope, weft_op op, const weft_node *a,
                                const weft_node *b, const weft_node *c);
const weft_node *weft_array_real(const weft_node *a);
const weft_node *weft_array_imaginary(weft_scope *scope, const weft_node *a);
const weft_node *weft_array_conjugate(weft_scope *scope, const weft_node *a);
/* Applies a real op to each part of `a`, with the real `b` as its second operand, if any. */
const weft_node *weft_array_map_parts(weft_scope *scope, weft_op op, const weft_node *a,
                                      const weft_node *b);

/* `a` to a weak or strong power, with NumPy's short cuts for small literals. */
const weft_node *weft_array_power(weft_scope *scope, const weft_node *a,
                                  const weft_value *exponent);
/* Each position's place among `axes` in C order, as any real or complex type. */
const weft_node *weft_array_count(weft_scope *scope, weft_type type, const weft_shape *shape,
                                  weft_axes axes);

/* ---- Folds (fold.c). The result lacks `axes`. */

/* `op` is ADD, MUL, MIN or MAX, and the last two need something to fold. */
const weft_node *weft_array_fold(weft_scope *scope, weft_op op, const weft_node *a, weft_axes axes);
/* The number that leaves a fold's result alone. */
const weft_node *weft_array_identity(weft_scope *scope, weft_op op, weft_type type);
/* Where the first MIN or MAX lies, or the first NaN, as an int64 position in C order. */
const weft_node *weft_array_locate(weft_scope *scope, weft_op op, const weft_node *a,
                                   weft_axes axes);
/* The sum of a * b, with each product fused into its addition. They have one shape, and are not
 * 16-bit floats. */
const weft_node *weft_array_fold_products(weft_scope *scope, const weft_node *a, const weft_node *b,
                                          weft_axes axes);

#endif
