#include "harness/jobs/check/read/brackets.h"

#include "harness/jobs/check/read/names.h"

/* With more arrays than this, or more text around them, the text is read as lines. */
enum { MOST_ARRAYS = 8, TITLE_BYTES = 1 << 16 };

typedef struct {
    GArray *values;                /* of Slice */
    Slice labels[MOST_ARRAYS + 1]; /* the words before each array */
    size_t count, length, held;    /* arrays; the values in the first, and in the open one */
    size_t inner;                  /* the values in the first brackets to close on several */
    size_t depth, run, outside;    /* run: values since a bracket opened; outside: in no array */
    Slice bad;                     /* a word in an array that is no number */
    bool ragged, elided, tuples;
} Scan;

/* The brackets of np.float32(1), the inner ones of N x 1, and those of x[0] close on one value. */
static void close_bracket(Scan *scan, bool round) {
    const size_t held = scan->held;
    const bool single = scan->run == 1 && (round || !scan->inner);
    scan->run++;
    if (!scan->count && held > 1 && !single) {
        scan->tuples |= round && !scan->inner;
        scan->inner = scan->inner ? scan->inner : held;
        scan->ragged |= held % scan->inner;
    }
    if (round || --scan->depth)
        return;
    scan->length = scan->count ? scan->length : held;
    scan->ragged |= held > 1 && held != scan->length;
    scan->count += held > 1;
    scan->held = 0;
    g_array_set_size(scan->values, scan->values->len - (held == 1));
}

/* Whether any of the line is part of an array. [INFO] and x[0] are none. */
static bool scan_line(Scan *scan, Slice line) {
    const Scan before = *scan;
    Slice label = {0};
    for (Slice rest = line, word; scan->count <= MOST_ARRAYS && word_take(&rest, false, &word);) {
        if (word_is_mark(word)) {
            scan->depth += *word.start == '[';
            scan->run = slice_has(word, "[(") ? 0 : scan->run;
            if (scan->depth && slice_has(word, "])"))
                close_bracket(scan, *word.start == ')');
            label.size = *word.start == ']' && !scan->depth ? 0 : label.size;
        } else if (scan->depth && cell_is_number(word)) {
            g_array_append_val(scan->values, word);
            scan->run++;
            scan->held++;
        } else if (scan->held) {
            scan->elided |= slice_among(word, " ... ");
            scan->bad = slice_among(word, " ... ") ? scan->bad : word;
        } else {
            scan->depth = 0;
            scan->outside += cell_is_number(word);
            label = label.size ? slice_through(label, word) : word;
            scan->labels[scan->count] = scan->outside == before.outside ? label : slice_of("");
        }
    }
    return scan->depth || scan->count > before.count || (!label.start && !slice_has(line, "["));
}

/* How far the picked values of some points are from the nearest of the functions, in any unit. */
static double misfit(const Slice *values, size_t points, size_t width, bool columns,
                     const size_t picked[2]) {
    double least = INFINITY;
    for (int i = 0; i < FN_COUNT * UNIT_COUNT && MAX(picked[0], picked[1]) < width; i++) {
        double sum = 0;
        for (size_t p = 0; p < points; p++) {
            const Slice *point = values + p * (columns ? 1 : width);
            const size_t step = columns ? points : 1;
            const double x =
                cell_value(point[picked[0] * step]) * 2 * G_PI / unit_turn(&UNITS[i / FN_COUNT]);
            sum += fabs((i % FN_COUNT == FN_SIN ? sin(x) : cos(x)) -
                        cell_value(point[picked[1] * step]));
        }
        least = fmin(least, sum / (double)points);
    }
    return least;
}

/* Arrays with different labels are columns, and tuples are points. Otherwise the points lie along
 * the longer side; or where that may be chance, along the side that fits far better. */
static bool find_columns(const Scan *scan, size_t length, const char *pick, bool *columns,
                         GError **error) {
    const size_t count = scan->values->len / length;
    const bool named = scan->count > 1 && scan->labels[0].size && scan->labels[1].size &&
                       !slice_equal(scan->labels[0], scan->labels[1]);
    const bool batches = scan->count > 1 && scan->inner == 2 && length > 2;
    const bool tuples = scan->tuples && scan->count == 1;
    *columns = named || (!tuples && count > 1 && count < length);
    if (named || tuples ||
        (!batches && count != length && (!pick || MAX(count, length) > MOST_ARRAYS)))
        return count > 1 || length == 2 ||
               fail(error, ERROR_INPUT, "it has one array: print both the inputs and the outputs");
    Picks picks = {2, {0, 1}};
    if (pick && !names_pick(NULL, MAX(count, length), pick, &picks, error))
        return false;
    const double by_rows = misfit((Slice *)scan->values->data, count, length, false, picks.at);
    const double by_columns = misfit((Slice *)scan->values->data, length, count, true, picks.at);
    *columns = 10 * by_columns < by_rows;
    return (!batches && (*columns || 10 * by_rows < by_columns)) ||
           fail(error, ERROR_INPUT,
                "its values may be paired by rows or by columns: label two arrays, as in x = [...] "
                "and y = [...], or leave out the brackets");
}

bool brackets_to_table(Slice text, const char *pick, GString *table, GError **error) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Slice));
    Scan scan = {.values = values};
    bool as_lines = false;
    for (Slice line, comment; !as_lines && line_take(&text, &line, &comment);) {
        const size_t outside = scan.outside;
        const bool inside = scan_line(&scan, line);
        g_string_append_len(table, line.start, inside ? 0 : (gssize)line.size);
        g_string_append_c(table, '\n');
        as_lines = scan.count > MOST_ARRAYS || (inside && scan.outside > outside) ||
                   table->len > TITLE_BYTES + 2 * values->len;
    }
    if (as_lines || values->len <= scan.outside)
        return g_string_truncate(table, 0);
    const size_t length = MAX(scan.count > 1 ? scan.length : scan.inner, 2);
    if (scan.bad.size)
        return fail(error, ERROR_INPUT, "'%s' in an array is not a number",
                    slice_excerpt(scan.bad).text);
    if (scan.depth)
        return fail(error, ERROR_INPUT, "an array is cut short: it has no closing bracket");
    if (scan.ragged)
        return fail(error, ERROR_INPUT, "its arrays differ in length: the first has %zu values",
                    length);
    bool columns;
    if (!find_columns(&scan, length, pick, &columns, error))
        return false;

    const size_t width = columns ? values->len / length : length;
    const bool headed = columns && scan.count > 1 && !slice_equal(scan.labels[0], scan.labels[1]);
    g_string_append(table, scan.elided ? "...\n" : "");
    for (size_t c = 0; c < (headed ? width : 1); c++)
        g_string_append_printf(table, headed ? "\"%s\" " : "# %s",
                               scan.labels[c].size ? slice_excerpt(scan.labels[c]).text : "array");
    for (size_t i = 0; i < values->len; i++) {
        const Slice value =
            g_array_index(values, Slice, columns ? i % width * length + i / width : i);
        g_string_append_c(table, i % width ? ' ' : '\n');
        g_string_append_len(table, value.start, (gssize)value.size);
    }
    return true;
}
