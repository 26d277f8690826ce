#include "harness/jobs/check/input.h"

#include "harness/support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RELEASE_BYTES = 1 << 22 };

static bool fail_to_read(const Input *input, GError **error) {
    return fail(error, ERROR_INPUT, "cannot read %s: %s", input->name, g_strerror(errno));
}

Input *input_open(const char *path, GError **error) {
    const bool standard = g_str_equal(path, "-");
    g_autoptr(Input) input = g_new0(Input, 1);
    input->name = g_strdup(standard ? "standard input" : path);
    input->stream = standard ? stdin : fopen(path, "rbe");
    struct stat status;
    if (!input->stream || fstat(fileno(input->stream), &status) != 0) {
        fail_to_read(input, error);
        return NULL;
    }
    input->size = S_ISREG(status.st_mode) && ftello(input->stream) == 0 ? status.st_size : -1;
    size_t count;
    if (!input_read(input, input->head, sizeof input->head, &count, error))
        return NULL;
    if (count == 0)
        return fail_null(error, ERROR_INPUT, "%s is empty", input->name);
    input->head_size = count;
    return g_steal_pointer(&input);
}

void input_free(Input *input) {
    if (!input)
        return;
    if (input->stream && input->stream != stdin)
        fclose(input->stream);
    g_clear_pointer(&input->mapped, g_mapped_file_unref);
    g_free(input->decoded);
    g_free(input->name);
    g_free(input);
}

bool input_starts_with(const Input *input, const char *magic) {
    return input->head_size >= strlen(magic) && memcmp(input->head, magic, strlen(magic)) == 0;
}

bool input_read(Input *input, void *buffer, size_t size, size_t *count, GError **error) {
    const size_t held = MIN(size, input->head_size - input->head_used);
    memmove(buffer, input->head + input->head_used, held);
    input->head_used += held;
    *count = held + fread((char *)buffer + held, 1, size - held, input->stream);
    return !ferror(input->stream) || fail_to_read(input, error);
}

static bool fail_to_spool(GError **error) {
    return fail(error, ERROR_MACHINE,
                "cannot keep the rows in %s: %s; set TMPDIR to a folder with room", g_get_tmp_dir(),
                g_strerror(errno));
}

int spool_open(GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return -1;
    g_autofree char *path = scratch_file(scratch, "rows");
    const int spool = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (spool < 0)
        fail_to_spool(error);
    return spool;
}

static bool check_size(uint64_t size, GError **error) {
    return size <= SPOOL_LIMIT ||
           fail(error, ERROR_INPUT,
                "text and pipes have a limit of 2 GiB; give .npy or raw files, which have none");
}

bool spool_write(int spool, const void *data, size_t size, GError **error) {
    if (!check_size((uint64_t)lseek(spool, 0, SEEK_CUR) + size, error))
        return false;
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(write(spool, (const char *)data + done, size - done));
        if (count < 0)
            return fail_to_spool(error);
        done += (size_t)count;
    }
    return true;
}

int input_spool(Input *input, uint64_t most, uint64_t *size, GError **error) {
    const int spool = spool_open(error);
    char bytes[1 << 16];
    size_t count = sizeof bytes;
    for (*size = 0; spool >= 0 && count > 0 && *size <= most; *size += count)
        if (!input_read(input, bytes, sizeof bytes, &count, error) ||
            !spool_write(spool, bytes, count, error)) {
            close(spool);
            return -1;
        }
    return spool;
}

static bool is_utf16(const Input *input) {
    return input_starts_with(input, "\xff\xfe") || input_starts_with(input, "\xfe\xff");
}

bool input_is_text(const Input *input) {
    return is_utf16(input) || !memchr(input->head, '\0', input->head_size);
}

bool input_text(Input *input, const char **text, size_t *size, GError **error) {
    uint64_t length = (uint64_t)MAX(input->size, 0);
    if (!check_size(length, error))
        return false;
    const int file =
        length ? fileno(input->stream) : input_spool(input, SPOOL_LIMIT, &length, error);
    if (file < 0)
        return false;
    input->mapped = g_mapped_file_new_from_fd(file, FALSE, NULL);
    if (input->size <= 0)
        close(file);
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

void input_release(const Input *input, size_t size) {
    const size_t mapped = g_mapped_file_get_length(input->mapped);
    if (size % RELEASE_BYTES == 0)
        madvise(g_mapped_file_get_contents(input->mapped), MIN(size, mapped), MADV_DONTNEED);
}
