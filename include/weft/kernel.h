/* The kernel builder: a kernel that you schedule yourself, in Weft's own IR, for any device.
 *
 *     weft_interface *interface = weft_interface_new(context, "twice");
 *     weft_interface_add_scalar(interface, "n", WEFT_I64);
 *     weft_interface_add_buffer(interface, "x", WEFT_F32, WEFT_READ_WRITE, "n");
 *     weft_kernel *k = weft_kernel_new(context, interface);
 *     const weft_symbol *x = weft_kernel_argument(k, "x"), *n = weft_kernel_argument(k, "n");
 *     weft_kernel_groups(k, WEFT_SYMBOLS(n));
 *     const weft_symbol *i = weft_kernel_group_index(k, 0), *v = weft_kernel_load(k, x, i);
 *     weft_kernel_store(k, x, i, weft_kernel_add(k, v, v));
 *     weft_kernel_run(k, WEFT_ARGS(WEFT_OUT("x", tensor)));
 *
 * An interface and a kernel each keep their first mistake. After it every call gives poison or that
 * status, so calls nest with no checks, and weft_kernel_finish() reports it. One thread uses a
 * kernel until it is finished, and then any number may. docs/kernels.md is the manual. */
#ifndef WEFT_KERNEL_H
#define WEFT_KERNEL_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Interfaces: a kernel's name and its arguments, in order. */

typedef struct weft_interface weft_interface;

#define WEFT_MAX_DECLARATIONS 64

/* One argument. It lives as long as its interface. Later versions may add members. */
typedef struct weft_declaration {
    const char *name;
    weft_type type;
    bool is_buffer;
    weft_access access; /* WEFT_READ for a scalar */
    const char *shape;  /* as it was given, or NULL */
} weft_declaration;

/* The result is NULL only when memory runs out, and every call accepts that too. */
WEFT_API weft_interface *weft_interface_new(weft_context *context, const char *name);
WEFT_API void weft_interface_release(weft_interface *interface);
WEFT_API weft_status weft_interface_add_scalar(weft_interface *interface, const char *name,
                                               weft_type type);
/* A buffer is a tensor in C order, indexed by element. `shape` lists its extents, each a number or
 * an integer scalar declared earlier, as in "rows, 3". A launch checks them, and works out the
 * scalars that it is not given. NULL allows any shape. */
WEFT_API weft_status weft_interface_add_buffer(weft_interface *interface, const char *name,
                                               weft_type type, weft_access access,
                                               const char *shape);

WEFT_API const char *weft_interface_name(const weft_interface *interface);
WEFT_API int weft_interface_count(const weft_interface *interface);
/* Where there is no such argument these give NULL or -1. They then set weft_error(), unless
 * `is_required` is false. */
WEFT_API const weft_declaration *weft_interface_at(const weft_interface *interface, int position);
WEFT_API const weft_declaration *weft_interface_find(const weft_interface *interface,
                                                     const char *name, bool is_required);
WEFT_API int weft_interface_position(const weft_interface *interface, const char *name,
                                     bool is_required);

/* A new interface: that of one of the kernels which weft_plan_explain() lists, counting from 0. A
 * failure gives NULL, and sets weft_error(). */
WEFT_API weft_interface *weft_plan_interface(weft_plan *plan, const weft_argument *arguments,
                                             size_t count, int kernel);

/* ---- Kernels */

typedef struct weft_kernel weft_kernel;

/* Starts a kernel for the context's device, with a copy of the interface. The result is NULL only
 * when memory runs out, and every call accepts that too. */
WEFT_API weft_kernel *weft_kernel_new(weft_context *context, const weft_interface *interface);
WEFT_API void weft_kernel_release(weft_kernel *kernel);
/* It lives as long as the kernel. */
WEFT_API const weft_interface *weft_kernel_interface(const weft_kernel *kernel);
/* The message of the first mistake, or NULL. */
WEFT_API const char *weft_kernel_error(const weft_kernel *kernel);

/* Checks and compiles the kernel, which can then no longer change. The calls below do this first if
 * it has not been done. Each sets weft_error() if it fails. */
