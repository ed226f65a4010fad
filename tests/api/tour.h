/* A tour of the public interface, for tests that repeat it under some hardship.
 *
 * Each scene uses one part from start to finish, and does no arithmetic of its own. It goes on
 * after a failure, with whatever NULL that gave. A visit keeps the first failure, and a digest of
 * every result. */
#ifndef WEFT_TESTS_API_TOUR_H
#define WEFT_TESTS_API_TOUR_H

#include "support.h"

#include <weft/custom.h>
#include <weft/io.h>
#include <weft/kernel.h>
#include <weft/point.h>

#include "base/map.h"

typedef struct visit {
    weft_context *context;
    weft_tensor *x; /* six floats, two of them subnormal */
    weft_status status;
    char message[512];
    uint64_t digest;
} visit;

static inline bool note(visit *v, weft_status status)
{
    if (status && !v->status) {
        v->status = status;
        snprintf(v->message, sizeof v->message, "%s", weft_error(v->context));
    }
    return !status;
}

static inline void *made(visit *v, void *object)
{
    weft_status status = weft_error_status(v->context);
    if (!object)
        note(v, status ? status : WEFT_ERROR_INTERNAL);
    return object;
}

static inline void take_bytes(visit *v, const void *bytes, size_t size)
{
    v->digest = 3 * v->digest + weft_hash(bytes, size);
}

/* These two release what they take. */
static inline void take_text(visit *v, char *text)
{
    if (made(v, text))
        take_bytes(v, text, strlen(text));
    weft_text_release(text);
}

static inline void take_tensor(visit *v, weft_tensor *tensor)
{
    if (!made(v, tensor))
        return;
    size_t size = weft_type_size(weft_tensor_type(tensor));
    for (int axis = 0; axis < weft_tensor_rank(tensor); axis++)
        size *= (size_t)weft_tensor_shape(tensor)[axis];
    take_bytes(v, weft_tensor_data(tensor), size);
    weft_tensor_release(tensor);
}

static inline weft_tensor *evaluate(visit *v, const char *program)
{
    weft_tensor *y = NULL;
    note(v, weft_eval(v->context, program,
                      WEFT_ARGS(WEFT_IN("x", v->x), WEFT_REAL("s", 0.3), WEFT_NEW(NULL, &y))));
    return y;
}

/* ---- The scenes */

/* The nearest double is above 0.1 and below 0.3. The gather's range is checked as it runs. */
static inline void programs(visit *v)
{
    take_tensor(v, evaluate(v, "y = flip(materialize(x * s)) * (1 / 3); y[int32(x) % 6] * 0.1"));
    take_tensor(v, evaluate(v, "array([0.1, 0.3, 1e-310, 1e999, exp(0.7)]) * (x[0] > 0)"));
}

static inline void explanations(visit *v)
{
    weft_argument arguments[] = {WEFT_IN("x", v->x), WEFT_OUT(NULL, v->x)};
    weft_plan *plan = made(v, weft_plan_new(v->context, "x * 2.7 - 1e-41", arguments, 2));
    if (!plan)
        return;
    take_text(v, weft_plan_explain(plan, arguments, 2, WEFT_EXPLAIN_DOT));
    /* Its other lines say whether the kernel was in the cache. */
    char *text =
        made(v, weft_plan_explain(plan, arguments, 2, WEFT_EXPLAIN_IR | WEFT_EXPLAIN_JSON));
    const char *graph = text ? strstr(text, "\"graph\"") : "";
    take_bytes(v, graph, strcspn(graph, "\n"));
    weft_text_release(text);
    weft_plan_release(plan);
}

