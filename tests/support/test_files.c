#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *text) {
    g_autofree char *found = fixture_read(path);
    g_assert_cmpstr(found, ==, text);
}

/* Runs the current case again in a process of its own. True in that process. */
static bool in_own_process(void) {
    if (g_test_subprocess())
        return true;
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    return false;
}

static void test_scratch_spares_what_it_links_to(void) {
    g_autoptr(Scratch) users = fixture_folder();
    g_autofree char *header = fixture_file(users, "mine.cuh", "kept");
    Scratch *scratch = fixture_folder();
    g_autofree char *path = g_strdup(scratch->path);
    g_free(fixture_file(scratch, "a/b/c", ""));
    g_free(fixture_link(scratch, "a/folder", users->path));
    g_free(fixture_link(scratch, "file", header));
    scratch_free(scratch);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
    assert_holds(header, "kept");
}

static void test_scratch_remove_all(void) {
    if (!in_own_process())
        return;
    g_autoptr(Scratch) first = fixture_folder();
    g_autoptr(Scratch) second = fixture_folder();
    g_free(fixture_file(second, "file", ""));
    scratch_remove_all();
    /* Threads that are still at work must not bring anything back. */
    g_assert_false(scratch_write(first, "late", "", -1, NULL));
    g_assert_null(scratch_new(NULL));
    g_assert_false(g_file_test(first->path, G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test(second->path, G_FILE_TEST_EXISTS));
}

static void test_round_trip(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "new/deeper/file");
    g_assert_true(file_check_writable(path, NULL));
    g_autofree char *parent = scratch_file(folder, "new");
    g_assert_false(g_file_test(parent, G_FILE_TEST_EXISTS));
    for (size_t size = 0; size <= 3; size++) {
        g_assert_true(file_write(path, "a\0b", (gssize)size, NULL));
        g_autoptr(GBytes) bytes = file_read(path, NULL);
        const char *data = g_bytes_get_data(bytes, NULL);
        g_assert_cmpmem(data, g_bytes_get_size(bytes), "a\0b", size);
        g_assert_cmpint(data[size], ==, 0);
    }
}

static void test_write_keeps_a_file_private(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "file", "old");
    g_assert_no_errno(chmod(path, 0600));
    g_assert_true(file_write(path, "new", -1, NULL));
    struct stat status;
    g_assert_no_errno(stat(path, &status));
    g_assert_cmpuint(status.st_mode & 0777, ==, 0600);
}

static void test_write_follows_links(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *target = scratch_file(folder, "target");
    g_autofree char *inner = fixture_link(folder, "inner", "target");
    g_autofree char *outer = fixture_link(folder, "outer", inner);
    g_assert_true(file_write(outer, "made", -1, NULL));
    assert_holds(target, "made");
    g_assert_true(file_write(outer, "replaced", -1, NULL));
    assert_holds(target, "replaced");
    g_assert_true(g_file_test(outer, G_FILE_TEST_IS_SYMLINK));
}

static void *write_greeting(void *path) {
    g_assert_true(file_write(path, "hello", -1, NULL));
    return NULL;
}

static void test_pipe(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "pipe");
    g_assert_no_errno(mkfifo(path, 0600));
    GThread *writer = g_thread_new("writer", write_greeting, path);
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    g_thread_join(writer);
    g_assert_cmpstr(g_bytes_get_data(bytes, NULL), ==, "hello");
    g_assert_false(g_file_test(path, G_FILE_TEST_IS_REGULAR));
}

static void test_stdout_sent_to_a_file(void) {
    if (!in_own_process())
        return;
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "log", "earlier ");
    g_assert_nonnull(freopen(path, "a", stdout));
    printf("before ");
    g_assert_true(file_write("/dev/stdout", "results", -1, NULL));
    assert_holds(path, "earlier before results");
}