WEFT_API weft_status weft_kernel_finish(weft_kernel *kernel);
/* Binds the arguments by name, WEFT_OUT for each buffer that is written. Otherwise they are like
 * weft_plan_run() and weft_plan_enqueue(). A negative WEFT_INT gives its bits to a uint64 of which
 * nothing is assumed. */
WEFT_API weft_status weft_kernel_run(weft_kernel *kernel, const weft_argument *arguments,
                                     size_t count);
WEFT_API weft_status weft_kernel_enqueue(weft_kernel *kernel, void *stream,
                                         const weft_argument *arguments, size_t count);
/* Makes the kernel a function in its context's programs, under `name`, or its own if that is NULL.
 * The function takes the buffers that are read and the scalars that no such buffer's shape gives,
 * in order. It returns the buffers that are written. The kernel may then be released. */
WEFT_API weft_status weft_kernel_register(weft_kernel *kernel, const char *name);
/* Its interface and settings, and what WEFT_EXPLAIN_SOURCE and WEFT_EXPLAIN_IR ask for. */
WEFT_API char *weft_kernel_explain(weft_kernel *kernel, unsigned flags);

/* ---- Options and assumptions, which come before the body. */

typedef enum weft_option {
    /* The hardware. Each starts as the device's own, and a kernel may ask for less. */
    WEFT_OPTION_VECTOR_BYTES = 0,
    WEFT_OPTION_REGISTER_BYTES = 1,
    WEFT_OPTION_REGISTER_COUNT = 2,
    WEFT_OPTION_LOCAL_BYTES = 3,
    WEFT_OPTION_MATRIX_UNITS = 4, /* 0 or 1 */
    /* The kernel's own. */
    WEFT_OPTION_SUBGROUP_SIZE = 5,        /* the SIMD width, in work-items */
    WEFT_OPTION_REGISTER_BUDGET = 6,      /* 0 leaves it to the compiler */
    WEFT_OPTION_REQUIRES_MATRIX_UNITS = 7 /* 0 or 1 */
} weft_option;

WEFT_API weft_status weft_kernel_set_option(weft_kernel *kernel, weft_option option, int64_t value);
/* -1 if `option` is not one. */
WEFT_API int64_t weft_kernel_option(const weft_kernel *kernel, weft_option option);
/* How many elements of a type fill a vector. */
WEFT_API int weft_kernel_lanes(const weft_kernel *kernel, weft_type type);
/* The work-items in a group, along each axis. There is one at first. */
WEFT_API weft_status weft_kernel_set_group_size(weft_kernel *kernel, int x, int y, int z);

WEFT_API weft_status weft_kernel_assume_multiple(weft_kernel *kernel, const char *scalar,
                                                 int64_t factor);
/* Both ends are included. */
WEFT_API weft_status weft_kernel_assume_range(weft_kernel *kernel, const char *scalar, int64_t low,
                                              int64_t high);
WEFT_API weft_status weft_kernel_assume_aligned(weft_kernel *kernel, const char *buffer, int bytes);

/* All that is assumed of an integer scalar, or of a buffer's address. Later versions may add
 * members. */
typedef struct weft_assumption {
    int64_t multiple, low, high;
} weft_assumption;

/* It lives as long as the kernel. NULL if there is no such argument. */
WEFT_API const weft_assumption *weft_kernel_assumption(const weft_kernel *kernel, const char *name);
/* The options and assumptions as one line, which lasts until the kernel next changes. */
WEFT_API const char *weft_kernel_settings(weft_kernel *kernel);

/* ---- The body. A symbol is a value, a variable or an array. It lives as long as its kernel, and
 * can be used until the end of the block that it was made in. NULL counts as poison. */

typedef struct weft_symbol weft_symbol;

/* Expands to an array of symbols and its length. */
#define WEFT_SYMBOLS(...) WEFT_COUNTED(const weft_symbol *, __VA_ARGS__)

/* Poison's message, and NULL for any other symbol. */
WEFT_API const char *weft_symbol_error(const weft_symbol *symbol);
WEFT_API weft_type weft_symbol_type(const weft_symbol *symbol);
/* 1 for a scalar, and 0 for an array or poison. */
WEFT_API int weft_symbol_lanes(const weft_symbol *symbol);

