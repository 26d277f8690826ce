#include "harness/jobs/check/brackets.h"

#include "harness/jobs/check/layout.h"

/* With more arrays than this, or more lines before the first, the text is read as lines. */
enum { MOST_ARRAYS = 8, MOST_TITLES = 1000 };

typedef struct {
    GArray *values;                /* of Slice */
    Slice labels[MOST_ARRAYS + 1]; /* the words before each array */
    size_t ends[MOST_ARRAYS + 2];  /* of each array's values, after a 0 */
    size_t count, inner;           /* inner: the values in the first brackets to close on several */
    size_t depth, run, outside;    /* run: values since a bracket opened; outside: in no array */
    Slice bad;                     /* a word in an array that is no number */
    bool ragged, elided;
} Scan;

/* Whether any of the line is part of an array. [INFO] and x[0] are none. */
static bool scan_line(Scan *scan, Slice all) {
    const size_t earlier = scan->count;
    bool words = false;
    const size_t outside = scan->outside;
    for (Slice line = all, word, label = {0};
         scan->count <= MOST_ARRAYS && word_take(&line, false, &word);) {
        const size_t held = scan->values->len - scan->ends[scan->count];
        if (word_is_mark(word)) {
            scan->depth += *word.start == '[';
            scan->run = slice_has(word, "[(") ? 0 : scan->run;
            if (!scan->depth || !slice_has(word, "])"))
                continue;
            /* The brackets of np.float32(1), and the inner ones of N x 1, close on one value. */
            if (!scan->count && held > 1 &&
                !(scan->run == 1 && (*word.start == ')' || !scan->inner))) {
                scan->inner = scan->inner ? scan->inner : held;
                scan->ragged |= held % scan->inner;
            }
            scan->run++;
            if (*word.start == ')' || --scan->depth)
                continue;
            g_array_set_size(scan->values, scan->values->len - (held == 1));
            scan->count += held > 1;
            scan->ends[scan->count] = scan->values->len;
            label.size = 0;
        } else if (scan->depth && cell_is_number(word)) {
            g_array_append_val(scan->values, word);
            scan->run++;
        } else if (scan->depth && held) {
            scan->elided |= slice_among(word, " ... ");
            scan->bad = slice_among(word, " ... ") ? scan->bad : word;
        } else {
            scan->depth = 0;
            words = true;
            scan->outside += cell_is_number(word);
            label = label.size ? slice_through(label, word) : word;
            scan->labels[scan->count] = scan->outside == outside ? label : slice_of("");
        }
    }
    return scan->depth || scan->count > earlier || (!words && !slice_has(all, "["));
}

/* Arrays with different labels are columns. Otherwise the points lie along the longer side. Of two
 * pairs, either both are points or the second has the outputs, which are at most 1. */
static bool find_columns(const Scan *scan, size_t length, bool *columns, GError **error) {
    const size_t count = scan->values->len / length;
    *columns = scan->count > 1 && scan->labels[0].size && scan->labels[1].size &&
               !slice_equal(scan->labels[0], scan->labels[1]);
    const bool batches = scan->count > 1 && scan->inner == 2 && length > 2;
    if (*columns || (count != length && !batches)) {
        *columns |= count > 1 && count < length;
        return count > 1 || length == 2 ||
               fail(error, ERROR_INPUT, "it has one array: print both the inputs and the outputs");
    }
    Number second;
    Number third;
    cell_number(g_array_index(scan->values, Slice, 1), &second);
    cell_number(g_array_index(scan->values, Slice, length), &third);
    *columns = fabs(second.value) > 1;
    return (length == 2 && *columns != (fabs(third.value) > 1)) ||
           fail(error, ERROR_INPUT,
                "its values may be paired by rows or by columns: label two arrays, as in x = [...] "
                "and y = [...], or leave out the brackets");
}

bool brackets_to_table(Slice text, GString *table, Dump *dump, GError **error) {
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(Slice));
    /* Every line, but empty if it is part of an array. */
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(Slice));
    Scan scan = {.values = values};
    for (Slice line, comment; line_take(&text, &line, &comment);) {
        const size_t outside = scan.outside;
        const bool inside = scan_line(&scan, line);
        if (scan.count > MOST_ARRAYS || (inside && scan.outside > outside) ||
            (!inside && others->len > MOST_TITLES + 2 * values->len))
            return true;
        g_array_append_vals(others, &(Slice){line.start, inside ? 0 : line.size}, 1);
    }
    if (values->len <= scan.outside)
        return true;
    if (scan.bad.size)
        return fail(error, ERROR_INPUT, "'%s' in an array is not a number",
                    slice_excerpt(scan.bad).text);
    if (scan.depth)
        return fail(error, ERROR_INPUT, "an array is cut short: it has no closing bracket");
    const size_t length = MAX(scan.count > 1 ? scan.ends[1] : scan.inner, 2);
    for (size_t i = 1; i < scan.count; i++)
        scan.ragged |= scan.ends[i + 1] != (i + 1) * length;
    if (scan.ragged)
        return fail(error, ERROR_INPUT, "its arrays differ in length: the first has %zu values",
                    length);
    bool columns;
    if (!find_columns(&scan, length, &columns, error))
        return false;
    g_autofree Layout *any = g_new0(Layout, 1);
    for (guint i = 0; i < others->len; i++)
        if (!layout_skip(any, g_array_index(others, Slice, i), i + 1, false, dump, error))
            return false;
    dump->elided = scan.elided;

    const size_t width = columns ? values->len / length : length;
    const bool headed = columns && scan.count > 1;
    g_string_append(table, headed ? "\"" : "# ");
    for (size_t c = 0; c < (headed ? width : 1); c++)
        g_string_append_printf(table, "%s\"\t\"",
                               scan.labels[c].size ? slice_excerpt(scan.labels[c]).text : "array");
    g_string_append_c(table, '"');
    for (size_t i = 0; i < values->len; i++) {
        const size_t index = columns ? i % width * length + i / width : i;
        const Slice value = g_array_index(values, Slice, index);
        g_string_append_c(table, i % width ? '\t' : '\n');
        g_string_append_len(table, value.start, (gssize)value.size);
    }
    return true;
}
