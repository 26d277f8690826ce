#include "harness/data/array.h"

#include "harness/support/files.h"
#include "harness/support/numbers.h"
#include "harness/support/packed.h"

/* Raw values may begin with any bytes, but not with a stretch of digits and no control codes. */
static bool looks_like_text(const Input *input) {
    size_t numeric = 0;
    size_t controls = 0;
    for (size_t i = 0; i < input->head_size; i++) {
        const char c = input->head[i];
        numeric += c && strchr("0123456789.,;-+ex \t\r\n", c);
        controls += c && g_ascii_iscntrl(c) && !g_ascii_isspace(c);
    }
    return input_is_text(input) && !controls && 3 * numeric > input->head_size &&
           (memchr(input->head, '\n', input->head_size) || 3 * numeric > 2 * input->head_size);
}

static bool open_raw(const Input *input, const Type *type, Array *array, GError **error) {
    if (looks_like_text(input))
        return fail(error, ERROR_INPUT,
                    "%s is text, which must have the inputs and the outputs in one file: join "
                    "them with '%s INPUTS OUTPUTS | sinescope check -'",
                    input->name, memchr(input->head, '[', input->head_size) ? "cat" : "paste");
    if (!type)
        return fail(error, ERROR_INPUT,
                    "%s is neither text nor .npy; only if it holds bare little-endian floats, with "
                    "no header, give their --type",
                    input->name);
    const Format format = type->format;
    const bool whole = format_is_integer(format);
    const int width = whole ? format.precision - 1 : format.width;
    const Column column = {
        input, 0, width / 8, width, whole ? NULL : type, .is_signed = format.kind == FORMAT_SIGNED};
    *array = (Array){column, .axes = 1, .count = input->size / column.stride};
    return input->size % column.stride == 0 ||
           fail(error, ERROR_INPUT, "%s has %s bytes, which is no whole number of %s values",
                input->name, number_count(input->size).text, type->name);
}

bool array_open(const Input *input, const Type *given, Array *array, GError **error) {
    if (!input_starts_with(input, NPY_MAGIC))
        return open_raw(input, given, array, error);
    return npy_read_header(input, given && format_is_integer(given->format) ? NULL : given, array,
                           error);
}

Form array_form(const char *name) {
    return text_matches(name, "(?i)\\.npy\\z")         ? FORM_NPY
           : text_matches(name, "(?i)\\.(bin|raw)\\z") ? FORM_RAW
                                                       : FORM_TEXT;
}

bool array_write(const char *path, const Packed *array, GError **error) {
    const Form form = array_form(path);
    const Format format = array->type->format;
    const size_t size = packed_size(format);
    if (form == FORM_RAW)
        return file_write(path, array->values, (gssize)(array->count * size), error);
    const bool widened = form == FORM_NPY && array->type == &TYPES[TYPE_BF16];
    g_autoptr(GString) file = g_string_new(NULL);
    const Text axis = text_printf("(%zu,)", array->count);
    if (form == FORM_NPY)
        npy_append_header(file, widened ? &TYPES[TYPE_F32] : array->type,
                          array->shape ? array->shape : axis.text, array->fortran);
    if (form == FORM_NPY && !widened)
        g_string_append_len(file, array->values, (gssize)(array->count * size));
    /* Never fewer digits than float32 needs, since that is what most programs read a half as. */
    const int digits = full_digits(TYPES[format_is_wide(format) ? TYPE_F64 : TYPE_F32].format);
    for (size_t i = 0; (widened || form == FORM_TEXT) && i < array->count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)array->values + i * size, size);
        if (widened)
            g_string_append_len(file, (const char *)&(uint32_t){(uint32_t)bits << 16},
                                sizeof(float));
        else
            g_string_append_printf(file, "%.*g\n", digits, bits_value(format, bits));
    }
    return file_write(path, file->str, (gssize)file->len, error);
}
