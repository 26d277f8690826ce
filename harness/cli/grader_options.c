#include "harness/cli/grader_options.h"

#include "harness/cli/progress.h"
#include "harness/jobs/grader/source.h"

#include <stdio.h>

enum { WIDTH = 96 };

const Option OPTION_EXERCISE = {
    "exercise", 0, "DIR",
    "an exercise's folder, or a shipped one: degrees (the default) or radians"};

char *printable(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return text_substitute(valid, "\\p{Cc}", "?");
}

void print_wrapped(const char *indent, const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    progress_clear();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_autofree char *clean = printable(g_strdelimit(*line, "\t", ' '));
        const char *rest = clean;
        /* Later lines are a compiler's, whose carets must stay in place. */
        for (const char *cut;
             line == lines && strlen(rest) > WIDTH && (cut = g_strrstr_len(rest, WIDTH, " "));
             rest = cut + 1)
            printf("%s%.*s\n", indent, (int)(cut - rest), rest);
        printf("%s%s\n", indent, rest);
    }
}
