/* The extension module's classes. They own the C library's objects and do the work of each call;
 * the package's Python decides everything else. */
#ifndef WEFT_PYTHON_CORE_H
#define WEFT_PYTHON_CORE_H

#include <memory>
#include <string>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <weft/io.h>

namespace nb = nanobind;

template <auto release> struct Releaser {
    template <typename T> void operator()(T *object) const
    {
        release(object);
    }
};
template <typename T, auto release> using Owned = std::unique_ptr<T, Releaser<release>>;
using Text = Owned<char, weft_text_release>;
using Extents = std::vector<int64_t>;

struct Context {
    Owned<weft_context, weft_context_release> handle;
};

struct Tensor {
    nb::ndarray<nb::ro> lender; /* of its memory, unless that is its own */
    Owned<weft_tensor, weft_tensor_release> handle;
};

struct Lattice {
    Owned<weft_lattice, weft_lattice_release> handle;
};

struct Field {
    Owned<weft_field, weft_field_release> handle;
};

/* Raises the Python exception for this thread's latest failure on the context. */
[[noreturn]] void fail(weft_context *context);

/* Passes a status or a new object on, unless it shows a failure. */
inline void check(weft_context *context, weft_status status)
{
    if (status)
        fail(context);
}

template <typename T> T *check(weft_context *context, T *made)
{
    if (!made)
        fail(context);
    return made;
}

template <typename Work> auto without_gil(Work work)
{
    nb::gil_scoped_release released;
    return work();
}

/* The string's own bytes, which are refused if C would see them end early. */
const char *c_text(nb::handle string);
nb::str python_text(const char *text);
nb::tuple python_shape(int rank, const int64_t *extents);
weft_type type_named(const std::string &name);

/* A tensor over an array's or a DLPack capsule's memory. It has no handle if the source's type or
 * strides are not Weft's, or if it is read-only and `is_written`. */
Tensor borrow(weft_context *context, nb::handle source, bool is_written,
              const weft_type *seen_as = nullptr);

void define_memory(nb::module_ &module);
void define_plans(nb::module_ &module);
void define_points(nb::module_ &module);

#endif
