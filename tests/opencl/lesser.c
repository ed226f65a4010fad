/* Makes the real OpenCL driver seem a lesser or a faulty one. It stands in front of the loader, by
 * linking or by LD_PRELOAD, and follows the words in $LESSER_OPENCL at each call. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static bool is(const char *word)
{
    const char *words = getenv("LESSER_OPENCL");
    return words && strstr(words, word);
}

static void hide(char *extensions, const char *stem)
{
    for (char *at = extensions; (at = strstr(at, stem));)
        *at = '_';
}

static void hide_extensions(char *list)
{
    if (is("no-doubles"))
        hide(list, "cl_khr_fp64");
    if (is("no-wide-atomics"))
        hide(list, "cl_khr_int64");
    if (is("no-vendor-subgroups")) {
        hide(list, "cl_intel_subgroups");
        hide(list, "cl_nv_");
    }
    if (is("no-khronos-subgroups"))
        hide(list, "cl_khr_subgroup");
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *needed)
{
    cl_int result = REAL(clGetDeviceInfo)(device, name, size, value, needed);
    if (result || !value)
        return result;
    if (name == CL_DEVICE_EXTENSIONS)
        hide_extensions(value);
    if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE && (is("small-groups") || is("tiny-groups")))
        *(size_t *)value = is("tiny-groups") ? 16 : 64;
    if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && is("small-buffers"))
        *(cl_ulong *)value = 1 << 20;
    if (name == CL_DEVICE_COMPILER_AVAILABLE && is("no-compiler"))
        *(cl_bool *)value = CL_FALSE;
    return result;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint most,
                      cl_device_id *devices, cl_uint *count)
{
    if (is("no-devices") || is("failing-driver"))
        return is("no-devices") ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_RESOURCES;
    return REAL(clGetDeviceIDs)(platform, type, most, devices, count);
}

/* As NVIDIA's compiler counts them. */
static cl_program with_physical_lines(cl_context context, const char *source, cl_int *result)
{
    char *copy = strdup(source);
    for (char *at = copy; at && (at = strstr(at, "\n#line "));)
        memset(at + 1, '/', 2);
    const char *parts[] = {"#line 1 \"<kernel>\"\n", copy};
    cl_program program = REAL(clCreateProgramWithSource)(context, 2, parts, NULL, result);
    free(copy);
    return program;
}

/* What is hidden does not compile. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **sources,
                                     const size_t *lengths, cl_int *result)
{
    if (count != 1 || lengths)
        return REAL(clCreateProgramWithSource)(context, count, sources, lengths, result);
    if (is("physical-lines"))
        return with_physical_lines(context, sources[0], result);
    const char *parts[] = {
        is("failing-compiler") ? "#error the compiler is out of order\n" : "\n",
        is("no-doubles") ? "#undef cl_khr_fp64\n#define double hidden\n" : "\n",
        is("no-wide-atomics") ? "#undef atom_add\n#define atom_add hidden\n" : "\n", sources[0]};
    return REAL(clCreateProgramWithSource)(context, sizeof parts / sizeof *parts, parts, NULL,
                                           result);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *first, const size_t *items, const size_t *group,
                              cl_uint count, const cl_event *awaited, cl_event *event)
{
    if (is("failing-launch"))
        return CL_OUT_OF_RESOURCES;
    if (is("small-groups") && group && *group > 64)
        return CL_INVALID_WORK_GROUP_SIZE;
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, first, items, group, count,
                                        awaited, event);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
