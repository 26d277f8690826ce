#include "harness/device/gpu/join.h"

#include "harness/compile/compile.h"

static GRegex *pattern(const char *text) {
    return g_regex_new(text, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
}

static void rewrite(char **text, const char *from, const char *to) {
    g_autoptr(GRegex) regex = pattern(from);
    g_autofree char *old = *text;
    *text = g_regex_replace(regex, old, -1, 0, to, 0, NULL);
}

/* The method's function from its opening brace to the one that matches it, or NULL. */
static char *method_body(const char *ptx) {
    const char *name = strstr(ptx, METHOD_FUNCTION "_param_0");
    const char *start = name ? strchr(name, '{') : NULL;
    int depth = 0;
    for (const char *at = start; at && *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 0)
            return g_strndup(start, (gsize)(at - start) + 1);
    }
    return NULL;
}

/* Braces scope the body's registers and labels. */
static gboolean expand_call(const GMatchInfo *call, GString *text, void *body) {
    g_autofree char *result = g_match_info_fetch(call, 1);
    g_autofree char *input = g_match_info_fetch(call, 2);
    g_string_append_printf(text,
                           "{\n.reg .b64 sinescope_x, sinescope_y;\nmov.b64 sinescope_x, %s;\n%s\n"
                           "sinescope_return:\nmov.b64 %s, sinescope_y;\n}",
                           input, (const char *)body, result);
    return FALSE;
}

char *join_ptx(const char *method, const char *kernels, GError **error) {
    g_autofree char *body = method_body(method);
    if (!body)
        return fail_null(error, ERROR_INPUT, "the nvcc flags left the method out of its own PTX");
    rewrite(&body, "\\bld\\.param\\.\\w64\\s+(\\S+), \\[" METHOD_FUNCTION "_param_0\\]",
            "mov.b64 \\1, sinescope_x");
    rewrite(&body, "\\bst\\.param\\.\\w64\\s+\\[func_retval0(\\+0)?\\]", "mov.b64 sinescope_y");
    rewrite(&body, "\\bret;", "bra sinescope_return;");

    g_autoptr(GRegex) call = pattern("\\bmov\\.b64 (\\S+), (\\S+); // sinescope_call");
    g_autofree char *rest = g_regex_replace_eval(call, kernels, -1, 0, 0, expand_call, body, NULL);
    rewrite(&rest,
            "^\\.(version|target|address_size) .*$|^\\.extern \\.func " SETUP_FUNCTION "[^;]*;",
            "");
    return g_strconcat(method, rest, NULL);
}
