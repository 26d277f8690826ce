#include "harness/support/text.h"

Text text_printf(const char *format, ...) {
    g_autofree char *whole = FORMATTED(format);
    Text text;
    g_strlcpy(text.text, whole, sizeof text.text);
    return text;
}

void list_printf(GString *list, const char *format, ...) {
    g_autofree char *item = FORMATTED(format);
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

bool text_matches(const char *text, const char *pattern) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

char *text_substitute(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_NEWLINE_LF, 0, NULL);
    return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}
