/* Weft's core interface: contexts, tensors, one-call evaluation and reusable plans.
 *
 * Owned objects are opaque and counted. Each has one release call, which accepts NULL, and they may
 * be released in any order. A call that fails returns a status or NULL, and leaves its message in
 * weft_error(). The library never aborts, exits or prints. A callback must return: it may not throw
 * an exception through Weft, or leave by longjmp(). */
#ifndef WEFT_WEFT_H
#define WEFT_WEFT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Expands to an array of `type` and its length. The array lasts at least to the end of the call
 * that it is an argument of. */
#ifdef __cplusplus
#include <initializer_list>
extern "C++" {
template <typename T> using weft_array_of = T[];
}
#define WEFT_COUNTED(type, ...)                                                                    \
    std::initializer_list<type>{__VA_ARGS__}.begin(),                                              \
        sizeof(weft_array_of<type>{__VA_ARGS__}) / sizeof(type)
#else
#define WEFT_COUNTED(type, ...)                                                                    \
    (type const[]){__VA_ARGS__}, sizeof((type const[]){__VA_ARGS__}) / sizeof(type)
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_API __attribute__((visibility("default")))

/* Of this header. weft_version() gives the library's. */
#define WEFT_VERSION_MAJOR 0
#define WEFT_VERSION_MINOR 1
#define WEFT_VERSION_PATCH 0

#define WEFT_MAX_RANK 16

typedef enum weft_status {
    WEFT_OK = 0,
    WEFT_ERROR_INPUT = 1,    /* a wrong program, argument or file */
    WEFT_ERROR_MEMORY = 2,   /* the host or the device is out of memory */
    WEFT_ERROR_DEVICE = 3,   /* a device or its driver is missing, or failed */
    WEFT_ERROR_COMPILER = 4, /* the kernel compiler is missing, or failed */
    WEFT_ERROR_SYSTEM = 5,   /* the operating system refused, as on a full disk */
    WEFT_ERROR_INTERNAL = 6, /* a fault in Weft */
    WEFT_ERROR_FUNCTION = 7  /* a function of the caller's returned a code; see weft_error_code() */
} weft_status;

typedef enum weft_type {
    WEFT_BOOL = 0, /* one byte; any value but 0 reads as true */
    WEFT_I8 = 1,
    WEFT_I16 = 2,
    WEFT_I32 = 3,
    WEFT_I64 = 4,
    WEFT_U8 = 5,
    WEFT_U16 = 6,
    WEFT_U32 = 7,
    WEFT_U64 = 8,
    WEFT_F16 = 9,
    WEFT_BF16 = 10,
    WEFT_F32 = 11,
    WEFT_F64 = 12,
    WEFT_C64 = 13, /* two floats, the real part first */
    WEFT_C128 = 14
} weft_type;

typedef enum weft_access { WEFT_READ = 1, WEFT_WRITE = 2, WEFT_READ_WRITE = 3 } weft_access;

WEFT_API const char *weft_version(void);
/* NumPy's name for a type, such as "float32"; NULL if `type` is not one. */
WEFT_API const char *weft_type_name(weft_type type);
/* Bytes in one element; 0 if `type` is not a type. */
WEFT_API size_t weft_type_size(weft_type type);
/* Releases text that a call returned as `char *`. */
WEFT_API void weft_text_release(char *text);

/* ---- Contexts: one device, its compiled kernels and its errors. Safe to share between threads. */

typedef struct weft_context weft_context;

/* Opens a device such as "cpu", "cuda:1" or "opencl". NULL means $WEFT_DEVICE, or else "cpu".
 * A device that cannot be opened still gives a context, on which every call fails with the reason.
 * The result is NULL only when memory runs out, and every call accepts that too. */
WEFT_API weft_context *weft_open(const char *device);
/* Opens a context that plans and compiles for a GPU such as "sm_90", without having one. Its plans
 * can be explained but not run. */
WEFT_API weft_context *weft_open_target(const char *target);
WEFT_API void weft_context_release(weft_context *context);
/* Whether the device opened. */
WEFT_API weft_status weft_context_status(weft_context *context);
/* Options hold for the plans made after them. 0 threads means OpenMP's default. */
WEFT_API weft_status weft_context_set_threads(weft_context *context, int threads);
WEFT_API weft_status weft_context_set_vectorize(weft_context *context, bool vectorize);

