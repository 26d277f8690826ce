#include "harness/cli/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, TEXT_WIDTH = 96 };

static atomic_bool drawn;

void progress_show(const char *label, double fraction) {
    static gint64 due;
    const gint64 now = g_get_monotonic_time();
    if (due == 0)
        due = now + G_TIME_SPAN_SECOND;
    if (now < due || !isatty(STDERR_FILENO))
        return;
    due = now + G_TIME_SPAN_SECOND / 10;
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < fraction * BAR_WIDTH ? '#' : '.';
    fprintf(stderr, "\r[%s] %3.0f%% %.*s\033[K", bar, 100 * fraction,
            (int)MIN(strcspn(label, "\n"), 36), label);
    drawn = true;
}

void progress_clear(void) {
    if (atomic_exchange(&drawn, false))
        fputs("\r\033[K", stderr);
}

void note(const char *format, ...) {
    g_autofree char *line = FORMATTED(format);
    progress_clear();
    fprintf(stderr, "sinescope: %s\n", line);
}

void table_print(const Table *table, const char *indent) {
    g_autofree char *text = table_text(table, indent);
    progress_clear();
    fputs(text, stdout);
}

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
        for (const char *cut; line == lines && strlen(rest) > TEXT_WIDTH &&
                              (cut = g_strrstr_len(rest, TEXT_WIDTH, " "));
             rest = cut + 1)
            printf("%s%.*s\n", indent, (int)(cut - rest), rest);
        printf("%s%s\n", indent, rest);
    }
}
