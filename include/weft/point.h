/* Point functions: the caller's own C function, compiled into the kernels that use it.
 *
 *     weft_point *point = weft_point_from_file(context, "mass.h", "apply_mass");
 *     weft_point_add_input(point, "u", 1);
 *     weft_point_add_input(point, "weight", 1);
 *     weft_point_add_output(point, "v", 1);
 *     weft_status status = weft_point_register(point, "mass");
 *     weft_point_release(point);
 *     weft_eval(context, "total = sum(mass(2 * u, w), axis=1)", ...);
 *
 * The function either follows libCEED's convention,
 *
 *     int f(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out)
 *
 * or is a plain scalar one, such as `double f(double x, double y)`, which becomes an element-wise
 * op and has no fields and no context. A program passes a context's bytes as `context=c`.
 *
 * A weft_point is a description, which one thread uses at a time. It copies what it is given, and
 * keeps its first failure, so it is enough to check weft_point_register(). */
#ifndef WEFT_POINT_H
#define WEFT_POINT_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_MAX_POINT_FIELDS 16

typedef struct weft_point weft_point;

/* These three give NULL on a failure, and every call accepts that. Files are read at registration,
 * and again for each plan or graph. A C++ symbol may have template arguments, as in "apply<3>". */
WEFT_API weft_point *weft_point_from_file(weft_context *context, const char *path,
                                          const char *symbol);
WEFT_API weft_point *weft_point_from_text(weft_context *context, const char *text,
                                          const char *symbol);
/* A function in libCEED's convention that is compiled already, cast to this type. It needs no
 * compiler, runs on CPUs alone and is not fused, and its bits are those of the caller's compiler.
 */
WEFT_API weft_point *weft_point_from_pointer(weft_context *context, void (*function)(void));
WEFT_API void weft_point_release(weft_point *point);

/* A compiler's -I, and its -D with "NAME" or "NAME=VALUE". */
WEFT_API weft_status weft_point_add_include(weft_point *point, const char *folder);
WEFT_API weft_status weft_point_add_define(weft_point *point, const char *definition);

/* Fields, in the order of `in` and `out`, each of `size` components. With no inputs declared, their
 * sizes come from a call's arguments. With no outputs, the call gives `outputs=[sizes]`. */
WEFT_API weft_status weft_point_add_input(weft_point *point, const char *name, int size);
WEFT_API weft_status weft_point_add_output(weft_point *point, const char *name, int size);

/* CeedScalar: WEFT_F32 or WEFT_F64, to which arguments are cast. By default source follows its
 * arguments' precision, and a pointer takes WEFT_F64. */
WEFT_API weft_status weft_point_set_type(weft_point *point, weft_type type);
/* A context for every call, whose values are compiled in. */
WEFT_API weft_status weft_point_set_constant_context(weft_point *point, const void *bytes,
                                                     size_t size);
/* Lets the function change its context. Points then run one at a time, in order, and a call returns
 * the changed context after its outputs. */
WEFT_API weft_status weft_point_set_writable_context(weft_point *point, bool is_writable);
/* Fails a run that leaves part of an output unwritten, and names the field. */
WEFT_API weft_status weft_point_set_checking(weft_point *point, bool is_checking);
/* For OpenCL and SYCL. 0 is the default: 16 on Intel's devices, and elsewhere the device's own. */
WEFT_API weft_status weft_point_set_subgroup_size(weft_point *point, int size);

/* Gives the function, as it is described now, a name in the programs and graphs that are made
 * afterwards. The name hides a built-in one, and can be registered only once. */
WEFT_API weft_status weft_point_register(weft_point *point, const char *name);

#ifdef __cplusplus
}
#endif
#endif
