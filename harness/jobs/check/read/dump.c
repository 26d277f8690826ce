#include "harness/jobs/check/read/dump.h"

#include "harness/data/foreign.h"
#include "harness/data/npy.h"
#include "harness/jobs/check/read/arrays.h"
#include "harness/jobs/check/read/text.h"

static void output_clear(void *output) {
    g_free(((Output *)output)->name);
}

static bool open_files(Dump *dump, const char *const *paths, GError **error) {
    for (const char *const *path = paths; *path; path++) {
        if (g_str_equal(*path, "-") && g_strv_contains(path + 1, "-"))
            return fail(error, ERROR_INPUT, "only one of the files can be standard input");
        Input *input = input_open(*path, error);
        if (!input)
            return false;
        g_ptr_array_add(dump->files, input);
        if (!foreign_refuse(input, paths[1] && dump->options.type, error))
            return false;
    }
    return true;
}

Dump *dump_open(const char *const *paths, const DumpOptions *options, GError **error) {
    if (paths[1] && options->columns)
        return fail_null(error, ERROR_INPUT, "--columns picks from one file, not from several");
    g_autoptr(Dump) dump = g_new(Dump, 1);
    *dump = (Dump){.options = *options,
                   .outputs = g_array_new(FALSE, FALSE, sizeof(Output)),
                   .files = g_ptr_array_new_with_free_func((GDestroyNotify)input_free),
                   .notes = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(dump->outputs, output_clear);
    if (!open_files(dump, paths, error))
        return NULL;
    Input *last = dump->files->pdata[dump->files->len - 1];
    dump->name = g_strdup(last->name);
    if (paths[1] || options->breadth > 1 || input_starts_with(last, NPY_MAGIC))
        return arrays_read(dump, error) ? g_steal_pointer(&dump) : NULL;
    if (!input_is_text(last))
        return fail_null(error, ERROR_INPUT,
                         "%s is neither text nor .npy: write the inputs and the outputs with "
                         "numpy.save, or as two files of bare values",
                         dump->name);
    if (text_read(dump, last, error))
        return g_steal_pointer(&dump);
    g_prefix_error(error, "%s: ", dump->name);
    return NULL;
}

void dump_free(Dump *dump) {
    g_array_unref(dump->outputs);
    g_ptr_array_unref(dump->files);
    g_ptr_array_unref(dump->notes);
    g_free(dump->name);
    g_free(dump);
}

void dump_note(Dump *dump, const char *format, ...) {
    g_autofree char *note = FORMATTED(format);
    if (!g_ptr_array_find_with_equal_func(dump->notes, note, g_str_equal, NULL))
        g_ptr_array_add(dump->notes, g_steal_pointer(&note));
}

uint64_t output_parts(const Output *output) {
    return (output->rows + PART_ROWS - 1) / PART_ROWS;
}

Rows *output_read(const Output *output, uint64_t part, uint64_t *rounded, GError **error) {
    const uint64_t first = part * PART_ROWS;
    g_autofree Rows *rows = g_new(Rows, 1);
    rows->count = MIN(output->rows - first, PART_ROWS);
    for (int side = 0; side < COLUMN_COUNT; side++)
        if (!column_read(&output->columns[side], first, rows->count, side ? rows->ys : rows->xs,
                         rounded ? &rounded[side] : &(uint64_t){0}, error))
            return NULL;
    return g_steal_pointer(&rows);
}
