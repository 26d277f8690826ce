#include "harness/jobs/check/input.h"

#include "harness/support/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_ROOM "cannot keep the rows in %s: %s; set TMPDIR to a folder with room"
#define TOO_LONG "text and pipes have a limit of 2 GiB; give .npy or raw files, which have none"

int spool_open(GError **error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "sinescope-XXXXXX", NULL);
    const int spool = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (spool < 0 || unlink(path) != 0)
        g_set_error(error, SINESCOPE_ERROR, ERROR_MACHINE, NO_ROOM, g_get_tmp_dir(),
                    g_strerror(errno));
    return spool;
}

bool spool_write(int spool, const void *data, size_t size, GError **error) {
    if ((uint64_t)lseek(spool, 0, SEEK_CUR) + size > SPOOL_LIMIT)
        return fail(error, ERROR_INPUT, TOO_LONG);
    for (ssize_t done = 0, count; (size_t)done < size; done += count)
        if ((count = TEMP_FAILURE_RETRY(write(spool, (const char *)data + done, size - done))) < 0)
            return fail(error, ERROR_MACHINE, NO_ROOM, g_get_tmp_dir(), g_strerror(errno));
    return true;
}

/* Puts a copy of the stream in its place. */
static bool spool_stream(Input *input, GError **error) {
    const int stream = input->file;
    bool good = (input->file = spool_open(error)) >= 0;
    char bytes[1 << 16];
    for (ssize_t count; good && (count = TEMP_FAILURE_RETRY(read(stream, bytes, sizeof bytes)));)
        good = count > 0
                   ? spool_write(input->file, bytes, (size_t)count, error)
                   : fail(error, ERROR_INPUT, "cannot read %s: %s", input->name, g_strerror(errno));
    close(stream);
    return good;
}

Input *input_open(const char *path, GError **error) {
    const bool standard = g_str_equal(path, "-");
    if (!claim_input(standard ? "/dev/stdin" : path, error))
        return NULL;
    g_autoptr(Input) input = g_new0(Input, 1);
    input->name = g_strdup(standard ? STANDARD_INPUT : path);
    input->file = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->file < 0 || fstat(input->file, &status) != 0)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", input->name, g_strerror(errno));
    const bool whole = S_ISREG(status.st_mode) && lseek(input->file, 0, SEEK_CUR) == 0;
    if (!whole && !spool_stream(input, error))
        return NULL;
    input->size = (uint64_t)(whole ? status.st_size : lseek(input->file, 0, SEEK_CUR));
    const ssize_t count = pread(input->file, input->head, sizeof input->head, 0);
    if (count < 0)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", input->name, g_strerror(errno));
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
