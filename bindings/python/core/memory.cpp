/* Tensors, fields and their files, and their exchange with other libraries by DLPack. */
#include <algorithm>
#include <optional>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "core.h"

/* ---- DLPack */

static nb::dlpack::dtype dlpack_type(weft_type type)
{
    using code = nb::dlpack::dtype_code;
    code kind = type == WEFT_BOOL   ? code::Bool
                : type <= WEFT_I64  ? code::Int
                : type <= WEFT_U64  ? code::UInt
                : type == WEFT_BF16 ? code::Bfloat
                : type <= WEFT_F64  ? code::Float
                                    : code::Complex;
    return {static_cast<uint8_t>(kind), static_cast<uint8_t>(8 * weft_type_size(type)), 1};
}

static std::optional<weft_type> weft_type_of(nb::dlpack::dtype dtype)
{
    for (int type = WEFT_C128; type >= WEFT_BOOL; type--)
        if (dlpack_type(static_cast<weft_type>(type)) == dtype)
            return static_cast<weft_type>(type);
    return std::nullopt;
}

Tensor borrow(weft_context *context, nb::handle source, bool is_written, const weft_type *seen_as)
{
    Tensor tensor;
    nb::ndarray<nb::ro> &array = tensor.lender;
    nb::ndarray<> writable;
    if (!is_written)
        nb::try_cast(source, array, false);
    else if (nb::try_cast(source, writable, false))
        array = nb::ndarray<nb::ro>(writable);
    std::optional<weft_type> type = weft_type_of(array.dtype());
    if (!array.is_valid() || !type)
        return tensor;
    /* CuPy divides a negative stride in bytes as if it were unsigned. Other strides survive this.
     */
    int64_t strides[WEFT_MAX_RANK], size = static_cast<int64_t>(array.itemsize());
    for (size_t axis = 0; axis < std::min<size_t>(array.ndim(), WEFT_MAX_RANK); axis++)
        strides[axis] = static_cast<int64_t>(array.stride(axis) * array.itemsize()) / size;
    int place = array.device_type();
    bool is_on_host = place == nb::device::cpu::value || place == nb::device::cuda_host::value;
    auto wrap = is_on_host ? weft_wrap : weft_wrap_device;
    tensor.handle.reset(
        check(context, wrap(context, const_cast<void *>(array.data()), seen_as ? *seen_as : *type,
                            static_cast<int>(array.ndim()), array.shape_ptr(), strides)));
    return tensor;
}

static std::optional<Tensor> borrow_tensor(Context &context, nb::handle source, bool is_written,
                                           const std::optional<std::string> &seen_as)
{
    weft_type type = seen_as ? type_named(*seen_as) : WEFT_BOOL;
    Tensor tensor = borrow(context.handle.get(), source, is_written, seen_as ? &type : nullptr);
    return tensor.handle ? std::optional(std::move(tensor)) : std::nullopt;
}

/* The view keeps the tensor alive. */
static nb::ndarray<nb::array_api> lend(nb::pointer_and_handle<Tensor> self, int device_type,
                                       int device_id, const std::string &seen_as)
{
    const weft_tensor *tensor = self.p->handle.get();
    size_t rank = static_cast<size_t>(weft_tensor_rank(tensor)), shape[WEFT_MAX_RANK];
    std::copy_n(weft_tensor_shape(tensor), rank, shape);
    return nb::ndarray<nb::array_api>(weft_tensor_data(tensor), rank, shape, self.h,
                                      weft_tensor_strides(tensor), dlpack_type(type_named(seen_as)),
                                      device_type, device_id);
}

/* ---- Tensors */

static Tensor copy_tensor(const Tensor &self, bool to_host)
{
    const weft_tensor *from = self.handle.get();
    weft_context *context = weft_tensor_context(from);
    Tensor copy;
    copy.handle.reset(check(context, weft_tensor_new(context, to_host ? WEFT_HOST : WEFT_DEVICE,
                                                     weft_tensor_type(from), weft_tensor_rank(from),
                                                     weft_tensor_shape(from), nullptr)));
    check(context, without_gil([&] { return weft_tensor_copy(copy.handle.get(), from); }));
    return copy;
}

