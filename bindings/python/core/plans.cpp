/* The arguments of one call, and the plans that run them. */
#include <nanobind/stl/vector.h>
#include <weft/ranks.h>

#include "core.h"

namespace
{

PyObject *numpy_array_type;

/* It keeps alive all that its arguments point to. */
struct Call {
    weft_context *host; /* wraps NumPy's arrays, and outlives the call */
    std::vector<weft_argument> inputs;
    std::vector<nb::object> kept;
    std::vector<Tensor> borrowed;
    struct Output {
        weft_tensor *tensor;
        weft_field *field;
    };
    std::vector<Output> outputs; /* the plan allocates each that is missing or has neither */
    bool has_lattice = false;    /* so that on several ranks it is collective */

    explicit Call(Context &context) : host(context.handle.get())
    {
        inputs.reserve(8);
        kept.reserve(8);
    }
    Call(const Call &) = delete;

    weft_tensor *tensor_of(nb::handle value, bool is_written)
    {
        if (!value.type().is(numpy_array_type))
            return keep<Tensor>(value);
        borrowed.push_back(borrow(host, value, is_written));
        return borrowed.back().handle.get();
    }

    /* `on_host` gives a tensor, or something that lends memory, or None. */
    weft_tensor *tensor_on_host(nb::handle value, bool is_written, nb::handle on_host)
    {
        if (value.type().is(numpy_array_type))
            return tensor_of(value, is_written);
        nb::object memory = on_host(value, is_written);
        if (memory.is_none() || memory.type().is(nb::type<Tensor>()))
            return keep<Tensor>(memory);
        borrowed.push_back(borrow(host, memory, is_written));
        return borrowed.back().handle.get();
    }

    template <typename T> typename decltype(T::handle)::pointer keep(nb::handle value)
    {
        if (!value.type().is(nb::type<T>()))
            return nullptr;
        kept.push_back(nb::borrow(value));
        return nb::inst_ptr<T>(value)->handle.get();
    }

    /* Subclasses of Python's numbers are left out, because NumPy's are not weak. */
    bool bind(const char *name, nb::handle value)
    {
        PyObject *object = value.ptr();
        int64_t integer;
        if (PyFloat_CheckExact(object))
            inputs.push_back(WEFT_REAL(name, PyFloat_AS_DOUBLE(object)));
        else if (PyBool_Check(object))
            inputs.push_back(WEFT_FLAG(name, object == Py_True));
        else if (PyLong_CheckExact(object) && nb::try_cast(value, integer))
            inputs.push_back(WEFT_INT(name, integer));
        else if (PyComplex_CheckExact(object))
            inputs.push_back(
                WEFT_COMPLEX(name, PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)));
        else if (weft_tensor *tensor = tensor_of(value, false))
            inputs.push_back(WEFT_IN(name, tensor));
        else
            return bind_sites(name, value);
        return true;
    }

    bool bind_sites(const char *name, nb::handle value)
    {
        if (weft_field *field = keep<Field>(value))
            inputs.push_back(WEFT_FIELD_IN(name, field));
        else if (weft_lattice *lattice = keep<Lattice>(value))
            inputs.push_back(WEFT_LATTICE(name, lattice));
        else
            return false;
        return has_lattice = true;
    }

    bool add_input(nb::handle name, nb::handle value)
    {
        kept.push_back(nb::borrow(name));
        return bind(c_text(name), value);
    }

    /* In order, since that is the order of an exported function's arguments. */
    void add_inputs(const nb::dict &values, nb::handle add_other)
    {
        for (auto [name, value] : values)
            if (!add_input(name, value))
                add_other(name, value);
    }

    bool add_output(nb::handle value)
    {
        Output output = {tensor_of(value, true), keep<Field>(value)};
        if (!output.tensor && !output.field && !value.is_none())
            return false;
        outputs.push_back(output);
        return true;
    }
};

