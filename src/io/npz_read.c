/* Reading .npz files, which are zip archives of .npy files, through libzip. */
#include "io/npy.h"

#ifdef WEFT_HAVE_LIBZIP
#include <string.h>
#include <zip.h>

enum { NAME_SIZE = 1024, NAMES_SHOWN = 20 };

/* One member, read as a stream. */
typedef struct member_input {
    weft_input input;
    char name[NAME_SIZE];
} member_input;

static weft_status report(const weft_origin *origin, zip_error_t *error)
{
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return weft_error_set(origin->context, WEFT_ERROR_MEMORY, "out of memory");
    if (zip_error_code_zip(error) == ZIP_ER_NOZIP)
        return weft_origin_refuse(origin, "the archive is cut short or damaged: it has no index");
    return weft_origin_refuse(origin, "cannot read the archive: %s", zip_error_strerror(error));
}

static weft_status open_archive(const weft_origin *origin, zip_t **archive)
{
    int code = 0;
    *archive = zip_open(origin->name, ZIP_RDONLY, &code);
    if (*archive)
        return WEFT_OK;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    weft_status status = report(origin, &error);
    zip_error_fini(&error);
    return status;
}

/* The name that NumPy gives a member, which is the first `*length` bytes of its file's. */
static const char *member_name(zip_t *archive, int64_t index, int *length)
{
    const char *name = zip_get_name(archive, (zip_uint64_t)index, 0);
    name = name ? name : "";
    *length = (int)strlen(name);
    if (*length >= 4 && strcmp(name + *length - 4, ".npy") == 0)
        *length -= 4;
    return name;
}

static weft_status read_member(weft_input *input, void *to, size_t size)
{
    for (size_t done = 0; done < size;) {
        zip_int64_t count = zip_fread(input->handle, (char *)to + done, size - done);
        if (count < 0)
            return report(&input->origin, zip_file_get_error(input->handle));
        if (count == 0)
            return weft_origin_refuse(&input->origin, "the member is cut short");
        done += (size_t)count;
    }
    return WEFT_OK;
}

static weft_status open_member(const weft_origin *origin, zip_t *archive, int64_t index,
                               member_input *member)
{
    int length;
    const char *name = member_name(archive, index, &length);
    snprintf(member->name, sizeof member->name, "%s:%.*s", origin->name, length, name);
    weft_input *input = &member->input;
    *input = (weft_input){.origin = {origin->context, member->name}, .read = read_member};
    zip_stat_t about;
    if (zip_stat_index(archive, (zip_uint64_t)index, 0, &about) == 0) {
        input->size = about.size > INT64_MAX ? INT64_MAX : (int64_t)about.size;
        input->handle = zip_fopen_index(archive, (zip_uint64_t)index, 0);
    }
    return input->handle ? WEFT_OK : report(&input->origin, zip_get_error(archive));
}

/* libzip compares a member's checksum only on reaching its end. */
static weft_status verify_member(weft_input *input)
{
    char rest[4096];
    zip_int64_t count;
    do
        count = zip_fread(input->handle, rest, sizeof rest);
    while (count > 0);
    return count ? report(&input->origin, zip_file_get_error(input->handle)) : WEFT_OK;
}

static weft_status refuse_member(const weft_origin *origin, zip_t *archive, const char *wanted)
{
    int64_t count = zip_get_num_entries(archive, 0);
    if (count == 0)
        return weft_origin_refuse(origin, "the archive is empty");
    char names[NAME_SIZE] = "";
    for (int64_t index = 0; index < count && index < NAMES_SHOWN; index++) {
        int length;
        const char *name = member_name(archive, index, &length);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%.*s", index ? ", " : "", length, name);
    }
    const char *more = count > NAMES_SHOWN ? ", ..." : "";
    if (wanted)
        return weft_origin_refuse(origin, "there is no member '%s'; the archive holds %s%s", wanted,
                                  names, more);
    return weft_origin_refuse(origin, "name one member, as FILE:MEMBER; the archive holds %s%s",
                              names, more);
}

static int64_t find_member(zip_t *archive, const char *wanted)
{
    int64_t count = zip_get_num_entries(archive, 0);
    if (!wanted)
        return count == 1 ? 0 : -1;
    for (int64_t index = count - 1; index >= 0; index--) {
        int length;
        const char *name = member_name(archive, index, &length);
        if (strncmp(name, wanted, (size_t)length) == 0 && !wanted[length])
            return index;
    }
    return zip_name_locate(archive, wanted, 0);
}

weft_status weft_npz_load(const weft_origin *origin, const char *member, weft_tensor **tensor)
{
    zip_t *archive;
    weft_status status = open_archive(origin, &archive);
    if (status)
        return status;
    member_input found = {0};
    int64_t index = find_member(archive, member);
    status = index < 0 ? refuse_member(origin, archive, member)
                       : open_member(origin, archive, index, &found);
    if (!status)
        status = weft_origin_check_memory(&found.input.origin, found.input.size);
    if (!status)
        status = weft_npy_load(&found.input, tensor);
    if (!status)
        status = verify_member(&found.input);
    if (found.input.handle)
        zip_fclose(found.input.handle);
    zip_discard(archive);
    return status;
}

/* A member that cannot be read is listed with the reason, and hides none of the others. */
static void describe_member(const weft_origin *origin, zip_t *archive, int64_t index, FILE *to)
{
    int length;
    const char *name = member_name(archive, index, &length);
    fprintf(to, "  %.*s: ", length, name);
    member_input member;
    weft_npy_header header;
    if (open_member(origin, archive, index, &member) ||
        weft_npy_header_read(&member.input, &header))
        fprintf(to, "unreadable (%s)\n", weft_error(origin->context));
    else
        weft_npy_header_describe(to, &header);
    if (member.input.handle)
        zip_fclose(member.input.handle);
}

weft_status weft_npz_describe(const weft_origin *origin, FILE *to)
{
    zip_t *archive;
    weft_status status = open_archive(origin, &archive);
    if (status)
        return status;
    int64_t count = zip_get_num_entries(archive, 0);
    fprintf(to, "NumPy archive of %lld member%s\n", (long long)count, count == 1 ? "" : "s");
    for (int64_t index = 0; index < count; index++)
        describe_member(origin, archive, index, to);
    zip_discard(archive);
    return WEFT_OK;
}
#endif