static inline void graphs(visit *v)
{
    weft_graph *graph = made(v, weft_graph_new(v->context));
    if (!graph)
        return;
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", v->x));
    const weft_expr *y = weft_unary("cumsum", weft_mul(x, weft_graph_real(graph, 0.7)));
    weft_plan *plan = made(v, weft_graph_plan(graph, WEFT_EXPRS(y)));
    weft_graph_release(graph);
    weft_tensor *result = NULL;
    if (plan &&
        note(v, weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", v->x), WEFT_NEW(NULL, &result)))))
        take_tensor(v, result);
    weft_plan_release(plan);
}

static inline void fields(visit *v)
{
    weft_field *f = made(v, weft_field_from_tensor(v->context, v->x, 1));
    if (f && note(v, weft_eval(v->context, "f = shift(f, 0) / site_sum(f)",
                               WEFT_ARGS(WEFT_FIELD_IN("f", f), WEFT_FIELD_OUT("f", f)))))
        take_tensor(v, weft_field_to_tensor(f));
    weft_field_release(f);
}

static inline int copy_six(void *data, const weft_buffer *inputs, const weft_buffer *outputs,
                           void *stream)
{
    (void)data, (void)stream;
    memcpy(outputs->data, inputs->data, 6 * sizeof(float));
    return 0;
}

static inline int copy_points(void *data, int count, const double *const *in, double *const *out)
{
    (void)data;
    memcpy(*out, *in, (size_t)count * sizeof **in);
    return 0;
}

static inline void host_functions(visit *v)
{
    weft_custom_op op = {sizeof op, .input_count = 1, .output_count = 1, .run = copy_six};
    note(v, weft_custom_register(v->context, "whole", &op));
    weft_point *point = made(v, weft_point_from_pointer(v->context, (void (*)(void))copy_points));
    weft_point_add_input(point, "from", 1);
    weft_point_add_output(point, "to", 1);
    note(v, weft_point_register(point, "each"));
    weft_point_release(point);
    take_tensor(v, evaluate(v, "each(whole(x)[None])"));
}

static inline void point_sources(visit *v)
{
    weft_point *point =
        made(v, weft_point_from_text(v->context, "float f(float x) { return x * K; }", "f"));
    weft_point_add_define(point, "K=0.7f");
    note(v, weft_point_register(point, "f"));
    weft_point_release(point);
    take_tensor(v, evaluate(v, "f(x)"));
}

static inline void kernels(visit *v)
{
    weft_interface *interface = made(v, weft_interface_new(v->context, "scale"));
    weft_interface_add_buffer(interface, "x", WEFT_F32, WEFT_READ, "6");
    weft_interface_add_buffer(interface, "y", WEFT_F32, WEFT_WRITE, "2");
    weft_kernel *k = made(v, weft_kernel_new(v->context, interface));
    weft_interface_release(interface);
    for (int i = 0; i < 2; i++) {
        const weft_symbol *at = weft_kernel_int(k, i);
        const weft_symbol *x = weft_kernel_load(k, weft_kernel_argument(k, "x"), at);
        weft_kernel_store(k, weft_kernel_argument(k, "y"), at,
                          weft_kernel_mul(k, x, weft_kernel_real(k, i ? 0.7 : 1e-41)));
    }
    weft_tensor *y = NULL;
    if (note(v, weft_kernel_run(k, WEFT_ARGS(WEFT_IN("x", v->x), WEFT_NEW("y", &y)))))
        take_tensor(v, y);
    note(v, weft_kernel_register(k, NULL));
    weft_kernel_release(k);
    take_tensor(v, evaluate(v, "scale(x)"));
}

/* The links are single and the file's are read as doubles, and its header has decimal numbers. */
static inline void files(visit *v)
{
    static const char *const formats[] = {"npy", "nersc", "ildg"};
    weft_tensor *links = evaluate(v, "(1 + 1j) * tile(x, 12).reshape(1, 1, 1, 2, 4, 3, 3)");
    for (int k = 0; links && k < LENGTH(formats); k++) {
        char path[64];
        snprintf(path, sizeof path, "/tmp/weft-tour-%d.%s", (int)gettid(), formats[k]);
        if (note(v, weft_file_save(v->context, path, links, 0))) {
            take_tensor(v, weft_file_load(v->context, path, 0));
            take_text(v, weft_file_describe(v->context, path, 0));
        }
        unlink(path);
    }
    weft_tensor_release(links);
}

typedef struct scene {
    const char *name;
    void (*play)(visit *v);
    bool needs_compiler;
} scene;

static const scene scenes[] = {{"programs", programs, false},
                               {"explanations", explanations, false},
                               {"graphs", graphs, false},
                               {"fields", fields, false},
                               {"host functions", host_functions, false},
                               {"point sources", point_sources, true},
                               {"kernels", kernels, true},
                               {"files", files, false}};

/* Loops over the scenes that the device can play. */
#define EACH_SCENE(s)                                                                              \
    for (const scene *s = scenes; s < scenes + LENGTH(scenes); s++)                                \
        if (!(s->needs_compiler && runs_only_tapes()) && (is_on_cpu() || s->play != host_functions))

/* Plays a scene on a context of its own. */
static inline visit play(const scene *s)
{
    _Alignas(64) float x[] = {1.1F, 2.3F, 0x1p-140F, 4.7F, 0x1.8p-130F, 9.9F};
    visit v = {.context = weft_open(NULL)};
    if (note(&v, weft_context_status(v.context)))
        v.x = made(&v, weft_wrap(v.context, x, WEFT_F32, SHAPE(6), NULL));
    if (v.x)
        s->play(&v);
    weft_tensor_release(v.x);
    weft_context_release(v.context);
    return v;
}

/* The digest of a scene that must work. */
static inline uint64_t digest_of(const scene *s)
{
    visit v = play(s);
    if (v.status)
        fail_msg("%s: %s", s->name, v.message);
    return v.digest;
}

#endif
