#include "harness/support/json.h"

#include <float.h>
#include <string.h>

/* The largest results file, of 1024 float64 sweeps with an angle, counts as about 1000. */
#define TREE_MEBIBYTES 1280

json_t *json_parse(const char *text, size_t size, json_error_t *syntax) {
    /* The bytes that Jansson allocates for an object, an array, a member, any value, and half a
     * string. */
    static const guint8 COST[256] = {['{'] = 224, ['['] = 128, [':'] = 48, [','] = 48, ['"'] = 24};
    size_t tree = 0;
    bool quoted = false;
    for (size_t i = 0; i < size; i += text[i] == '\\' ? 2 : 1) {
        tree += !quoted || text[i] == '"' ? COST[(guint8)text[i]] : 0;
        quoted ^= text[i] == '"';
    }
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

static char *real_text(double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    /* %g drops trailing zeros, and any DBL_DIG digits survive a normal double. */
    for (int precision = isnormal(value) ? DBL_DIG : 1; precision <= DBL_DECIMAL_DIG; precision++) {
        g_ascii_formatd(digits, sizeof digits, text_printf("%%.%dg", precision).text, value);
        if (g_ascii_strtod(digits, NULL) == value)
            break;
    }
    return g_strconcat(digits, strpbrk(digits, ".e") ? "" : ".0", NULL);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the value, which this program built */
static char *value_text(json_t *value, int depth) {
    const bool object = json_is_object(value);
    if (json_is_real(value))
        return real_text(json_real_value(value));
    if (!object && !json_is_array(value))
        return json_dumps(value, JSON_ENCODE_ANY);

    g_auto(GStrv) items = g_new0(char *, json_array_size(value) + json_object_size(value) + 1);
    bool nested = false;
    size_t i = 0;
    const char *key;
    json_t *item;
    json_array_foreach(value, i, item) {
        items[i] = value_text(item, depth + 1);
        nested |= json_is_array(item) || json_is_object(item);
    }
    json_object_foreach(value, key, item) {
        g_autoptr(json_t) name = json_string(key);
        g_autofree char *quoted = value_text(name, 0);
        g_autofree char *text = value_text(item, depth + 1);
        items[i++] = g_strconcat(quoted, ": ", text, NULL);
        nested |= json_is_array(item) || json_is_object(item);
    }
    g_autofree char *next_line = g_strdup_printf(",\n%*s", depth + 1, "");
    g_autofree char *list = g_strjoinv(nested ? next_line : object ? ", " : ",", items);
    const char *ends = object ? "{}" : "[]";
    return nested ? g_strdup_printf("%c\n%*s%s\n%*s%c", ends[0], depth + 1, "", list, depth, "",
                                    ends[1])
                  : g_strdup_printf("%c%s%c", ends[0], list, ends[1]);
}

char *json_text(const json_t *value) {
    g_autofree char *text = value_text((json_t *)value, 0); /* Jansson iterates no const object */
    return g_strconcat(text, "\n", NULL);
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
