#include "harness/support/files.h"

#include "harness/support/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_READ_BYTES = 1 << 30 }; /* so that a pipe cannot take all memory */

/* Guards the list of scratch folders. It is also held while a file is replaced, so that a run that
 * is being ended finishes that file and leaves no temporary one beside it. */
static GMutex lock;
static GSList *scratches;
static bool ending;

/* Whether an error is the machine's doing, and not that of the path that the user gave. */
static ErrorCode code_for(GFileError cause) {
    const bool machine = cause == G_FILE_ERROR_NOSPC || cause == G_FILE_ERROR_IO ||
                         cause == G_FILE_ERROR_NOMEM || cause == G_FILE_ERROR_MFILE ||
                         cause == G_FILE_ERROR_NFILE ||
                         cause == G_FILE_ERROR_FAILED; /* GLib's name for a quota or size limit */
    return machine ? ERROR_MACHINE : ERROR_INPUT;
}

static bool fail_to_write(const char *path, int number, GError **error) {
    return fail(error, code_for(g_file_error_from_errno(number)), "cannot write %s: %s", path,
                g_strerror(number));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    (void)remove(path);
    return 0;
}

/* FTW_PHYS removes links and not what they point to, which may be the user's own files. */
static void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

Scratch *scratch_new(GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (ending)
        return fail_null(error, ERROR_MACHINE, "interrupted");

    /* Absolute, since the programs that work in it may start in another folder; and plain, since
     * nvcc hands it to a shell. */
    g_autofree char *wanted = g_canonicalize_filename(g_get_tmp_dir(), NULL);
    const char *parent = strpbrk(wanted, " \t\n\"'`$\\,;&|<>()*?[#") ? "/tmp" : wanted;
    g_autofree char *path = g_build_filename(parent, "sinescope-XXXXXX", NULL);
    if (!g_mkdtemp(path))
        return fail_null(error, ERROR_MACHINE,
                         "cannot make a temporary folder in %s: %s; set TMPDIR to a folder that "
                         "can be written",
                         parent, g_strerror(errno));

    Scratch *scratch = g_new(Scratch, 1);
    scratch->path = g_steal_pointer(&path);
    scratches = g_slist_prepend(scratches, scratch);
    return scratch;
}

void scratch_free(Scratch *scratch) {
    if (!scratch)
        return;
    remove_tree(scratch->path);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    scratches = g_slist_remove(scratches, scratch);
    g_free(scratch->path);
    g_free(scratch);
}

void scratch_remove_all(void) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    ending = true;
    for (const GSList *item = scratches; item; item = item->next)
        remove_tree(((const Scratch *)item->data)->path);
}

char *scratch_file(const Scratch *scratch, const char *name) {
    return g_build_filename(scratch->path, name, NULL);
}

bool scratch_write(const Scratch *scratch, const char *name, const void *data, gssize size,
                   GError **error) {
    g_autofree char *path = scratch_file(scratch, name);
    return file_write(path, data, size, error);
}

bool path_is_within(const char *real, const char *folder) {
    g_autofree char *top = realpath(folder, NULL);
    return top && g_str_has_prefix(real, top) && (!top[1] || strchr("/", real[strlen(top)]));
}

/* Appends all that `file` gives. Returns 0 or an errno. */
static int read_all(int file, GString *text) {
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > MAX_READ_BYTES)
        return EFBIG;
    char block[1 << 16];
    while (text->len <= MAX_READ_BYTES) {
        const ssize_t count = TEMP_FAILURE_RETRY(read(file, block, sizeof block));
        if (count <= 0)
            return count == 0 ? 0 : errno;
        g_string_append_len(text, block, count);
    }
    return EFBIG;
}

static void *fail_to_read(const char *path, int number, GError **error) {
    if (number == EFBIG)
        return fail_null(error, ERROR_INPUT, "cannot read %s: it is over the limit of 1 GiB", path);
    return fail_null(error, code_for(g_file_error_from_errno(number)), "cannot read %s: %s", path,
                     g_strerror(number));
}

GBytes *file_read(const char *path, GError **error) {
    if (!claim_input(path, error))
        return NULL;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_to_read(path, errno, error);
    g_autoptr(GString) text = g_string_new(NULL);
    const int number = read_all(file, text);
    close(file);
    if (number)
        return fail_to_read(path, number, error);
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

/* stdout or stderr, if it is this file. Replacing the file would cut the stream off from it. */
static FILE *standard_stream(const struct stat *file) {
    FILE *const streams[] = {stdout, stderr};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        struct stat status;
        if (fstat(fileno(streams[i]), &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            return streams[i];
    }
    return NULL;
}

/* 0 if a file could be made at `path`, with its missing folders; otherwise an errno. */
static int creation_obstacle(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK | X_OK) == 0)
        return 0;
    const int number = errno;
    return number == ENOENT && strcmp(folder, path) != 0 ? creation_obstacle(folder) : number;
}

/* 0 if `path` can be written; otherwise an errno. */
static int write_obstacle(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        if (standard_stream(&status))
            return 0;
        if (S_ISDIR(status.st_mode))
            return EISDIR;
        if (access(path, W_OK) != 0)
            return errno;
        if (!S_ISREG(status.st_mode))
            return 0;
    } else if (errno != ENOENT) {
        return errno;
    }
    g_autofree char *target = link_target(path);
    return g_str_has_suffix(target, "/") ? EISDIR : creation_obstacle(target);
}

bool file_check_writable(const char *path, GError **error) {
    if (!*path)
        return fail(error, ERROR_INPUT, "the name of the output file is empty");
    const int number = write_obstacle(path);
    return number == 0 || fail_to_write(path, number, error);
}

bool file_claim_output(const char *path, GError **error) {
    struct stat status;
    const bool appends = stat(path, &status) == 0 && standard_stream(&status);
    return file_check_writable(path, error) && claim_output(path, appends, error);
}

static bool write_stream(FILE *stream, const char *path, const void *data, size_t size,
                         GError **error) {
    return (fwrite(data, 1, size, stream) == size && fflush(stream) == 0) ||
           fail_to_write(path, errno, error);
}

static bool write_in_place(const char *path, const void *data, size_t size, GError **error) {
    FILE *stream = fopen(path, "we");
    if (!stream)
        return fail_to_write(path, errno, error);
    const bool written = write_stream(stream, path, data, size, error);
    (void)fclose(stream);
    return written;
}

static bool replace(const char *path, const void *data, size_t size, int mode, GError **error) {
    g_autofree char *target = link_target(path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (ending)
        return fail(error, ERROR_MACHINE, "interrupted");
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail_to_write(path, errno, error);

    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(
               target, data, (gssize)size,
               G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &cause) ||
           fail(error, code_for(cause->code), "cannot write %s: %s", path, cause->message);
}

bool file_write(const char *path, const void *data, gssize size, GError **error) {
    if (!file_check_writable(path, error) || !claims_allow_writing(path, error))
        return false;
    const size_t length = size < 0 ? strlen(data) : (size_t)size;
    struct stat status;
    if (stat(path, &status) != 0)
        return replace(path, data, length, 0666, error);
    FILE *stream = standard_stream(&status);
    if (stream)
        return write_stream(stream, path, data, length, error);
    if (!S_ISREG(status.st_mode))
        return write_in_place(path, data, length, error);
    return replace(path, data, length, (int)(status.st_mode & 0777), error);
}
