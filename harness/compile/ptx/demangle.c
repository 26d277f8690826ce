#include "harness/compile/ptx/module.h"

#include <stdlib.h>

/* From the C++ run-time library, which has no C header. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

/* A symbol can refer to its own parts, so a long one could expand beyond all measure. */
enum { LONGEST_SYMBOL = 200 };

/* nvcc puts __nv_static_<n>_<an identifier of the file, n long>_ before a static's name, and
 * ptx_append puts $<k> after one that an earlier file has. */
static char *without_file(const char *symbol) {
    static const char prefix[] = "__nv_static_";
    if (g_str_has_prefix(symbol, prefix)) {
        char *end;
        const uint64_t length = g_ascii_strtoull(symbol + strlen(prefix), &end, 10);
        symbol = length < LONGEST_SYMBOL && length + 2 < strlen(end) ? end + length + 2 : symbol;
    }
    const char *suffix = strrchr(symbol, '$');
    return suffix && g_ascii_isdigit(suffix[1]) ? g_strndup(symbol, suffix - symbol)
                                                : g_strdup(symbol);
}

/* NULL for a name that is not mangled. */
static char *demangled(const char *symbol) {
    int status;
    return g_str_has_prefix(symbol, "_Z") && strlen(symbol) <= LONGEST_SYMBOL
               ? __cxa_demangle(symbol, NULL, NULL, &status)
               : NULL;
}

GStrv ptx_parameter_types(const char *symbol) {
    g_autofree char *plain = without_file(symbol);
    char *full = demangled(plain);
    const char *open = full ? strrchr(full, '(') : NULL;
    g_autofree char *list = open ? g_strndup(open + 1, strcspn(open + 1, ")")) : g_strdup("");
    free(full);
    return g_strsplit(list, ", ", -1);
}

char *ptx_demangle(const char *symbol) {
    g_autofree char *plain = without_file(symbol);
    char *full = demangled(plain);
    if (!full)
        return g_strdup(plain);
    /* Leaves out an enclosing function or nameless scope, a result type, and parameters. */
    g_autoptr(GRegex) extras = g_regex_new(
        "^.*\\)( const)?::|^(void )?_INTERNAL_\\w*::|^void |\\(.*$", G_REGEX_RAW, 0, NULL);
    char *name = g_regex_replace_literal(extras, full, -1, 0, "", 0, NULL);
    free(full);
    return name ? name : g_strdup(plain);
}

const char *ptx_unqualified(const char *name) {
    const char *scope = strrchr(name, ':');
    return scope ? scope + 1 : name;
}

bool ptx_is_named(const char *symbol, const char *name) {
    g_autofree char *full = ptx_demangle(symbol);
    full[strcspn(full, "<")] = 0;
    return g_str_equal(full, name) || g_str_equal(ptx_unqualified(full), name);
}
