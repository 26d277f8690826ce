#include "harness/data/frequencies.h"

#include "harness/data/foreign.h"
#include "harness/data/npy.h"
#include "harness/data/words.h"
#include "harness/support/numbers.h"

/* Each reader stops at one more than `most`. */
static bool read_array(const Input *input, size_t most, GPtrArray *list, GError **error) {
    Array array;
    if (!npy_read_header(input, NULL, &array, error))
        return false;
    if (array.axes > 1)
        return fail(error, ERROR_INPUT, "it has the shape %s, and must have one axis", array.shape);
    array.column.type = &TYPES[TYPE_F64];
    for (uint64_t i = 0, bits; i < array.count && i <= most; i++) {
        if (!column_read(&array.column, i, 1, &bits, &(uint64_t){0}, error))
            return false;
        g_ptr_array_add(list, g_strdup(number_hex(array.column.type->format, bits).text));
    }
    return true;
}

/* Words may stand before the first number, as a heading or "inv_freq = [" does. A comma is a
 * decimal one only in a column that has no point and no bracket. */
static bool read_text(Input *input, size_t most, GPtrArray *list, GError **error) {
    Slice text;
    if (!input_is_text(input))
        return fail(error, ERROR_INPUT, "it is neither text nor .npy");
    if (!input_text(input, &text.start, &text.size, error))
        return false;
    if (memmem(text.start, text.size, "tensor(", strlen("tensor(")))
        return fail(error, ERROR_INPUT,
                    "PyTorch prints too few digits; print .tolist(), or use numpy.save");
    const bool decimal_commas = !slice_has(text, ".[") && slice_has(slice_trimmed(text), "\r\n;");
    for (Slice line; list->len <= most && line_take(&text, &line, &(Slice){0});)
        for (Slice word; list->len <= most && word_take(&line, decimal_commas, &word);) {
            if (cell_is_number(word) && !slice_matches(word, "^0[xX][^pP]*$"))
                g_ptr_array_add(list, g_strdelimit(g_strndup(word.start, word.size), ",", '.'));
            else if (!word_is_mark(word) &&
                     (list->len || cell_is_hole(word) || slice_matches(word, "^[-+.\\d]")))
                return fail(error, ERROR_INPUT, "'%s' is no decimal or hex float",
                            slice_excerpt(word).text);
        }
    return true;
}

GStrv frequencies_read(const char *path, size_t count, GError **error) {
    g_autoptr(Input) input = input_open(path, error);
    if (!input || !foreign_refuse(input, false, error))
        return NULL;
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(g_free);
    if (!(input_starts_with(input, NPY_MAGIC) ? read_array(input, count, list, error)
                                              : read_text(input, count, list, error))) {
        g_prefix_error(error, "%s: ", input->name);
        return NULL;
    }
    if (list->len != count)
        return fail_null(error, ERROR_INPUT,
                         "%s must list one frequency for each value of --for, %zu in all, and no "
                         "other numbers; it has %s %u",
                         input->name, count, list->len > count ? "more than" : "only",
                         (unsigned)MIN(list->len, count));
    g_ptr_array_add(list, NULL);
    return (GStrv)g_ptr_array_steal(list, NULL);
}
