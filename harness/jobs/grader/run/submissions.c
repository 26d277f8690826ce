/* Finds the files to grade. */
#include "harness/jobs/grader/gradebook.h"
#include "harness/support/claims.h"
#include "harness/support/order.h"

#include <errno.h>
#include <unistd.h>

enum { MOST_FILES = 100000 };

bool submission_is_archive(const char *name) {
    return text_matches(name, "(?i)\\.(zip|tar|tgz|gz|bz2|xz|zst|7z|rar)$");
}

/* Hidden files, a Mac's metadata and links to folders are passed over in silence. */
static bool add_folder(GPtrArray *files, const char *folder, GPtrArray *skipped, GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return fail(error, ERROR_INPUT, "%s", cause->message);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (!text_matches(name, "^\\.|^__MACOSX$|~$"))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, order_strings);
    FOR_EACH(const char, path, paths) {
        if (files->len + skipped->len >= MOST_FILES)
            return fail(error, ERROR_INPUT, "%s holds more than %d files", folder, MOST_FILES);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                !add_folder(files, path, skipped, error))
                return false;
        } else if (text_matches(path, "(?i)\\.cu$") || submission_is_archive(path)) {
            g_ptr_array_add(files, g_strdup(path));
        } else if (text_matches(path, "(?i)\\.(c|cc|cpp|cxx|txt|ipynb)$")) {
            g_ptr_array_add(skipped, g_strdup(path));
        }
    }
    return true;
}

GStrv submissions_list(const char *const *names, GPtrArray *skipped, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; *names; names++) {
        const guint before = files->len;
        if (submission_is_archive(*names) && g_file_test(*names, G_FILE_TEST_IS_REGULAR))
            return fail_null(error, ERROR_INPUT, "%s " UNPACK_IT, *names);
        if (!g_file_test(*names, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(*names));
        else if (!add_folder(files, *names, skipped, error))
            return NULL;
        if (files->len == before)
            return fail_null(error, ERROR_INPUT, "the folder %s holds no .cu file", *names);
    }
    FOR_EACH(const char, file, files) {
        if (access(file, R_OK) != 0)
            return fail_null(error, ERROR_INPUT, "cannot read %s: %s", file, g_strerror(errno));
        if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
            return fail_null(error, ERROR_INPUT, "%s is not a regular file", file);
        if (!claim_input(file, error))
            return NULL;
    }
    g_ptr_array_add(files, NULL);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&files), FALSE);
}
