#include "harness/support/json.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define TREE_MEBIBYTES 400

json_t *json_parse(const char *text, size_t size, json_error_t *syntax) {
    /* The bytes that Jansson allocates for an object, an array, a member, any value, and half a
     * string. Counting these marks within strings too errs on the safe side. */
    static const guint8 COST[256] = {['{'] = 224, ['['] = 128, [':'] = 48, [','] = 48, ['"'] = 24};
    size_t tree = 0;
    for (size_t i = 0; i < size; i++)
        tree += COST[(guint8)text[i]];
    if (tree > (size_t)TREE_MEBIBYTES << 20) {
        *syntax = (json_error_t){.line = 1,
                                 .text = "too many values, which would take over " G_STRINGIFY(
                                     TREE_MEBIBYTES) " MiB of memory"};
        return NULL;
    }
    /* Counts need all 63 bits. An integer beyond those, such as jq makes of 6.6e20, shows that
     * every number of the file has been a double already. */
    json_t *json = json_loadb(text, size, JSON_REJECT_DUPLICATES, syntax);
    if (!json && json_error_code(syntax) == json_error_numeric_overflow)
        return json_loadb(text, size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, syntax);
    return json;
}

static void append_real(GString *text, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    /* %g drops trailing zeros, and any DBL_DIG digits survive a normal double. */
    for (int precision = isnormal(value) ? DBL_DIG : 1; precision <= DBL_DECIMAL_DIG; precision++) {
        char format[16];
        g_snprintf(format, sizeof format, "%%.%dg", precision);
        g_ascii_formatd(digits, sizeof digits, format, value);
        if (g_ascii_strtod(digits, NULL) == value)
            break;
    }
    g_string_append(text, digits);
    if (!strpbrk(digits, ".e"))
        g_string_append(text, ".0");
}

static void append_dumped(GString *text, const json_t *value) {
    char *dumped = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(text, dumped);
    free(dumped);
}

static bool is_container(const json_t *value) {
    return json_is_array(value) || json_is_object(value);
}

static bool holds_container(json_t *container) {
    for (size_t i = 0; i < json_array_size(container); i++)
        if (is_container(json_array_get(container, i)))
            return true;
    for (void *at = json_object_iter(container); at; at = json_object_iter_next(container, at))
        if (is_container(json_object_iter_value(at)))
            return true;
    return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the value, which this program built */
static void append_value(GString *text, json_t *value, int depth) {
    if (!is_container(value)) {
        if (json_is_real(value))
            append_real(text, json_real_value(value));
        else
            append_dumped(text, value);
        return;
    }
    const bool object = json_is_object(value);
    const bool nested = holds_container(value);
    const size_t count = object ? json_object_size(value) : json_array_size(value);
    void *member = json_object_iter(value);
    g_string_append_c(text, object ? '{' : '[');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(text, object && !nested ? ", " : ",");
        if (nested)
            g_string_append_printf(text, "\n%*s", depth + 1, "");
        if (object) {
            g_autoptr(json_t) key = json_string(json_object_iter_key(member));
            append_dumped(text, key);
            g_string_append(text, ": ");
            append_value(text, json_object_iter_value(member), depth + 1);
            member = json_object_iter_next(value, member);
        } else {
            append_value(text, json_array_get(value, i), depth + 1);
        }
    }
    if (nested)
        g_string_append_printf(text, "\n%*s", depth, "");
    g_string_append_c(text, object ? '}' : ']');
}

char *json_text(const json_t *value) {
    GString *text = g_string_new(NULL);
    append_value(text, (json_t *)value, 0); /* Jansson has no iterator over a const object */
    g_string_append_c(text, '\n');
    return g_string_free(text, false);
}

json_t *json_error(double error) {
    return json_real(isnan(error) ? DBL_MAX : CLAMP(error, -DBL_MAX, DBL_MAX));
}

json_t *json_text_or_null(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_texts(char *const *texts) {
    json_t *json = json_array();
    for (; *texts; texts++)
        json_array_append_new(json, json_text_or_null(*texts));
    return json;
}

json_t *json_count(uint64_t count) {
    return json_integer((json_int_t)MIN(count, (uint64_t)INT64_MAX));
}

json_t *json_hex(Format format, uint64_t bits) {
    return json_string(number_hex(format, bits).text);
}
