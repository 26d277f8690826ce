#include "harness/jobs/grader/exercise/source.h"

#include "harness/support/assets.h"
#include "harness/support/files.h"

#include <sys/stat.h>

static Source *source_new(const char *name, const char *path, const char *bytes) {
    static const char MARK[] = "\xEF\xBB\xBF";
    g_autofree char *valid =
        g_utf8_make_valid(bytes + (g_str_has_prefix(bytes, MARK) ? strlen(MARK) : 0), -1);
    GString *text = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            g_string_append_c(text, *at == '\r' ? '\n' : *at);
    g_string_replace(text, "\xC2\xA0", " ", 0); /* no-break spaces come with code from a web page */
    const Source source = {g_utf8_make_valid(name, -1), g_strdup(path), g_string_free(text, FALSE)};
    return g_memdup2(&source, sizeof source);
}

Source *source_read(const char *path, size_t limit, GError **error) {
    struct stat status;
    const bool found = stat(path, &status) == 0;
    if (found && !S_ISREG(status.st_mode))
        return fail_null(error, ERROR_INPUT, "%s is not a regular file", path);
    if (found && (size_t)status.st_size > limit)
        return fail_null(error, ERROR_INPUT, "%s is over the limit of %zu MiB", path, limit >> 20);
    g_autoptr(GBytes) bytes = file_read(path, error);
    if (!bytes)
        return NULL;
    const char *data = g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, NULL) : "";
    if (strlen(data) != g_bytes_get_size(bytes))
        return fail_null(error, ERROR_INPUT, "%s is UTF-16 or is not text: save it as UTF-8", path);
    return source_new(path, path, data);
}

Source *source_from_asset(const char *asset) {
    return source_new(asset, NULL, asset_text(asset));
}

void source_free(Source *source) {
    if (!source)
        return;
    g_free(source->name);
    g_free(source->path);
    g_free(source->text);
    g_free(source);
}

char *source_checksum(const Source *source) {
    g_auto(GStrv) lines = g_strsplit(source->text, "\n", -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            g_string_append_printf(kept, "%s\n", *line);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, kept->str, -1);
}

char *source_summary(const Source *source) {
    if (!g_str_has_prefix(source->text, "//"))
        return NULL;
    return g_strstrip(g_strndup(source->text + 2, strcspn(source->text + 2, "\n")));
}
