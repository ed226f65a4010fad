/* Asking a device for its limits and extensions. */
#include "backend/opencl/hardware.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/intel.h"
#include "base/integer.h"
#include "runtime/memory.h"

enum {
    SMALLEST_GROUP = 64,
    LARGEST_GROUP = 1024,
    LOCAL_BYTES_AN_ITEM = 16, /* a word to relay exchanges, and as much again for folds' totals */
    NVIDIA_LOCAL_BYTES = 16,  /* what its driver adds to each kernel's, with padding */
    ARGUMENT_BYTES = 16,      /* a buffer and its offset */
    SUBGROUP = 32,
    MOST_SIZES = 16
};

const weft_target weft_cl_plain_target = {.name = "opencl",
                                          .dialect = WEFT_DIALECT_OPENCL,
                                          .is_gpu = true,
                                          .vector_bytes = 16,
                                          .vector_registers = 128 / 4,
                                          .cache_bytes = 4 << 20,
                                          .subgroup_size = 1,
                                          .max_group_size = 256,
                                          .most_arguments = 1024 / ARGUMENT_BYTES,
                                          .local_bytes = 32 << 10,
                                          .lacks_wide_atomics = true};

typedef int question(void *object, WEFT_CL_QUESTION);

/* An answer of any length, from malloc. */
static int ask_for_text(question *ask, void *object, unsigned name, char **text)
{
    size_t size = 0;
    int result = ask(object, name, 0, NULL, &size);
    *text = result ? NULL : calloc(size + 1, 1);
    if (!*text)
        return result ?: WEFT_CL_OUT_OF_HOST_MEMORY;
    return ask(object, name, size, *text, NULL);
}

static int ask_for_name(question *ask, void *object, unsigned name, char *into, size_t size)
{
    char *text;
    int result = ask_for_text(ask, object, name, &text);
    if (!result) {
        size_t length = strlen(text);
        while (length && text[length - 1] == ' ')
            text[--length] = 0;
        snprintf(into, size, "%s", text + strspn(text, " "));
    }
    free(text);
    return result;
}

static int ask_for_names(const weft_cl *cl, weft_cl_hardware *h)
{
    void *platform = NULL;
    return ask_for_name(cl->device_info, h->id, WEFT_CL_DEVICE_NAME, h->name, sizeof h->name)
        ?: ask_for_name(cl->device_info, h->id, WEFT_CL_DEVICE_VERSION, h->version, sizeof h->version)
        ?: ask_for_name(cl->device_info, h->id, WEFT_CL_DEVICE_DRIVER_VERSION, h->driver, sizeof h->driver)
        ?: cl->device_info(h->id, WEFT_CL_DEVICE_PLATFORM, sizeof platform, (void *)&platform, NULL)
        ?: ask_for_name(cl->platform_info, platform, WEFT_CL_PLATFORM_NAME, h->platform, sizeof h->platform);
}

