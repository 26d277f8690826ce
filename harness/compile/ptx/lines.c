#include "harness/compile/ptx/lines.h"

static SourceLine line_in(const PtxModule *module, const char *file, const char *line) {
    g_autofree char *pattern = g_strdup_printf("(?m)^\\s*\\.file\\s+%s\\s+\"(.*?)\"", file);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, module->text, G_REGEX_RAW, 0);
    return source_line(parts[0] && parts[1] ? parts[1] : "",
                       (unsigned)g_ascii_strtoull(line, NULL, 10));
}

/* nvcc gives the place of a call just before that of the code which it inlined there. */
SourceLine ptx_source_line(const PtxModule *module, int place) {
    g_autofree char *before = g_strndup(module->text, place);
    g_auto(GStrv) parts = g_regex_split_simple("\\.loc\\s+(\\d+) (\\d+)", before, G_REGEX_RAW, 0);
    SourceLine found = {0};
    for (int i = (int)g_strv_length(parts) - 3; i > 0 && !found.line; i -= 3)
        found = line_in(module, parts[i], parts[i + 1]);
    return found;
}

SourceLine ptx_first_line(const PtxModule *module, const PtxFunction *function) {
    const PtxInstruction *first = (const PtxInstruction *)function->instructions->data;
    return ptx_source_line(module, first ? first->span.start : 0);
}
