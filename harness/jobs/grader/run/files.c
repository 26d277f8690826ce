#include "harness/jobs/grader/run/files.h"

#include "harness/support/files.h"

enum { MOST_OWN_FILES = 64 };

#define HEADER_NAME "(?i)\\.(h|hh|hpp|hxx|cuh|inc|inl|tpp)$"
#define HAND_IN_ITSELF "is a link to somewhere else: hand in the file itself"
#define INCLUDE_LINE                                                                               \
    "(?m)/\\*(?s:.*?)(?:\\*/|\\z)(*SKIP)(*F)|^[ \\t]*#\\s*include\\s*\"([^\"\\n]+)\""

typedef struct {
    const Exercise *exercise;
    const Submission *submission;
    const char *folder; /* where the names start; NULL if no other file is the submission's */
    GHashTable *files, *included;
    const GPtrArray *paths; /* all that a student's folder holds */
} Reader;

static bool any_matches(const GPtrArray *paths, const char *pattern) {
    FOR_EACH(const char, path, paths)
        if (text_matches(path, pattern))
            return true;
    return false;
}

/* Where one source lies among others' work, a subfolder that holds a .cu file is somebody else's.
 */
static bool is_own(const Reader *reader, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *exercise = realpath(reader->exercise->name, NULL);
    g_autofree char *answers = g_strconcat("^\\Q", exercise, "\\E/(accept|reject)$", NULL);
    g_autofree char *top = realpath(reader->folder, NULL);
    bool own = real && path_is_within(real, reader->folder);
    if (!own || reader->submission->student)
        return own;
    own = text_matches(real, HEADER_NAME);
    while (own && strrchr(real, '/') > real + strlen(top)) {
        *strrchr(real, '/') = '\0';
        g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
        own = !(exercise && text_matches(real, answers)) && folder_list(real, false, paths, NULL) &&
              !any_matches(paths, "(?i)\\.cu$");
    }
    return own;
}

/* One that #include can spell. */
static char *plain_name(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return text_substitute(valid, "[\"\\\\[:cntrl:]]|\\?(?=\\?)", "_");
}

/* A student's own build may have named another of their folders with -I. */
static char *find_header(const Reader *reader, const char *beside, const char *written) {
    g_autofree char *found = g_build_filename(reader->folder, beside, NULL);
    g_autofree char *ending = g_strconcat("/", written, NULL);
    FOR_EACH(const char, path, reader->paths)
        if (g_str_has_suffix(path, ending) && !g_file_test(found, G_FILE_TEST_EXISTS))
            return g_strdup(path);
    return g_steal_pointer(&found);
}

/* A file that is not the submission's own is left out, and so the compiler does not find it. */
static bool add(Reader *reader, const char *name, const char *path, const Source *given,
                GError **error) {
    if (g_hash_table_size(reader->files) >= MOST_OWN_FILES)
        return fail(error, ERROR_UNSUPPORTED, "it has over %d source files", MOST_OWN_FILES);
    g_autoptr(Source) read = given ? NULL : source_read(path, SOURCE_LIMIT, error);
    if (!given && !(given = read))
        return false;
    g_hash_table_insert(reader->files, plain_name(name), g_strdup(given->text));
    g_autofree char *from = g_strconcat("/", name, "/..", NULL);
    g_auto(GStrv) parts = g_regex_split_simple(INCLUDE_LINE, given->text, 0, 0);
    for (guint i = 1, count = g_strv_length(parts); reader->folder && i < count; i += 2) {
        g_autofree char *header = g_canonicalize_filename(parts[i], from);
        g_autofree char *found = find_header(reader, header, parts[i]);
        if (is_own(reader, found) && g_hash_table_add(reader->included, g_strdup(header + 1)) &&
            !add(reader, header + 1, found, NULL, error))
            return false;
    }
    return true;
}

/* Of a student's files, those to compile. Failing all others, they are texts that hold a kernel. */
static GPtrArray *choose_sources(const Reader *reader, const GPtrArray *paths) {
    const char *usual = any_matches(paths, "(?i)\\.cu$") ? "(?i)\\.(cu|c|cc|cpp|cxx)$"
                                                         : "(?i)\\.(cu\\.txt|c|cc|cpp|cxx)$";
    const bool unusual = !any_matches(paths, usual);
    GPtrArray *chosen = g_ptr_array_new();
    FOR_EACH(char, path, paths) {
        const bool is_text = unusual && text_matches(path, "(?i)\\.(txt|cuh)$") &&
                             (!reader->folder || is_own(reader, path));
        g_autoptr(Source) text = is_text ? source_read(path, SOURCE_LIMIT, NULL) : NULL;
        if (text
                ? strstr(text->text, "__global__") != NULL
                : text_matches(path, usual) && !text_matches(path, "/CMakeFiles/|/selfcheck\\.cu$"))
            g_ptr_array_add(chosen, path);
    }
    return chosen;
}

static bool fail_without_source(const GPtrArray *paths, GError **error) {
    g_autoptr(GString) found = g_string_new(NULL);
    FOR_EACH(const char, path, paths) {
        g_autofree char *name = g_filename_display_basename(path);
        if (text_matches(name, ARCHIVE_NAME))
            return fail(error, ERROR_UNSUPPORTED, "%s " UNPACK_IT, name);
        if (text_matches(name, "(?i)\\.ipynb$"))
            return fail(error, ERROR_UNSUPPORTED,
                        "%s is a notebook: save its CUDA code as a .cu file, and grade that", name);
        if (found->len < 200)
            list_printf(found, "%s", name);
    }
    return fail(error, ERROR_INPUT, "no CUDA source was found%s%s. Hand in your code as a .cu file",
                found->len ? ", only " : "", found->str);
}

bool files_read(const Exercise *exercise, const Submission *submission, const Source *given,
                GHashTable *files, GPtrArray *sources, GError **error) {
    const char *entry = submission->path;
    const bool is_folder = submission->student && g_file_test(entry, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(entry) : g_path_get_dirname(entry);
    g_autofree char *real = realpath(entry, NULL);
    if (!submission->named && g_file_test(entry, G_FILE_TEST_IS_SYMLINK) &&
        (submission->student || !real || !path_is_within(real, folder)))
        return fail(error, ERROR_INPUT, "the submission " HAND_IN_ITSELF);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (is_folder && !folder_list(folder, true, paths, error))
        return false;
    if (!is_folder && (real || given))
        g_ptr_array_add(paths, g_strdup(entry));

    g_autoptr(GHashTable) included = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const bool alone = given ? !given->path : submission->student && !is_folder;
    Reader reader = {exercise, submission, alone ? NULL : folder, files, included, paths};
    g_autoptr(GPtrArray) chosen = submission->student || text_matches(entry, ARCHIVE_NAME)
                                      ? choose_sources(&reader, paths)
                                      : g_ptr_array_ref(paths);
    FOR_EACH(const char, path, chosen) {
        const char *name = is_folder ? path + strlen(folder) : strrchr(path, '/');
        name = name ? name + strspn(name, "/") : path;
        if (is_folder && !is_own(&reader, path))
            return fail(error, ERROR_INPUT, "%s " HAND_IN_ITSELF, name);
        if (!add(&reader, name, path, given, error))
            return false;
        g_ptr_array_add(sources, plain_name(name));
    }
    for (guint i = sources->len; i-- > 0 && sources->len > 1;)
        if (g_hash_table_contains(included, sources->pdata[i]))
            g_ptr_array_remove_index(sources, i);
    return sources->len || fail_without_source(paths, error);
}
