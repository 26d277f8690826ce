#include "harness/data/npy.h"

#include "harness/support/numbers.h"

#include <unistd.h>

enum { HEADER_LIMIT = 1 << 16, ALIGNMENT = 64, MAGIC_SIZE = sizeof NPY_MAGIC - 1 };

#define MOST_VALUES ((uint64_t)1 << 56)

/* The text that `value`, a pattern with one group, captures after a key of the dictionary. */
static char *entry(const char *dictionary, const char *key, const char *value) {
    g_autofree char *pattern = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, value);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, dictionary, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool read_dtype(const char *name, const char *dtype, const Type *given, Array *header,
                       GError **error) {
    Column *column = &header->column;
    const char *code = dtype + (*dtype && strchr("<>|=", *dtype));
    column->big_endian = *dtype == '>';
    const int width = *code && code[1] && !code[2] ? 8 * (code[1] - '0') : 0;
    for (int i = 0; i < TYPE_BF16; i++)
        if (*code == 'f' && TYPES[i].format.width == width)
            column->stored = &TYPES[i];
    const bool patterns = (*code == 'u' || *code == 'V') && width >= 16;
    if (patterns && given && given->format.width == width)
        column->stored = given;
    column->width = width;
    column->stride = (uint64_t)width / 8;
    header->patterns = patterns && column->stored;
    column->is_signed = *code == 'i';
    if (column->stored || ((*code == 'i' || *code == 'u') && width >= 8 && width <= 64))
        return true;
    if (*code == 'O')
        return fail(error, ERROR_INPUT,
                    "%s holds pickled objects; if you trust it, convert it in Python:\n  "
                    "numpy.save(\"dump.npy\", numpy.load(FILE, allow_pickle=True).astype(float))",
                    name);
    return fail(error, ERROR_INPUT, "%s has dtype '%s', not float16, float32 or float64%s", name,
                dtype,
                patterns ? "; if it holds the bit patterns of floats, give their --type" : "");
}

static bool read_shape(const char *name, const char *shape, Array *header, GError **error) {
    g_snprintf(header->shape, sizeof header->shape, "(%s)", shape);
    header->count = header->lead = 1;
    for (const char *next = shape; *(next += strspn(next, ", L"));) {
        char *end;
        const uint64_t length = g_ascii_strtoull(next, &end, 10);
        next = end;
        if (length == 0)
            return fail(error, ERROR_INPUT, "%s has no values: its shape is %s", name,
                        header->shape);
        if (length > MOST_VALUES / header->count)
            return fail(error, ERROR_INPUT,
                        "%s: the header promises more values than a file holds: the shape is %s",
                        name, header->shape);
        header->count *= length;
        if (length > 1 && header->axes++ == 0)
            header->lead = length;
    }
    return true;
}

static bool check_size(const Input *input, const Array *header, GError **error) {
    const uint64_t size = input->size - header->column.offset;
    const uint64_t promised = header->count * header->column.stride;
    if (size < promised)
        return fail(error, ERROR_INPUT,
                    "%s is cut short: its header promises %s bytes of values, for the shape %s, "
                    "but it holds %s",
                    input->name, number_count(promised).text, header->shape,
                    number_count(size).text);
    return size == promised ||
           fail(error, ERROR_INPUT,
                "%s goes on after its array of shape %s: save one array in each file", input->name,
                header->shape);
}

bool npy_read_header(const Input *input, const Type *given, Array *header, GError **error) {
    *header = (Array){.column.input = input};
    const int version = (guchar)input->head[MAGIC_SIZE];
    const size_t start = MAGIC_SIZE + 2 + (version == 1 ? 2 : 4);
    uint32_t length = 0;
    memcpy(&length, input->head + MAGIC_SIZE + 2, start - MAGIC_SIZE - 2);
    length = GUINT32_FROM_LE(length);
    if (version < 1 || version > 3)
        return fail(error, ERROR_INPUT, "%s is in .npy format %d; formats 1 to 3 can be read",
                    input->name, version);
    if (length > HEADER_LIMIT)
        return fail(error, ERROR_INPUT, "%s: its header of %u bytes is over the limit of 64 KB",
                    input->name, length);
    header->column.offset = start + length;
    g_autofree char *dictionary = g_malloc0(length + 1);
    if (start + length > input->size || pread(input->file, dictionary, length, (off_t)start) < 0)
        return fail(error, ERROR_INPUT, "%s is cut short: it ends within its header", input->name);

    g_autofree char *fields = entry(dictionary, "descr", "(\\[)");
    if (fields)
        return fail(error, ERROR_INPUT,
                    "%s is a structured array: save numpy.column_stack of its two fields",
                    input->name);
    g_autofree char *dtype = entry(dictionary, "descr", "['\"]([<>|=]?[\\w[\\]]{1,16})['\"]");
    g_autofree char *order = entry(dictionary, "fortran_order", "(True|False)");
    g_autofree char *shape = entry(dictionary, "shape", "\\(([0-9, L]*)\\)");
    if (!dtype || !order || !shape)
        return fail(error, ERROR_INPUT, "%s: its .npy header is damaged: it has no valid '%s'",
                    input->name,
                    !dtype   ? "descr"
                    : !order ? "fortran_order"
                             : "shape");
    header->fortran = *order == 'T';
    return read_dtype(input->name, dtype, given, header, error) &&
           read_shape(input->name, shape, header, error) && check_size(input, header, error);
}

void npy_append_header(GString *file, const Type *type, const char *shape, bool fortran) {
    g_autofree char *dictionary =
        g_strdup_printf("{'descr': '<f%d', 'fortran_order': %s, 'shape': %s, }",
                        type->format.width / 8, fortran ? "True" : "False", shape);
    const int before = MAGIC_SIZE + 4;
    const int length =
        (before + (int)strlen(dictionary) + ALIGNMENT) / ALIGNMENT * ALIGNMENT - before;
    g_string_append(file, NPY_MAGIC);
    const char version_and_length[] = {1, 0, (char)length, (char)(length >> 8)};
    g_string_append_len(file, version_and_length, sizeof version_and_length);
    g_string_append_printf(file, "%-*s\n", length - 1, dictionary);
}