struct Plan {
    weft_context *context; /* the plan holds it */
    Owned<weft_plan, weft_plan_release> handle;

    /* With no names, its outputs are the program's result. */
    Plan(Context &owner, nb::handle program, const Call &call, const nb::tuple &names)
        : context(owner.handle.get())
    {
        std::vector<weft_argument> arguments = call.inputs;
        weft_tensor *unused;
        for (nb::handle name : names)
            arguments.push_back(WEFT_NEW(c_text(name), &unused));
        const char *text = c_text(program);
        handle.reset(check(context, without_gil([&] {
                               return weft_plan_new(context, text, arguments.data(),
                                                    arguments.size());
                           })));
    }

    bool accepts(const Call &call) const
    {
        return weft_plan_accepts(handle.get(), call.inputs.data(), call.inputs.size());
    }

    nb::object allocate(const Call &call, int k, bool is_hollow, Call::Output &output) const
    {
        const weft_plan *plan = handle.get();
        if (weft_plan_output_is_field(plan, k)) {
            Field field;
            field.handle.reset(output.field = check(context, weft_field_for_output(plan, k)));
            return nb::cast(std::move(field));
        }
        weft_type type = weft_plan_output_type(plan, k);
        int rank = weft_plan_output_rank(plan, k);
        const int64_t *shape = weft_plan_output_shape(plan, k);
        output.tensor = is_hollow
                            ? weft_wrap_device(context, nullptr, type, rank, shape, nullptr)
                            : weft_tensor_new(context, WEFT_DEVICE, type, rank, shape, nullptr);
        if (!output.tensor && call.has_lattice && !is_hollow)
            weft_context_agree(context, weft_error_status(context));
        Tensor tensor;
        tensor.handle.reset(check(context, output.tensor));
        return nb::cast(std::move(tensor));
    }

    /* Appends each new output to `made`, and None for each of the caller's. */
    std::vector<weft_argument> complete(const Call &call, bool is_hollow, nb::list &made) const
    {
        int count = weft_plan_output_count(handle.get());
        std::vector<weft_argument> arguments;
        arguments.reserve(call.inputs.size() + static_cast<size_t>(count));
        arguments = call.inputs;
        for (int k = 0; k < count; k++) {
            auto output =
                k < static_cast<int>(call.outputs.size()) ? call.outputs[k] : Call::Output{};
            made.append(output.tensor || output.field ? nb::object(nb::none())
                                                      : allocate(call, k, is_hollow, output));
            const char *name = weft_plan_output_name(handle.get(), k);
            arguments.push_back(output.field ? WEFT_FIELD_OUT(name, output.field)
                                             : WEFT_OUT(name, output.tensor));
        }
        return arguments;
    }

    nb::list run(const Call &call) const
    {
        nb::list made;
        std::vector<weft_argument> arguments = complete(call, false, made);
        check(context, without_gil([&] {
                  return weft_plan_run(handle.get(), arguments.data(), arguments.size());
              }));
        return made;
    }

    nb::list profile(const Call &call) const
    {
        nb::list made, rows;
        std::vector<weft_argument> arguments = complete(call, false, made);
        std::vector<weft_step_time> steps;
        auto note = [](void *all, const weft_step_time *step) {
            static_cast<decltype(steps) *>(all)->push_back(*step);
        };
        check(context, without_gil([&] {
                  return weft_plan_profile(handle.get(), arguments.data(), arguments.size(), note,
                                           &steps);
              }));
        for (const weft_step_time &step : steps)
            rows.append(nb::make_tuple(step.kind, step.seconds, step.flops, step.bytes));
        return rows;
    }

    void export_to(const nb::bytes &path) const
    {
        const char *name = path.c_str();
        check(context, without_gil([&] { return weft_plan_export(handle.get(), name); }));
    }

