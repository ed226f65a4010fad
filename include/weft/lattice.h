/* Lattices and fields. A program is written for one site, and runs on each:
 *
 *     weft_lattice *lattice = weft_lattice_new(context, 4, (int64_t[]){8, 8, 8, 16});
 *     weft_field *a = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_C128, 2, (int64_t[]){3, 3});
 *     weft_field_write(a, tensor);
 *     weft_eval(context, "a = a @ shift(adj(a), 0)",
 *               WEFT_ARGS(WEFT_FIELD_IN("a", a), WEFT_FIELD_OUT("a", a)));
 *
 * A field lives on its context's device, in a layout tuned to it. Tensors carry fields in and out
 * in natural order: the site axes, slowest first, and then the local ones, as in (t, z, y, x, 3,
 * 3). For a half field the x axis is half as long, and holds a site at x / 2. */
#ifndef WEFT_LATTICE_H
#define WEFT_LATTICE_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_MAX_DIMENSIONS 5

/* ---- Lattices. Extents and coordinates are listed by direction, x first. Two lattices with the
 * same extents are the same lattice. */

typedef struct weft_lattice weft_lattice;

WEFT_API weft_lattice *weft_lattice_new(weft_context *context, int dimensions,
                                        const int64_t *extents);
WEFT_API void weft_lattice_release(weft_lattice *lattice);

/* The context is borrowed, and lasts as long as the lattice. */
WEFT_API weft_context *weft_lattice_context(const weft_lattice *lattice);
WEFT_API int weft_lattice_dimensions(const weft_lattice *lattice);
WEFT_API const int64_t *weft_lattice_extents(const weft_lattice *lattice);

/* ---- Fields */

typedef struct weft_field weft_field;

/* A site is even if its coordinates add up to an even number. A half needs even extents. */
typedef enum weft_subset {
    WEFT_ALL_SITES = 0,
    WEFT_EVEN_SITES = 1,
    WEFT_ODD_SITES = 2
} weft_subset;

/* Allocates an uninitialised field, with an array of the given shape at each site. */
WEFT_API weft_field *weft_field_new(weft_lattice *lattice, weft_subset subset, weft_type type,
                                    int rank, const int64_t *shape);
/* A new field on all sites, with a copy of a tensor whose first `dimensions` axes are the sites. */
WEFT_API weft_field *weft_field_from_tensor(weft_context *context, const weft_tensor *tensor,
                                            int dimensions);
/* The sites from `begin` up to `end` along each direction, in the memory of `field`. A run that has
 * it as an output computes and writes those sites alone; it cannot be an input. In a half field
 * both ends along x are even. */
WEFT_API weft_field *weft_field_range(weft_field *field, const int64_t *begin, const int64_t *end);
WEFT_API void weft_field_release(weft_field *field);

/* These copy from and to a tensor of the field's type, in natural order, with any strides. */
WEFT_API weft_status weft_field_write(weft_field *field, const weft_tensor *from);
WEFT_API weft_status weft_field_read(const weft_field *field, weft_tensor *to);
/* A new host tensor with the field's values, in natural order. */
WEFT_API weft_tensor *weft_field_to_tensor(const weft_field *field);
/* These copy one site's values, which lie in C order in host memory. */
WEFT_API weft_status weft_field_write_site(weft_field *field, const int64_t *coordinates,
                                           const void *values);
WEFT_API weft_status weft_field_read_site(const weft_field *field, const int64_t *coordinates,
                                          void *values);

/* The lattice lives as long as the field, and is not the caller's to release. */
WEFT_API weft_lattice *weft_field_lattice(const weft_field *field);
WEFT_API weft_subset weft_field_subset(const weft_field *field);
WEFT_API weft_type weft_field_type(const weft_field *field);
WEFT_API int weft_field_rank(const weft_field *field);
WEFT_API const int64_t *weft_field_shape(const weft_field *field);

/* ---- Arguments, for weft_eval(), plans and weft_graph_input() */

WEFT_API weft_argument weft_argument_field_in(const char *name, const weft_field *field);
/* The value needs the field's local shape, and a type that a `same_kind` cast takes to the field's.
 * A half field takes its half of a whole value, and a plain tensor goes to every site. */
WEFT_API weft_argument weft_argument_field_out(const char *name, weft_field *field);
/* An input that gives a program a lattice but no data. It can stand as `like=name`. */
WEFT_API weft_argument weft_argument_lattice(const char *name, const weft_lattice *lattice);

#define WEFT_FIELD_IN weft_argument_field_in
#define WEFT_FIELD_OUT weft_argument_field_out
#define WEFT_LATTICE weft_argument_lattice

/* An output that is a field may also go to a tensor, in natural order, and that tensor is what
 * weft_plan_output_shape() describes. */
WEFT_API bool weft_plan_output_is_field(const weft_plan *plan, int output);
/* Allocates a field with the lattice, subset, type and local shape of such an output. */
WEFT_API weft_field *weft_field_for_output(const weft_plan *plan, int output);

#ifdef __cplusplus
}
#endif
#endif
