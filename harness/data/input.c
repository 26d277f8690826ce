#include "harness/data/input.h"

#include "harness/support/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNREADABLE "cannot read %s: %s"
#define NO_ROOM "cannot keep the rows in %s: %s; set TMPDIR to a folder with room"
#define TOO_LONG "text and pipes have a limit of 2 GiB; give .npy or raw files, which have none"

Input *input_spool(const char *name, GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "sinescope-XXXXXX", NULL);
    g_autoptr(Input) spool = g_new0(Input, 1);
    spool->name = g_strdup(name);
    spool->file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (spool->file < 0 || unlink(path) != 0)
        return fail_null(error, ERROR_MACHINE, NO_ROOM, g_get_tmp_dir(), g_strerror(errno));
    return g_steal_pointer(&spool);
}

bool input_append(Input *spool, const char *data, size_t size, GError **error) {
    spool->size += size;
    if (spool->size > SPOOL_LIMIT)
        return fail(error, ERROR_INPUT, TOO_LONG);
    for (ssize_t done = 0, count; (size_t)done < size; done += count)
        if ((count = TEMP_FAILURE_RETRY(write(spool->file, data + done, size - done))) < 0)
            return fail(error, ERROR_MACHINE, NO_ROOM, g_get_tmp_dir(), g_strerror(errno));
    return true;
}

static Input *copy_stream(const Input *stream, GError **error) {
    g_autoptr(Input) spool = input_spool(stream->name, error);
    char bytes[1 << 16];
    for (ssize_t count;
         spool && (count = TEMP_FAILURE_RETRY(read(stream->file, bytes, sizeof bytes)));) {
        if (count < 0)
            return fail_null(error, ERROR_INPUT, UNREADABLE, stream->name, g_strerror(errno));
        if (!input_append(spool, bytes, (size_t)count, error))
            return NULL;
    }
    return g_steal_pointer(&spool);
}

Input *input_open(const char *path, GError **error) {
    const bool standard = g_str_equal(path, "-");
    if (!claim_input(standard ? "/dev/stdin" : path, error))
        return NULL;
    g_autoptr(Input) opened = g_new0(Input, 1);
    opened->name = g_strdup(standard ? STANDARD_INPUT : path);
    opened->file = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (opened->file < 0 || fstat(opened->file, &status) != 0)
        return fail_null(error, ERROR_INPUT, UNREADABLE, opened->name, g_strerror(errno));
    opened->size = (uint64_t)status.st_size;
    const bool whole = S_ISREG(status.st_mode) && lseek(opened->file, 0, SEEK_CUR) == 0;
    g_autoptr(Input) input = whole ? g_steal_pointer(&opened) : copy_stream(opened, error);
    if (!input)
        return NULL;
    const ssize_t count = pread(input->file, input->head, sizeof input->head, 0);
    if (count < 0)
        return fail_null(error, ERROR_INPUT, UNREADABLE, input->name, g_strerror(errno));
    input->head_size = (size_t)count;
    return input->size ? g_steal_pointer(&input)
                       : fail_null(error, ERROR_INPUT, "%s is empty", input->name);
}

void input_free(Input *input) {
    if (input->file >= 0)
        close(input->file);
    g_clear_pointer(&input->mapped, g_mapped_file_unref);
    g_free(input->decoded);
    g_free(input->name);
    g_free(input);
}

bool input_starts_with(const Input *input, const char *magic) {
    return memcmp(input->head, magic, strlen(magic)) == 0;
}

static bool is_utf16(const Input *input) {
    return input_starts_with(input, "\xff\xfe") || input_starts_with(input, "\xfe\xff");
}

bool input_is_text(const Input *input) {
    return is_utf16(input) || !memchr(input->head, '\0', input->head_size);
}

bool input_text(Input *input, const char **text, size_t *size, GError **error) {
    if (input->size > SPOOL_LIMIT)
        return fail(error, ERROR_INPUT, TOO_LONG);
    input->mapped = g_mapped_file_new_from_fd(input->file, FALSE, NULL);
    if (!input->mapped)
        return fail(error, ERROR_MACHINE, "cannot map it into memory: %s", g_strerror(errno));
    const size_t mark = input_starts_with(input, "\ufeff") ? 3 : 0;
    *text = g_mapped_file_get_contents(input->mapped) + mark;
    *size = g_mapped_file_get_length(input->mapped) - mark;
    if (is_utf16(input))
        *text = input->decoded =
            g_convert(*text, (gssize)*size, "UTF-8", "UTF-16", NULL, size, NULL);
    return *text || fail(error, ERROR_INPUT, "it begins as UTF-16 text, but is damaged");
}
