#include "harness/support/template.h"

#include "harness/support/assets.h"

bool template_expand(GString *out, const char *template, Escape escape, Lookup lookup,
                     const void *data) {
    const gsize start = out->len;
    g_auto(GStrv) parts = g_strsplit(template, "{{", -1);
    g_string_append(out, parts[0]);
    for (char **part = parts + 1; *part; part++) {
        char *end = strstr(*part, "}}");
        g_assert(end);
        *end = '\0';
        const bool markup = **part == '&';
        g_autoptr(GString) value = g_string_new(NULL);
        if (!lookup(data, *part + markup, value)) {
            g_string_truncate(out, start);
            return false;
        }
        if (markup || !escape)
            g_string_append(out, value->str);
        else
            escape(out, value->str);
        g_string_append(out, end + 2);
    }
    return true;
}

static bool lookup_pair(const void *pairs, const char *field, GString *value) {
    for (const char *const *pair = pairs; *pair; pair += 2)
        if (g_str_equal(pair[0], field))
            return g_string_append(value, pair[1]) != NULL;
    return false;
}

void template_fill(GString *out, const char *asset, Escape escape, const char *const *pairs) {
    if (!template_expand(out, asset_text(asset), escape, lookup_pair, pairs))
        g_error("%s has a field that was given no value", asset);
}
