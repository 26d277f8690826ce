#include "tests/common/fixtures.h"

#include <sys/stat.h>
#include <unistd.h>

Scratch *fixture_folder(void) {
    g_autoptr(GError) error = NULL;
    Scratch *folder = scratch_new(&error);
    g_assert_no_error(error);
    return folder;
}

char *fixture_file(const Scratch *folder, const char *name, const char *text) {
    g_autoptr(GError) error = NULL;
    scratch_write(folder, name, text, -1, &error);
    g_assert_no_error(error);
    return scratch_file(folder, name);
}

char *fixture_script(const Scratch *folder, const char *name, const char *text) {
    char *path = fixture_file(folder, name, text);
    g_assert_no_errno(chmod(path, 0755));
    return path;
}

char *fixture_link(const Scratch *folder, const char *name, const char *target) {
    char *path = scratch_file(folder, name);
    g_assert_no_errno(symlink(target, path));
    return path;
}

char *fixture_read(const char *path) {
    g_autoptr(GError) error = NULL;
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

static void skip_for_lack(const void *program) {
    g_test_skip_printf("needs %s", (const char *)program);
}

void fixture_add_needing(const char *program, const char *path, GTestFunc test) {
    g_autofree char *found = g_find_program_in_path(program);
    if (found)
        g_test_add_func(path, test);
    else
        g_test_add_data_func(path, program, skip_for_lack);
}