    nb::str explain(const Call &call, unsigned flags) const
    {
        nb::list made;
        std::vector<weft_argument> arguments = complete(call, true, made);
        Text text(check(context, without_gil([&] {
                            return weft_plan_explain(handle.get(), arguments.data(),
                                                     arguments.size(), flags);
                        })));
        return python_text(text.get());
    }

    nb::list outputs() const
    {
        const weft_plan *plan = handle.get();
        nb::list all;
        for (int k = 0; k < weft_plan_output_count(plan); k++)
            all.append(nb::make_tuple(
                weft_plan_output_name(plan, k),
                python_shape(weft_plan_output_rank(plan, k), weft_plan_output_shape(plan, k)),
                weft_type_name(weft_plan_output_type(plan, k)),
                weft_plan_output_is_field(plan, k)));
        return all;
    }
};

bool gives_field(const weft_plan *plan)
{
    for (int k = 0; k < weft_plan_output_count(plan); k++)
        if (weft_plan_output_is_field(plan, k))
            return true;
    return false;
}

/* The whole of a usual call, for speed: one of `plans` takes numbers and arrays that lie on the
 * host. Returns `out`, a tensor or a tuple of tensors, and None for any other call. */
nb::object repeat(Context &context, const nb::list &plans, const nb::dict &inputs, nb::handle out,
                  nb::handle on_host)
{
    Call call(context);
    for (auto [name, value] : inputs) {
        if (call.add_input(name, value))
            continue;
        weft_tensor *tensor = call.tensor_on_host(value, false, on_host);
        if (!tensor)
            return nb::none();
        call.inputs.push_back(WEFT_IN(c_text(name), tensor));
    }
    if (!out.is_none()) {
        call.outputs.push_back({call.tensor_on_host(out, true, on_host), nullptr});
        if (!call.outputs[0].tensor)
            return nb::none();
    }
    for (nb::handle known : plans) {
        const Plan &plan = nb::cast<const Plan &>(known);
        if (!plan.accepts(call))
            continue;
        bool is_tuple = weft_plan_result_is_tuple(plan.handle.get());
        if (gives_field(plan.handle.get()) || (is_tuple && !out.is_none()))
            break;
        nb::list made = plan.run(call);
        if (!out.is_none())
            return nb::borrow(out);
        return is_tuple ? nb::object(nb::tuple(made)) : nb::object(made[0]);
    }
    return nb::none();
}

} // namespace

void define_plans(nb::module_ &module)
{
    numpy_array_type = nb::getattr(nb::module_::import_("numpy"), "ndarray").release().ptr();
    module.attr("EXPLAIN_JSON") = static_cast<int>(WEFT_EXPLAIN_JSON);
    module.attr("EXPLAIN_SOURCE") = static_cast<int>(WEFT_EXPLAIN_SOURCE);
    module.attr("EXPLAIN_IR") = static_cast<int>(WEFT_EXPLAIN_IR);
    module.attr("EXPLAIN_DOT") = static_cast<int>(WEFT_EXPLAIN_DOT);
    module.def("repeat", repeat, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
    nb::class_<Call>(module, "Call")
        .def(nb::init<Context &>())
        .def("add_input", &Call::add_input, nb::arg(), nb::arg().none())
        .def("add_inputs", &Call::add_inputs)
        .def_ro("has_lattice", &Call::has_lattice)
        .def("add_output", &Call::add_output, nb::arg().none());
    nb::class_<Plan>(module, "Plan")
        .def(nb::init<Context &, nb::handle, const Call &, const nb::tuple &>())
        .def("accepts", &Plan::accepts)
        .def("run", &Plan::run)
        .def("profile", &Plan::profile)
        .def("export", &Plan::export_to)
        .def("explain", &Plan::explain)
        .def("outputs", &Plan::outputs)
        .def_prop_ro("count", [](Plan &self) { return weft_plan_output_count(self.handle.get()); })
        .def_prop_ro("gives_tuple",
                     [](Plan &self) { return weft_plan_result_is_tuple(self.handle.get()); });
}