/* The calling thread's latest failure on this context, valid until its next one. */
WEFT_API const char *weft_error(weft_context *context);
WEFT_API weft_status weft_error_status(weft_context *context);
/* What the caller's function returned, if that failure is WEFT_ERROR_FUNCTION; otherwise 0. */
WEFT_API int weft_error_code(weft_context *context);
/* Records a failure for weft_error(), on behalf of code built on Weft. Returns `status`. */
WEFT_API weft_status weft_error_set(weft_context *context, weft_status status, const char *message);

/* Describes each device, and says what to install for each missing one. */
WEFT_API char *weft_devices_describe(void);
/* Describes the kernel cache on disk: its folder, entries and size. */
WEFT_API char *weft_cache_describe(weft_context *context);
WEFT_API weft_status weft_cache_clear(weft_context *context);

/* ---- Tensors: a type, a shape and strides over memory. Strides count elements, may be negative or
 * zero, and NULL means C order. */

typedef struct weft_tensor weft_tensor;

typedef enum weft_place { WEFT_HOST = 0, WEFT_DEVICE = 1 } weft_place;

/* Borrows host memory, which must outlive the runs that use it. `data` is element (0, ..., 0).
 * With NULL for `data`, the tensor serves for making and explaining plans, but not for runs. */
WEFT_API weft_tensor *weft_wrap(weft_context *context, void *data, weft_type type, int rank,
                                const int64_t *shape, const int64_t *strides);
/* Borrows the device's own memory. On a CPU that is host memory. */
WEFT_API weft_tensor *weft_wrap_device(weft_context *context, void *data, weft_type type, int rank,
                                       const int64_t *shape, const int64_t *strides);
/* Allocates an uninitialised tensor, large enough for its strides. */
WEFT_API weft_tensor *weft_tensor_new(weft_context *context, weft_place place, weft_type type,
                                      int rank, const int64_t *shape, const int64_t *strides);
WEFT_API void weft_tensor_release(weft_tensor *tensor);
/* Copies between tensors of one type and shape, with any strides and places. They may overlap. A
 * failure is recorded on the context of `to`. */
WEFT_API weft_status weft_tensor_copy(weft_tensor *to, const weft_tensor *from);

/* Each pointer is borrowed, and lasts as long as the tensor. */
WEFT_API weft_context *weft_tensor_context(const weft_tensor *tensor);
WEFT_API weft_place weft_tensor_place(const weft_tensor *tensor);
WEFT_API weft_type weft_tensor_type(const weft_tensor *tensor);
WEFT_API int weft_tensor_rank(const weft_tensor *tensor);
WEFT_API const int64_t *weft_tensor_shape(const weft_tensor *tensor);
WEFT_API const int64_t *weft_tensor_strides(const weft_tensor *tensor);
WEFT_API void *weft_tensor_data(const weft_tensor *tensor);

/* ---- Arguments bind a program's names. One name may be both an input and an output. An output may
 * overlap any input: inputs are read as they were before the run. */

/* Make one with the macros below; its members are private. */
typedef struct weft_argument {
    const char *name;
    int kind;
    void *pointer;
    int64_t integer;
    double parts[2];
} weft_argument;

WEFT_API weft_argument weft_argument_in(const char *name, const weft_tensor *tensor);
/* An output needs the value's exact shape, and a type that a `same_kind` cast reaches.
 * A NULL name means the program's result. */
WEFT_API weft_argument weft_argument_out(const char *name, weft_tensor *tensor);
/* An output that a successful run allocates in host memory, in C order. The caller releases it. */
WEFT_API weft_argument weft_argument_new(const char *name, weft_tensor **tensor);
/* Scalars are weak, like Python's numbers, and can change between runs with no compilation. */
WEFT_API weft_argument weft_argument_bool(const char *name, bool value);
WEFT_API weft_argument weft_argument_int(const char *name, int64_t value);
WEFT_API weft_argument weft_argument_real(const char *name, double value);
WEFT_API weft_argument weft_argument_complex(const char *name, double re, double im);

