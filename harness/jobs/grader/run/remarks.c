#include "harness/jobs/grader/run/remarks.h"

#include "harness/support/assets.h"

/* As nvcc, g++ and ptxas write one. The source that they quote is indented. */
#define DIAGNOSTIC                                                                                 \
    "(?m)^(?!\\s)(.*?)(?:[(:](\\d+)(?:\\)|:\\d+)?)?[:;]? (?:fatal |catastrophic )?"                \
    "(error|fatal|[Ww]arning)(?: #\\S+)? *: (.{0,400})"

/* The groups of that, as g_regex_split gives them. */
enum { PATH = 1, LINE, SEVERITY, MESSAGE, STRIDE };
enum { MOST_DIAGNOSTICS = 500 };

/* The line is taken from the submission, since after a #line g++ would quote any file. */
static char *with_line(const char *message, GHashTable *files, const char *path, unsigned line) {
    const char *own = strstr(path, OWN_FOLDER);
    const char *text = own ? g_hash_table_lookup(files, own + strlen(OWN_FOLDER)) : NULL;
    g_auto(GStrv) lines = g_strsplit(or_empty(text), "\n", -1);
    if (!line || line > g_strv_length(lines))
        return g_strdup(message);
    return g_strdup_printf("%s\n    %.200s", message, g_strstrip(lines[line - 1]));
}

/* Adds the table's advice to a message. True if the table says that the code is not at fault. */
static bool advise(GString *message, const char *separator) {
    g_autoptr(GKeyFile) table = g_key_file_new();
    g_key_file_load_from_data(table, asset_text("harness/jobs/grader/run/advice.ini"), -1, 0, NULL);
    g_auto(GStrv) rows = g_key_file_get_groups(table, NULL);
    for (char **row = rows; *row; row++) {
        g_autofree char *pattern = g_key_file_get_value(table, *row, "pattern", NULL);
        g_autofree char *advice = g_key_file_get_value(table, *row, "advice", NULL);
        if (text_matches(message->str, pattern)) {
            g_string_append_printf(message, "%s%s", separator, advice);
            return g_key_file_has_key(table, *row, "unsupported", NULL);
        }
    }
    return false;
}

/* The first failure stays, unless it is no fault of the code and this one is. */
static void fail_with(Build *build, const char *lead, const char *problem, SourceLine where,
                      bool unsupported) {
    g_autoptr(GString) text = g_string_new(problem);
    unsupported |= advise(text, "\n");
    if (build->failure.text && (unsupported || !build->unsupported))
        return;
    g_free(build->failure.text);
    g_string_prepend(text, unsupported ? "The code cannot be built here: " : lead);
    build->failure = (Remark){g_utf8_make_valid(text->str, -1), where};
    build->unsupported = unsupported;
}

void remarks_add(Build *build, GHashTable *files, const char *messages, const GError *cause) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) parts = g_regex_split_simple(DIAGNOSTIC, messages, 0, 0);
    for (char **part = parts; part[0] && part[PATH] && part < parts + MOST_DIAGNOSTICS * STRIDE;
         part += STRIDE) {
        g_autofree char *path = g_canonicalize_filename(part[PATH], "/");
        const SourceLine where = source_line(path, g_ascii_strtoull(part[LINE], NULL, 10));
        g_autoptr(GString) message = g_string_new(part[MESSAGE]);
        g_string_replace(message, "/" OWN_FOLDER, "", 0);
        const bool warns = g_ascii_tolower(*part[SEVERITY]) == 'w';
        if (!warns && cause && g_str_has_prefix(cause->message, "the code does not compile:")) {
            g_autofree char *problem = with_line(message->str, files, path, where.line);
            fail_with(build, "The code does not compile: ", problem, where, false);
        } else if (warns && where.line &&
                   g_hash_table_add(seen,
                                    g_strconcat(where.file.text, part[LINE], message->str, NULL))) {
            advise(message, ". ");
            const Remark warning = {g_strconcat("warning: ", message->str, NULL), where};
            g_array_append_val(build->warnings, warning);
        }
    }
    if (cause && !build->failure.text) {
        g_autofree char *valid = g_utf8_make_valid(cause->message, -1);
        g_autofree char *bare = text_substitute(
            valid,
            "(?<= MB):\\n(?s:.*)|^the code does not \\w+:\\s*|^\\S*/(?=nvcc )|/" OWN_FOLDER
            "|(?<=\\s)" OWN_FOLDER,
            "");
        g_autofree char *problem = g_strdup_printf("%.2000s.", bare);
        fail_with(build, "The code cannot be built: ", problem, (SourceLine){0},
                  cause->code != ERROR_INPUT);
    }
}