WEFT_API const weft_symbol *weft_kernel_argument(weft_kernel *kernel, const char *name);
/* Literals are weak: each takes the type of what it meets, and is otherwise 64 bits wide. So is
 * a number or a vector that is made of literals alone. */
WEFT_API const weft_symbol *weft_kernel_int(weft_kernel *kernel, int64_t value);
WEFT_API const weft_symbol *weft_kernel_real(weft_kernel *kernel, double value);

/* The number of groups along one to three axes, computed from integer arguments. It comes before
 * any group's index is used. Without it there is one group. */
WEFT_API void weft_kernel_groups(weft_kernel *kernel, const weft_symbol *const *counts,
                                 size_t axes);
/* Indices are int64. Work-items are counted with x fastest, and each run of the sub-group size is a
 * sub-group, in which a work-item has a member index. */
WEFT_API const weft_symbol *weft_kernel_group_index(weft_kernel *kernel, int axis);
WEFT_API const weft_symbol *weft_kernel_item_index(weft_kernel *kernel, int axis);
/* The group's index times its size, plus the work-item's. */
WEFT_API const weft_symbol *weft_kernel_global_index(weft_kernel *kernel, int axis);
WEFT_API const weft_symbol *weft_kernel_subgroup_index(weft_kernel *kernel);
WEFT_API const weft_symbol *weft_kernel_member_index(weft_kernel *kernel);

/* Applies a scalar op or math function, such as "exp", "fma" or "<", to each lane. The operands
 * have one type, and a scalar beside a vector is broadcast. */
WEFT_API const weft_symbol *weft_kernel_call(weft_kernel *kernel, const char *function,
                                             const weft_symbol *const *operands, size_t count);
WEFT_API const weft_symbol *weft_kernel_unary(weft_kernel *kernel, const char *function,
                                              const weft_symbol *a);
WEFT_API const weft_symbol *weft_kernel_binary(weft_kernel *kernel, const char *function,
                                               const weft_symbol *a, const weft_symbol *b);
WEFT_API const weft_symbol *weft_kernel_add(weft_kernel *kernel, const weft_symbol *a,
                                            const weft_symbol *b);
WEFT_API const weft_symbol *weft_kernel_sub(weft_kernel *kernel, const weft_symbol *a,
                                            const weft_symbol *b);
WEFT_API const weft_symbol *weft_kernel_mul(weft_kernel *kernel, const weft_symbol *a,
                                            const weft_symbol *b);
/* a * b + c, rounded once. */
WEFT_API const weft_symbol *weft_kernel_fma(weft_kernel *kernel, const weft_symbol *a,
                                            const weft_symbol *b, const weft_symbol *c);
/* An integer's quotient, rounded up, as an int64: the tiles of `size` that cover it. */
WEFT_API const weft_symbol *weft_kernel_ceil_divide(weft_kernel *kernel, const weft_symbol *a,
                                                    int64_t size);
WEFT_API const weft_symbol *weft_kernel_cast(weft_kernel *kernel, const weft_symbol *a,
                                             weft_type type);
WEFT_API const weft_symbol *weft_kernel_bitcast(weft_kernel *kernel, const weft_symbol *a,
                                                weft_type type);

/* A vector has a power of two of lanes, up to 64. A ramp is `first`, `first` + 1 and so on. */
WEFT_API const weft_symbol *weft_kernel_ramp(weft_kernel *kernel, const weft_symbol *first,
                                             int lanes);
WEFT_API const weft_symbol *weft_kernel_broadcast(weft_kernel *kernel, const weft_symbol *a,
                                                  int lanes);
WEFT_API const weft_symbol *weft_kernel_pack(weft_kernel *kernel, const weft_symbol *const *scalars,
                                             size_t lanes);
WEFT_API const weft_symbol *weft_kernel_lane(weft_kernel *kernel, const weft_symbol *a, int lane);
/* Combines a vector's lanes, by halves, with "add", "mul", "min", "max", "and", "or" or "xor". */
WEFT_API const weft_symbol *weft_kernel_reduce(weft_kernel *kernel, const char *function,
                                               const weft_symbol *a);

