#include "harness/cli/progress.h"

#include "harness/support/table.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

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
