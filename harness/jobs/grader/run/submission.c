#include "harness/jobs/grader/run/submission.h"

#include "harness/support/claims.h"
#include "harness/support/order.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_FILES = 100000 };

/* Hidden files, a Mac's metadata and links to folders below are passed over in silence. */
bool folder_list(const char *folder, bool deep, GPtrArray *paths, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return fail(error, ERROR_INPUT, "%s", cause->message);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (!text_matches(name, "^\\.|^__MACOSX$") && !(deep && g_str_has_suffix(name, "~")))
            g_ptr_array_add(entries, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(entries, order_strings);
    FOR_EACH(const char, path, entries) {
        if (paths->len >= MOST_FILES)
            return fail(error, ERROR_INPUT, "%s holds more than %d files", folder, MOST_FILES);
        if (!deep || !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_strdup(path));
        else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                 !folder_list(path, true, paths, error))
            return false;
    }
    return true;
}

/* A submission and its path are one block. */
static void add(GPtrArray *list, const char *path, bool student, bool named) {
    Submission *one = g_malloc(sizeof *one + strlen(path) + 1);
    *one = (Submission){memcpy(one + 1, path, strlen(path) + 1), student, named};
    g_ptr_array_add(list, one);
}

static bool add_folder(GPtrArray *list, const char *folder, bool students, GPtrArray *skipped,
                       GError **error) {
    const guint before = list->len;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!folder_list(folder, !students, paths, error))
        return false;
    FOR_EACH(const char, path, paths) {
        if (students || text_matches(path, "(?i)\\.cu$") || text_matches(path, ARCHIVE_NAME))
            add(list, path, students, false);
        else if (text_matches(path, "(?i)\\.(c|cc|cpp|cxx|txt|ipynb)$"))
            g_ptr_array_add(skipped, g_strdup(path));
    }
    return list->len > before || fail(error, ERROR_INPUT, "the folder %s holds no %s", folder,
                                      students ? "student's work" : ".cu file");
}

GPtrArray *submissions_list(const char *const *names, bool students, GPtrArray *skipped,
                            GError **error) {
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    for (; *names; names++) {
        if (text_matches(*names, ARCHIVE_NAME) && g_file_test(*names, G_FILE_TEST_IS_REGULAR))
            return fail_null(error, ERROR_INPUT, "%s " UNPACK_IT, *names);
        if (!students && !g_file_test(*names, G_FILE_TEST_IS_DIR))
            add(list, *names, false, true);
        else if (!add_folder(list, *names, students, skipped, error))
            return NULL;
    }
    FOR_EACH(const Submission, one, list) {
        if (!students && access(one->path, R_OK) != 0)
            return fail_null(error, ERROR_INPUT, "cannot read %s: %s", one->path,
                             g_strerror(errno));
        if (!students && !g_file_test(one->path, G_FILE_TEST_IS_REGULAR))
            return fail_null(error, ERROR_INPUT, "%s is not a regular file", one->path);
        /* A student's link to the grade book must not stop the run. */
        if (!(students && g_file_test(one->path, G_FILE_TEST_IS_SYMLINK)) &&
            !claim_input(one->path, error))
            return NULL;
    }
    return g_steal_pointer(&list);
}

GPtrArray *submissions_one(const char *path) {
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    add(list, path, true, true);
    return list;
}