static void test_failed_write_keeps_the_earlier_file(void) {
    if (!in_own_process())
        return;
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = fixture_file(folder, "results", "old");
    signal(SIGXFSZ, SIG_IGN);
    g_assert_no_errno(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4}));
    g_autoptr(GError) error = NULL;
    g_assert_false(file_write(path, "more than fits", -1, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_MACHINE);
    assert_holds(path, "old");

    g_autoptr(GDir) listing = g_dir_open(folder->path, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(listing), ==, "results");
    g_assert_null(g_dir_read_name(listing));
}

static void test_full_disk(void) {
    g_autoptr(GError) error = NULL;
    g_assert_false(file_write("/dev/full", "results", -1, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_MACHINE);
    assert_contains(error->message, "No space left");
}

static void assert_unwritable(const char *path, const char *cause) {
    g_autoptr(GError) early = NULL;
    g_assert_false(file_check_writable(path, &early));
    g_assert_error(early, SINESCOPE_ERROR, ERROR_INPUT);
    assert_contains(early->message, cause);
    g_autoptr(GError) late = NULL;
    g_assert_false(file_write(path, "", -1, &late));
    g_assert_cmpstr(late->message, ==, early->message);
}

static void test_bad_output_paths(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *file = fixture_file(folder, "file", "");
    g_autofree char *under_file = g_build_filename(file, "a", "b", NULL);
    g_autofree char *new_folder = scratch_file(folder, "new/");
    g_autofree char *loop = fixture_link(folder, "loop", "loop");
    assert_unwritable("", "empty");
    assert_unwritable(folder->path, "Is a directory");
    assert_unwritable(new_folder, "Is a directory");
    assert_unwritable(under_file, "Not a directory");
    assert_unwritable(loop, "symbolic links");
}

static void test_read_only(void) {
    if (!in_own_process())
        return;
    if (getuid() == 0) { /* root may write anything */
        g_setenv("TMPDIR", "/tmp", TRUE);
        g_assert_no_errno(setuid(65534));
    }
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *file = fixture_file(folder, "file", "old");
    g_assert_no_errno(chmod(file, 0400));
    assert_unwritable(file, "Permission denied");

    g_autofree char *deeper = scratch_file(folder, "a/b");
    g_assert_no_errno(chmod(folder->path, 0500));
    assert_unwritable(deeper, "Permission denied");
    g_assert_no_errno(chmod(folder->path, 0700));
}

static void assert_unreadable(const char *path, const char *cause) {
    g_autoptr(GError) error = NULL;
    g_assert_null(file_read(path, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
    assert_contains(error->message, path);
    assert_contains(error->message, cause);
}

static void test_bad_input_paths(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *absent = scratch_file(folder, "absent");
    g_autofree char *huge = fixture_file(folder, "huge", "");
    g_assert_no_errno(truncate(huge, (1 << 30) + 1));
    assert_unreadable(absent, "No such file");
    assert_unreadable(folder->path, "Is a directory");
    assert_unreadable(huge, "1 GiB");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/files/scratch-spares-what-it-links-to", test_scratch_spares_what_it_links_to);
    g_test_add_func("/files/scratch-remove-all", test_scratch_remove_all);
    g_test_add_func("/files/round-trip", test_round_trip);
    g_test_add_func("/files/write-keeps-a-file-private", test_write_keeps_a_file_private);
    g_test_add_func("/files/write-follows-links", test_write_follows_links);
    g_test_add_func("/files/pipe", test_pipe);
    g_test_add_func("/files/stdout-sent-to-a-file", test_stdout_sent_to_a_file);
    g_test_add_func("/files/failed-write-keeps-the-earlier-file",
                    test_failed_write_keeps_the_earlier_file);
    g_test_add_func("/files/full-disk", test_full_disk);
    g_test_add_func("/files/bad-output-paths", test_bad_output_paths);
    g_test_add_func("/files/read-only", test_read_only);
    g_test_add_func("/files/bad-input-paths", test_bad_input_paths);
    return g_test_run();
}