/* As an operand, a variable gives the value that it has at that point. */
WEFT_API const weft_symbol *weft_kernel_variable(weft_kernel *kernel, const char *name,
                                                 weft_type type, int lanes,
                                                 const weft_symbol *initial);
WEFT_API void weft_kernel_assign(weft_kernel *kernel, const weft_symbol *variable,
                                 const weft_symbol *value);
/* Uninitialised arrays: one that a group shares, and one for each work-item. */
WEFT_API const weft_symbol *weft_kernel_local(weft_kernel *kernel, const char *name, weft_type type,
                                              int64_t count);
WEFT_API const weft_symbol *weft_kernel_private(weft_kernel *kernel, const char *name,
                                                weft_type type, int64_t count);

/* An element of a buffer or an array for each lane of `index`. A ramp moves as one vector. */
WEFT_API const weft_symbol *weft_kernel_load(weft_kernel *kernel, const weft_symbol *array,
                                             const weft_symbol *index);
WEFT_API void weft_kernel_store(weft_kernel *kernel, const weft_symbol *array,
                                const weft_symbol *index, const weft_symbol *value);
/* Lanes where the mask is false touch no memory, and load as zero. */
WEFT_API const weft_symbol *weft_kernel_load_masked(weft_kernel *kernel, const weft_symbol *array,
                                                    const weft_symbol *index,
                                                    const weft_symbol *mask);
WEFT_API void weft_kernel_store_masked(weft_kernel *kernel, const weft_symbol *array,
                                       const weft_symbol *index, const weft_symbol *value,
                                       const weft_symbol *mask);
/* A hint, which may point outside the buffer. */
WEFT_API void weft_kernel_prefetch(weft_kernel *kernel, const weft_symbol *buffer,
                                   const weft_symbol *index);

/* Each opens a block, until weft_kernel_end(). A loop runs over Python's range(begin, end, step),
 * and returns its index. */
WEFT_API const weft_symbol *weft_kernel_for(weft_kernel *kernel, const weft_symbol *begin,
                                            const weft_symbol *end, const weft_symbol *step);
/* Repeats for as long as a bool variable is true. */
WEFT_API void weft_kernel_while(weft_kernel *kernel, const weft_symbol *variable);
WEFT_API void weft_kernel_if(weft_kernel *kernel, const weft_symbol *condition);
WEFT_API void weft_kernel_else(weft_kernel *kernel);
WEFT_API void weft_kernel_end(weft_kernel *kernel);
/* Asks the compiler to unroll the `for` that was just opened. */
WEFT_API void weft_kernel_unroll(weft_kernel *kernel, int factor);

/* Waits for the whole group, which must reach it together, and for its stores. */
WEFT_API void weft_kernel_barrier(weft_kernel *kernel);
/* A whole sub-group must reach these together. A shuffle gives `a` as another member has it. */
WEFT_API const weft_symbol *weft_kernel_shuffle(weft_kernel *kernel, const weft_symbol *a,
                                                const weft_symbol *member);
WEFT_API const weft_symbol *weft_kernel_subgroup_reduce(weft_kernel *kernel, const char *function,
                                                        const weft_symbol *a);

/* ---- Matrix tiles. A sub-group holds a tile of sums together, and uses it together. */

/* Element (r, c) is array[first + r * row_stride + c * column_stride]. It never gains a member. */
typedef struct weft_tile_view {
    const weft_symbol *array, *first, *row_stride, *column_stride;
} weft_tile_view;

/* A tile of zeros, to which products of numbers of type `factors` are added. The sums have that
 * type, or float32 or int32 if it is narrower. */
WEFT_API const weft_symbol *weft_kernel_tile(weft_kernel *kernel, weft_type factors, int rows,
                                             int columns, int depth);
/* Adds the product of `a`, which is rows by depth, and `b`, which is depth by columns. */
WEFT_API void weft_kernel_tile_multiply(weft_kernel *kernel, const weft_symbol *tile,
                                        const weft_tile_view *a, const weft_tile_view *b);