static bool has_extension(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

/* As a sum of powers of two. */
static unsigned intel_subgroup_sizes(const weft_cl *cl, void *id, const char *extensions)
{
    size_t sizes[MOST_SIZES] = {0};
    if (!has_extension(extensions, "cl_intel_subgroups") ||
        !has_extension(extensions, "cl_intel_required_subgroup_size") ||
        cl->device_info(id, WEFT_CL_DEVICE_INTEL_SUBGROUP_SIZES, sizeof sizes, sizes, NULL))
        return 0;
    unsigned sum = 0;
    for (int k = 0; k < MOST_SIZES; k++)
        sum |= (unsigned)sizes[k];
    return sum;
}

/* NVIDIA's driver has no sub-groups, but it takes its own assembly language. */
static weft_shuffles choose_shuffles(const weft_cl *cl, const weft_cl_hardware *h,
                                     const char *extensions)
{
    if (has_extension(extensions, "cl_nv_compiler_options"))
        return WEFT_SHUFFLES_PTX;
    if (intel_subgroup_sizes(cl, h->id, extensions) & SUBGROUP)
        return WEFT_SHUFFLES_INTEL;
    return has_extension(extensions, "cl_khr_subgroup_shuffle") ? WEFT_SHUFFLES_KHRONOS
                                                                : WEFT_SHUFFLES_NONE;
}

static int ask_for_extensions(const weft_cl *cl, weft_cl_hardware *h)
{
    char *list;
    int result = ask_for_text(cl->device_info, h->id, WEFT_CL_DEVICE_EXTENSIONS, &list);
    if (!result) {
        weft_target *target = &h->target;
        target->lacks_doubles = !has_extension(list, "cl_khr_fp64");
        target->lacks_wide_atomics = !has_extension(list, "cl_khr_int64_base_atomics") ||
                                     !has_extension(list, "cl_khr_int64_extended_atomics");
        target->shuffles = choose_shuffles(cl, h, list);
        if (target->shuffles == WEFT_SHUFFLES_INTEL || target->shuffles == WEFT_SHUFFLES_PTX)
            target->subgroup_size = SUBGROUP;
        if (target->shuffles == WEFT_SHUFFLES_INTEL)
            target->subgroup_sizes = intel_subgroup_sizes(cl, h->id, list);
        if (has_extension(list, "cl_intel_subgroup_matrix_multiply_accumulate") &&
            (target->subgroup_sizes & -target->subgroup_sizes) == 16)
            weft_intel_add_matrix_units(target);
    }
    free(list);
    return result;
}

typedef struct limits {
    unsigned has_compiler, is_little_endian;
    size_t group_size, group_extents[MOST_SIZES], argument_bytes;
    uint64_t type, single_features, cache_bytes;
} limits;

static int ask_for_limits(const weft_cl *cl, weft_cl_hardware *h, limits *l)
{
#define INTO(member) &(member), sizeof(member)
    const struct {
        unsigned name;
        void *value;
        size_t size;
    } wanted[] = {{WEFT_CL_DEVICE_UNITS, INTO(h->units)},
                  {WEFT_CL_DEVICE_GLOBAL_BYTES, INTO(h->global_bytes)},
                  {WEFT_CL_DEVICE_LARGEST_BUFFER, INTO(h->largest_buffer)},
                  {WEFT_CL_DEVICE_LOCAL_BYTES, INTO(h->local_bytes)},
                  {WEFT_CL_DEVICE_TYPE, INTO(l->type)},
                  {WEFT_CL_DEVICE_HAS_COMPILER, INTO(l->has_compiler)},
                  {WEFT_CL_DEVICE_IS_LITTLE_ENDIAN, INTO(l->is_little_endian)},
                  {WEFT_CL_DEVICE_GROUP_SIZE, INTO(l->group_size)},
                  {WEFT_CL_DEVICE_GROUP_EXTENTS, INTO(l->group_extents)},
                  {WEFT_CL_DEVICE_ARGUMENT_BYTES, INTO(l->argument_bytes)},
                  {WEFT_CL_DEVICE_SINGLE_FEATURES, INTO(l->single_features)},
                  {WEFT_CL_DEVICE_CACHE_BYTES, INTO(l->cache_bytes)}};
    int result = 0;
    for (int k = 0; !result && k < WEFT_LENGTH(wanted); k++)
        result = cl->device_info(h->id, wanted[k].name, wanted[k].size, wanted[k].value, NULL);
    return result;
}

/* A version reads "OpenCL 3.0 ...". Khronos's sub-groups need a newer language than 1.2. */
static void choose_options(weft_cl_hardware *h)
{
    const char *language = h->target.shuffles != WEFT_SHUFFLES_KHRONOS ? "1.2"
                           : strncmp(h->version, "OpenCL 2", 8)        ? "3.0"
                                                                       : "2.0";
    snprintf(h->options, sizeof h->options, "-w -cl-std=CL%s%s", language,
             h->has_exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

weft_status weft_cl_examine(const weft_cl *cl, void *id, weft_cl_hardware *h, weft_failure *failure)
{
    *h = (weft_cl_hardware){.id = id, .target = weft_cl_plain_target};
    limits l = {0};
    if (weft_cl_check(ask_for_names(cl, h) ?: ask_for_limits(cl, h, &l) ?: ask_for_extensions(cl, h), "examine the device", failure))
        return failure->status;
    int64_t items = weft_least(weft_least((int64_t)l.group_size, (int64_t)l.group_extents[0]),
                               (int64_t)(h->local_bytes / LOCAL_BYTES_AN_ITEM));
    const char *fault = !l.has_compiler                             ? "has no compiler"
                        : !l.is_little_endian                       ? "is big-endian"
                        : strncmp(h->version, "OpenCL 1.2", 10) < 0 ? "is older than OpenCL 1.2"
                        : items < SMALLEST_GROUP ? "cannot run groups of 64 work-items"
                                                 : NULL;
    if (fault)
        return weft_fail(failure, WEFT_ERROR_DEVICE, "the OpenCL device %s %s", h->name, fault);
    h->target.max_group_size = (int)weft_power_of_two_below(weft_least(items, LARGEST_GROUP));
    h->target.is_on_cpu = (l.type & (WEFT_CL_TYPE_CPU | WEFT_CL_TYPE_GPU)) == WEFT_CL_TYPE_CPU;
    bool is_nvidia = h->target.shuffles == WEFT_SHUFFLES_PTX;
    /* NVIDIA's private pointers are PTX's generic ones. */
    h->target.has_one_address_space = h->target.is_on_cpu || is_nvidia;
    h->target.local_bytes = (int64_t)h->local_bytes - (is_nvidia ? NVIDIA_LOCAL_BYTES : 0);
    h->target.most_arguments = (int)(l.argument_bytes / ARGUMENT_BYTES);
    h->target.cache_bytes = weft_greatest((int64_t)l.cache_bytes, h->target.cache_bytes);
    h->has_subnormals = l.single_features & WEFT_CL_HAS_SUBNORMALS;
    h->has_exact_division = l.single_features & WEFT_CL_HAS_EXACT_DIVISION;
    choose_options(h);
    return WEFT_OK;
}

void weft_cl_hardware_describe(weft_text *text, const weft_cl_hardware *h)
{
    const weft_target *target = &h->target;
    weft_text_print(text, "%s, %s %s\n", h->name, h->platform, h->driver);
    weft_text_print(text,
                    "         %u compute units, %" PRIu64 " MiB, buffers to %" PRIu64
                    " MiB, groups to %d, %" PRIu64 " KiB of local memory\n",
                    h->units, h->global_bytes >> 20, h->largest_buffer >> 20,
                    target->max_group_size, h->local_bytes >> 10);
    const struct {
        const char *name;
        bool is_there;
    } features[] = {{"float64", !target->lacks_doubles},
                    {"sub-groups", target->shuffles != WEFT_SHUFFLES_NONE},
                    {"64-bit atomics", !target->lacks_wide_atomics},
                    {"subnormals", h->has_subnormals},
                    {"exact division", h->has_exact_division}};
    for (int k = 0; k < WEFT_LENGTH(features); k++)
        weft_text_print(text, "%s%s%s", k ? ", " : "         ", features[k].is_there ? "" : "no ",
                        features[k].name);
    weft_text_add(text, "\n");
}