#define WEFT_IN weft_argument_in
#define WEFT_OUT weft_argument_out
#define WEFT_NEW weft_argument_new
#define WEFT_FLAG weft_argument_bool
#define WEFT_INT weft_argument_int
#define WEFT_REAL weft_argument_real
#define WEFT_COMPLEX weft_argument_complex
/* Expands to an array of arguments and its length. */
#define WEFT_ARGS(...) WEFT_COUNTED(weft_argument, __VA_ARGS__)

/* Runs a program once. The context remembers recent plans, so a repeated call is cheap. */
WEFT_API weft_status weft_eval(weft_context *context, const char *program,
                               const weft_argument *arguments, size_t count);

/* ---- Plans: a program with fixed types and shapes, made once and run often, from any number of
 * threads at once, on other buffers and scalars. */

typedef struct weft_plan weft_plan;

/* The arguments give names, types and shapes; their memory is not touched. With no output among
 * them, the plan's outputs are the program's result, or each member if that is a tuple. */
WEFT_API weft_plan *weft_plan_new(weft_context *context, const char *program,
                                  const weft_argument *arguments, size_t count);
WEFT_API void weft_plan_release(weft_plan *plan);
/* Whether a run would take the inputs among these arguments, for a caller that keeps several plans
 * of one program. It is false once a point function's file has changed. It records no failure. */
WEFT_API bool weft_plan_accepts(const weft_plan *plan, const weft_argument *arguments,
                                size_t count);

/* An output's type is that of its value, before any cast to the tensor bound to it. A result with
 * no name in the program is called "result", or "result_" if that is taken, and its members
 * "result[0]" and so on. */
WEFT_API int weft_plan_output_count(const weft_plan *plan);
/* Whether the outputs are the members of a tuple, which may have only one. */
WEFT_API bool weft_plan_result_is_tuple(const weft_plan *plan);
WEFT_API const char *weft_plan_output_name(const weft_plan *plan, int output);
WEFT_API weft_type weft_plan_output_type(const weft_plan *plan, int output);
WEFT_API int weft_plan_output_rank(const weft_plan *plan, int output);
WEFT_API const int64_t *weft_plan_output_shape(const weft_plan *plan, int output);

/* Binds every input and output by name, and has finished when it returns. A run that is refused
 * leaves the outputs untouched. */
WEFT_API weft_status weft_plan_run(weft_plan *plan, const weft_argument *arguments, size_t count);
/* Puts a run on one of the device's streams, and returns without waiting for it. On CUDA `stream`
 * is a CUstream or a cudaStream_t, NULL is the legacy default stream, and every tensor must be on
 * the device. Scalars are read at once; memory must outlive the work. A CPU runs the plan now. */
WEFT_API weft_status weft_plan_enqueue(weft_plan *plan, void *stream,
                                       const weft_argument *arguments, size_t count);
/* Waits for a stream's work, and reports a kernel's failure. */
WEFT_API weft_status weft_context_wait(weft_context *context, void *stream);

enum {
    WEFT_EXPLAIN_JSON = 1,   /* one JSON object in place of text */
    WEFT_EXPLAIN_SOURCE = 2, /* with each kernel's generated code */
    WEFT_EXPLAIN_IR = 4,     /* with the graph and each kernel's IR */
    WEFT_EXPLAIN_DOT = 8     /* only a drawing of the steps and buffers, for Graphviz */
};
/* The steps that weft_plan_run() would take with these arguments. */
WEFT_API char *weft_plan_explain(weft_plan *plan, const weft_argument *arguments, size_t count,
                                 unsigned flags);

/* One step of a timed run. Later versions may add members. */
typedef struct weft_step_time {
    const char *kind; /* as in an explanation; the text is never freed */
    double seconds, flops, bytes;
} weft_step_time;

typedef void weft_step_observer(void *data, const weft_step_time *step);

/* weft_plan_run(), but it waits for each step, and then tells `observe` how long that took. */
WEFT_API weft_status weft_plan_profile(weft_plan *plan, const weft_argument *arguments,
                                       size_t count, weft_step_observer *observe, void *data);

#ifdef __cplusplus
}
#endif
#endif