/* Each work-item holds this many pieces of the tile. A piece is a variable, with the sums at `row`
 * and at `column`, which is a scalar or a ramp. */
WEFT_API int weft_kernel_tile_pieces(weft_kernel *kernel, const weft_symbol *tile);
WEFT_API const weft_symbol *weft_kernel_tile_piece(weft_kernel *kernel, const weft_symbol *tile,
                                                   int piece, const weft_symbol **row,
                                                   const weft_symbol **column);

/* ---- Asynchronous copies */

/* Starts copying 16 bytes from a read-only buffer to a local array. Both places must be known to be
 * aligned to that, and lie within their arrays. Only the first `count` elements are copied, and the
 * others become zeros. */
WEFT_API void weft_kernel_copy_async(weft_kernel *kernel, const weft_symbol *local,
                                     const weft_symbol *to, const weft_symbol *buffer,
                                     const weft_symbol *from, const weft_symbol *count);
/* Makes one batch of the copies that this work-item has started since the last. */
WEFT_API void weft_kernel_commit_copies(weft_kernel *kernel);
/* Waits for all but its latest `pending` batches. Other work-items see them after a barrier. */
WEFT_API void weft_kernel_await_copies(weft_kernel *kernel, int pending);

/* ---- Group tiles. A whole group holds a tile of float32 sums, and multiplies 16-bit floats that
 * lie in local memory as blocks: squares of lines, in an order that suits the matrix units. */

#define WEFT_BLOCK_SIDE 64

/* The index of an element, from the first block's start. Lines run on from one block to the next,
 * and each eight positions from a multiple of eight stay together. */
WEFT_API const weft_symbol *weft_kernel_block_index(weft_kernel *kernel, const weft_symbol *line,
                                                    const weft_symbol *position);

/* A factor that is one block deep, from a multiple of a block's size. Row or column r has its inner
 * position p at line r and position p; or if `is_across`, at line r / 64 * 64 + p and position
 * r % 64. It never gains a member. */
typedef struct weft_blocks_view {
    const weft_symbol *array, *first;
    bool is_across;
} weft_blocks_view;

/* A tile of zeros. Each 32 work-items take 32 rows and a multiple of 16 columns, up to 128. */
WEFT_API const weft_symbol *weft_kernel_group_tile(weft_kernel *kernel, weft_type factors, int rows,
                                                   int columns);
/* A barrier, and then the start of adding the product. When it returns, this product and the one
 * before it may still be reading their blocks. */
WEFT_API void weft_kernel_group_multiply(weft_kernel *kernel, const weft_symbol *tile,
                                         const weft_blocks_view *a, const weft_blocks_view *b);
/* Waits for every product, and stores the sums by rows, in the array's type, between barriers. */
WEFT_API void weft_kernel_group_store(weft_kernel *kernel, const weft_symbol *tile,
                                      const weft_symbol *array, const weft_symbol *first,
                                      const weft_symbol *row_stride);

/* ---- Extensions: nodes of your own, whose code comes from a handler. */

/* A node is never shared, moved or dropped. An operand may be an array. With 0 lanes it has no
 * result, and the call gives NULL. */
WEFT_API const weft_symbol *weft_kernel_extension(weft_kernel *kernel, const char *name,
                                                  weft_type type, int lanes,
                                                  const weft_symbol *const *operands, size_t count);

/* It lasts for the handler's call. Later versions may add members. */
typedef struct weft_extension {
    const char *name;
    const char *dialect; /* "c", "cuda" or "opencl" */
    const char *target;  /* such as "avx2", "sm_90" or "pvc" */
    weft_type type;
    int lanes;
    const weft_symbol *const *operands;
    size_t count;
} weft_extension;

/* Returns statements that set `result` from `a0`, `a1` and so on, which are copied at once; or NULL
 * if it has none for this node. It is called when the kernel is finished. */
typedef const char *weft_handler(void *data, const weft_extension *node);

/* The kernel's own handler is asked first, and then the context's. A later one replaces an earlier
 * one of the same name. `data` stays the caller's, and must last while kernels may be finished with
 * that handler. */
