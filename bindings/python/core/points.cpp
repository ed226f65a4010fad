/* Describing and registering a point function. */
#include <nanobind/stl/string.h>
#include <weft/point.h>

#include "core.h"

namespace
{

/* A description keeps its first failure, so only making and registering it are
 * checked. */
struct Point {
    weft_context *context; /* which outlives it */
    Owned<weft_point, weft_point_release> handle;

    Point(Context &owner, weft_point *made)
        : context(owner.handle.get()), handle(check(context, made))
    {
    }
};

Point from_file(Context &context, const nb::bytes &path, nb::handle symbol)
{
    return {context, weft_point_from_file(context.handle.get(), path.c_str(), c_text(symbol))};
}

Point from_text(Context &context, nb::handle text, nb::handle symbol)
{
    return {context, weft_point_from_text(context.handle.get(), c_text(text), c_text(symbol))};
}

Point from_address(Context &context, uintptr_t address)
{
    return {context,
            weft_point_from_pointer(context.handle.get(), reinterpret_cast<void (*)()>(address))};
}

template <auto add> void add_text(Point &self, const nb::bytes &text)
{
    add(self.handle.get(), text.c_str());
}

template <auto add> void add_field(Point &self, nb::handle name, int size)
{
    add(self.handle.get(), c_text(name), size);
}

void set_options(Point &self, bool has_writable_context, bool is_checking, int subgroup_size)
{
    weft_point_set_writable_context(self.handle.get(), has_writable_context);
    weft_point_set_checking(self.handle.get(), is_checking);
    weft_point_set_subgroup_size(self.handle.get(), subgroup_size);
}

void set_type(Point &self, const std::string &type)
{
    weft_point_set_type(self.handle.get(), type_named(type));
}

void set_constant_context(Point &self, const nb::bytes &bytes)
{
    weft_point_set_constant_context(self.handle.get(), bytes.data(), bytes.size());
}

void register_as(Point &self, nb::handle name)
{
    const char *text = c_text(name);
    check(self.context, without_gil([&] { return weft_point_register(self.handle.get(), text); }));
}

} // namespace

void define_points(nb::module_ &module)
{
    nb::class_<Point>(module, "Point")
        .def_static("from_file", from_file)
        .def_static("from_text", from_text)
        .def_static("from_address", from_address)
        .def("add_include", add_text<weft_point_add_include>)
        .def("add_define", add_text<weft_point_add_define>)
        .def("add_input", add_field<weft_point_add_input>)
        .def("add_output", add_field<weft_point_add_output>)
        .def("set_options", set_options)
        .def("set_type", set_type)
        .def("set_constant_context", set_constant_context)
        .def("register", register_as);
}