static void define_tensor(nb::module_ &module)
{
    nb::class_<Tensor>(module, "Tensor")
        .def_static("borrow", borrow_tensor, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
        .def("lend", lend)
        .def("copy", copy_tensor)
        .def_prop_ro(
            "type",
            [](Tensor &self) { return weft_type_name(weft_tensor_type(self.handle.get())); })
        .def_prop_ro("address",
                     [](Tensor &self) {
                         return reinterpret_cast<uintptr_t>(weft_tensor_data(self.handle.get()));
                     })
        .def_prop_ro("shape", [](Tensor &self) {
            const weft_tensor *tensor = self.handle.get();
            return python_shape(weft_tensor_rank(tensor), weft_tensor_shape(tensor));
        });
}

/* ---- Fields */

static weft_context *context_of(const Field &field)
{
    return weft_lattice_context(weft_field_lattice(field.handle.get()));
}

static void make_lattice(Lattice *self, Context &context, const Extents &extents)
{
    weft_context *c = context.handle.get();
    weft_lattice *made =
        check(c, weft_lattice_new(c, static_cast<int>(extents.size()), extents.data()));
    (new (self) Lattice)->handle.reset(made);
}

static Field own(weft_context *context, weft_field *made)
{
    Field field;
    field.handle.reset(check(context, made));
    return field;
}

static Field make_field(Lattice &lattice, int subset, const std::string &type, const Extents &shape)
{
    return own(weft_lattice_context(lattice.handle.get()),
               weft_field_new(lattice.handle.get(), static_cast<weft_subset>(subset),
                              type_named(type), static_cast<int>(shape.size()), shape.data()));
}

static const int64_t *coordinates_in(const Field &field, const Extents &coordinates)
{
    int dimensions = weft_lattice_dimensions(weft_field_lattice(field.handle.get()));
    if (coordinates.size() != static_cast<size_t>(dimensions))
        throw nb::value_error(
            ("a site of this lattice has " + std::to_string(dimensions) + " coordinates").c_str());
    return coordinates.data();
}

static Field field_range(Field &self, const Extents &begin, const Extents &end)
{
    return own(context_of(self), weft_field_range(self.handle.get(), coordinates_in(self, begin),
                                                  coordinates_in(self, end)));
}

/* `values` is a host tensor in C order, with the field's type and local shape. */
template <auto move> static void move_site(Field &self, const Extents &coordinates, Tensor &values)
{
    check(context_of(self), move(self.handle.get(), coordinates_in(self, coordinates),
                                 weft_tensor_data(values.handle.get())));
}

static void define_field(nb::module_ &module)
{
    nb::class_<Lattice>(module, "Lattice").def("__init__", make_lattice).def("field", make_field);
    nb::class_<Field>(module, "Field")
        .def("range", field_range)
        .def("read_site", move_site<weft_field_read_site>)
        .def("write_site", move_site<weft_field_write_site>)
        .def_prop_ro("type",
                     [](Field &self) { return weft_type_name(weft_field_type(self.handle.get())); })
        .def_prop_ro(
            "subset",
            [](Field &self) { return static_cast<int>(weft_field_subset(self.handle.get())); })
        .def_prop_ro("shape",
                     [](Field &self) {
                         const weft_field *field = self.handle.get();
                         return python_shape(weft_field_rank(field), weft_field_shape(field));
                     })
        .def_prop_ro("extents", [](Field &self) {
            const weft_lattice *lattice = weft_field_lattice(self.handle.get());
            return python_shape(weft_lattice_dimensions(lattice), weft_lattice_extents(lattice));
        });
}

/* ---- Files */

static Field load_field(Context &context, const nb::bytes &path, int dimensions, bool verify)
{
    weft_context *c = context.handle.get();
    const char *name = path.c_str();
    unsigned flags = verify ? 0 : WEFT_FILE_UNVERIFIED;
    return own(c, without_gil([&] { return weft_field_load(c, name, dimensions, flags); }));
}

static void save_field(Field &field, const nb::bytes &path)
{
    weft_context *c = context_of(field);
    const char *name = path.c_str();
    check(c, without_gil([&] { return weft_field_save(c, name, field.handle.get(), 0); }));
}

static nb::str describe_file(Context &context, const nb::bytes &path)
{
    weft_context *c = context.handle.get();
    const char *name = path.c_str();
    Text text(check(c, without_gil([&] { return weft_file_describe(c, name, 0); })));
    return python_text(text.get());
}

void define_memory(nb::module_ &module)
{
    define_tensor(module);
    define_field(module);
    module.def("load_field", load_field);
    module.def("save_field", save_field);
    module.def("describe_file", describe_file);
}