WEFT_API weft_status weft_kernel_set_handler(weft_kernel *kernel, const char *name,
                                             weft_handler *handler, void *data);
WEFT_API weft_status weft_context_set_handler(weft_context *context, const char *name,
                                              weft_handler *handler, void *data);

/* ---- Source lines */

/* Gives the next call in the body a file and a line, for messages and for the generated code. Later
 * calls keep them, unless they have their own. `file` must last until that call. Returns `kernel`.
 */
WEFT_API weft_kernel *weft_kernel_at(weft_kernel *kernel, const char *file, int line);

/* Each call in the body passes its own, unless WEFT_NO_LINES is defined. */
#ifndef WEFT_NO_LINES
#define WEFT_HERE(kernel) weft_kernel_at(kernel, __FILE__, __LINE__)
#define weft_kernel_argument(k, ...) weft_kernel_argument(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_int(k, ...) weft_kernel_int(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_real(k, ...) weft_kernel_real(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_groups(k, ...) weft_kernel_groups(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_group_index(k, ...) weft_kernel_group_index(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_item_index(k, ...) weft_kernel_item_index(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_global_index(k, ...) weft_kernel_global_index(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_call(k, ...) weft_kernel_call(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_unary(k, ...) weft_kernel_unary(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_binary(k, ...) weft_kernel_binary(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_add(k, ...) weft_kernel_add(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_sub(k, ...) weft_kernel_sub(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_mul(k, ...) weft_kernel_mul(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_fma(k, ...) weft_kernel_fma(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_ceil_divide(k, ...) weft_kernel_ceil_divide(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_cast(k, ...) weft_kernel_cast(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_bitcast(k, ...) weft_kernel_bitcast(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_ramp(k, ...) weft_kernel_ramp(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_broadcast(k, ...) weft_kernel_broadcast(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_pack(k, ...) weft_kernel_pack(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_lane(k, ...) weft_kernel_lane(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_reduce(k, ...) weft_kernel_reduce(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_variable(k, ...) weft_kernel_variable(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_assign(k, ...) weft_kernel_assign(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_local(k, ...) weft_kernel_local(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_private(k, ...) weft_kernel_private(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_load(k, ...) weft_kernel_load(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_store(k, ...) weft_kernel_store(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_load_masked(k, ...) weft_kernel_load_masked(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_store_masked(k, ...) weft_kernel_store_masked(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_prefetch(k, ...) weft_kernel_prefetch(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_for(k, ...) weft_kernel_for(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_while(k, ...) weft_kernel_while(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_if(k, ...) weft_kernel_if(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_unroll(k, ...) weft_kernel_unroll(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_shuffle(k, ...) weft_kernel_shuffle(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_subgroup_reduce(k, ...) weft_kernel_subgroup_reduce(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_tile(k, ...) weft_kernel_tile(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_tile_multiply(k, ...) weft_kernel_tile_multiply(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_tile_pieces(k, ...) weft_kernel_tile_pieces(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_tile_piece(k, ...) weft_kernel_tile_piece(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_copy_async(k, ...) weft_kernel_copy_async(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_await_copies(k, ...) weft_kernel_await_copies(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_block_index(k, ...) weft_kernel_block_index(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_group_tile(k, ...) weft_kernel_group_tile(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_group_multiply(k, ...) weft_kernel_group_multiply(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_group_store(k, ...) weft_kernel_group_store(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_commit_copies(k) weft_kernel_commit_copies(WEFT_HERE(k))
#define weft_kernel_extension(k, ...) weft_kernel_extension(WEFT_HERE(k), __VA_ARGS__)
#define weft_kernel_subgroup_index(k) weft_kernel_subgroup_index(WEFT_HERE(k))
#define weft_kernel_member_index(k) weft_kernel_member_index(WEFT_HERE(k))
#define weft_kernel_else(k) weft_kernel_else(WEFT_HERE(k))
#define weft_kernel_end(k) weft_kernel_end(WEFT_HERE(k))
#define weft_kernel_barrier(k) weft_kernel_barrier(WEFT_HERE(k))
#endif

#ifdef __cplusplus
}
#endif
#endif
