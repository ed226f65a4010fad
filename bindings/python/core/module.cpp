/* The module weft._core: its failures, text and contexts. */
#include <cstring>
#include <dlfcn.h>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <weft/ranks.h>

#include "core.h"

void fail(weft_context *context)
{
    nb::str message = python_text(weft_error(context));
    int status = weft_error_status(context), code = weft_error_code(context);
    nb::object error = nb::module_::import_("weft._errors").attr("error_of")(status, message, code);
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
}

const char *c_text(nb::handle string)
{
    if (!nb::isinstance<nb::str>(string))
        nb::raise_type_error("a program or a name must be a str, not %s",
                             nb::inst_name(string).c_str());
    Py_ssize_t size;
    const char *text = PyUnicode_AsUTF8AndSize(string.ptr(), &size);
    if (!text)
        throw nb::python_error();
    if (std::strlen(text) != static_cast<size_t>(size))
        throw nb::value_error("a program or a name cannot hold a null character");
    return text;
}

/* A message may quote a file, or be cut short within a character. */
nb::str python_text(const char *text)
{
    PyObject *decoded =
        PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), "replace");
    if (!decoded)
        throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

nb::tuple python_shape(int rank, const int64_t *extents)
{
    nb::list shape;
    for (int axis = 0; axis < rank; axis++)
        shape.append(extents[axis]);
    return nb::tuple(shape);
}

weft_type type_named(const std::string &name)
{
    for (int type = WEFT_BOOL; type <= WEFT_C128; type++)
        if (name == weft_type_name(static_cast<weft_type>(type)))
            return static_cast<weft_type>(type);
    nb::raise_type_error("Weft has no type %s", name.c_str());
}

/* The MPI component is loaded only when it is wanted. */
static weft_ranks *make_ranks(int communicator)
{
    void *component = dlopen(WEFT_MPI_COMPONENT, RTLD_NOW);
    void *make = component ? dlsym(component, "weft_mpi_ranks_from_handle") : nullptr;
    if (!make)
        throw nb::import_error(
            ("Weft's MPI component is missing: " + std::string(dlerror())).c_str());
    return without_gil([&] { return reinterpret_cast<weft_ranks *(*)(int)>(make)(communicator); });
}

static void open_context(Context *self, nb::handle name, bool is_target, int threads,
                         bool vectorize, std::optional<int> communicator,
                         const std::vector<int> &grid)
{
    const char *text = c_text(name);
    weft_ranks *ranks = communicator ? make_ranks(*communicator) : nullptr;
    Context opened;
    opened.handle.reset(without_gil([&] {
        return ranks       ? weft_open_ranks(text, ranks)
               : is_target ? weft_open_target(text)
                           : weft_open(text);
    }));
    weft_context *context = opened.handle.get();
    check(context, weft_context_set_threads(context, threads));
    check(context, weft_context_set_vectorize(context, vectorize));
    if (!grid.empty())
        check(context, weft_context_set_grid(context, static_cast<int>(grid.size()), grid.data()));
    new (self) Context(std::move(opened));
}

/* The other ranks are in a collective call, which then fails with this message. */
static void share_failure(Context &self, const nb::bytes &message)
{
    weft_context *context = self.handle.get();
    weft_error_set(context, WEFT_ERROR_INPUT, message.c_str());
    without_gil([&] { return weft_context_agree(context, WEFT_ERROR_INPUT); });
}

static nb::str describe_devices()
{
    Text text(check(nullptr, without_gil(weft_devices_describe)));
    return python_text(text.get());
}

NB_MODULE(_core, module)
{
    nb::set_leak_warnings(false); /* other libraries may hold a result to the very end */
    module.attr("version") = weft_version();
    module.def("describe_devices", describe_devices);
    nb::class_<Context>(module, "Context")
        .def("__init__", open_context, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg())
        .def("_share_failure", share_failure);
    define_memory(module);
    define_plans(module);
    define_points(module);
}
