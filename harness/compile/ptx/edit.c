#include "harness/compile/ptx/edit.h"

#include <inttypes.h>

typedef struct {
    PtxSpan span;
    char *text;
} Edit;

struct PtxEdits {
    const PtxModule *module;
    GArray *list;
};

static void edit_clear(void *edit) {
    g_free(((Edit *)edit)->text);
}

PtxEdits *ptx_edits_new(const PtxModule *module) {
    const PtxEdits edits = {module, g_array_new(FALSE, FALSE, sizeof(Edit))};
    g_array_set_clear_func(edits.list, edit_clear);
    return g_memdup2(&edits, sizeof edits);
}

void ptx_edits_free(PtxEdits *edits) {
    g_array_unref(edits->list);
    g_free(edits);
}

void ptx_replace(PtxEdits *edits, PtxSpan span, const char *format, ...) {
    const Edit edit = {span, FORMATTED(format)};
    g_array_append_val(edits->list, edit);
}

static int by_start(const void *a, const void *b) {
    return ((const Edit *)a)->span.start - ((const Edit *)b)->span.start;
}

char *ptx_edited(PtxEdits *edits, PtxSpan span) {
    const char *original = edits->module->text;
    GString *text = g_string_new(NULL);
    g_array_sort(edits->list, by_start);
    FOR_EACH_VALUE(const Edit, edit, edits->list) {
        if (edit->span.start < span.start || edit->span.end > span.end)
            continue;
        g_string_append_len(text, original + span.start, edit->span.start - span.start);
        g_string_append(text, edit->text);
        span.start = edit->span.end;
    }
    g_string_append_len(text, original + span.start, span.end - span.start);
    return g_string_free(text, FALSE);
}

/* Writes `to` in place of each operand that names a symbol, with `shift` added to its offset. */
static void replace_uses(PtxEdits *edits, const char *symbol, const char *to, size_t shift) {
    FOR_EACH(const PtxFunction, function, edits->module->functions) {
        FOR_EACH_VALUE(const PtxOperand, operand, function->operands) {
            const int64_t offset = (int64_t)(operand->bits + shift);
            if (g_strcmp0(operand->name, symbol) == 0)
                ptx_replace(edits, operand->span, offset ? "%s+%" PRId64 : "%s", to, offset);
        }
    }
}

char *ptx_resize(const PtxModule *module, const PtxVariable *array, size_t size, size_t shift) {
    g_autoptr(PtxEdits) edits = ptx_edits_new(module);
    ptx_replace(edits, array->span, ".const .align 16 .b8 %s[%zu];", array->name, size);
    replace_uses(edits, array->name, array->name, shift);
    return ptx_edited(edits, module->span);
}

char *ptx_silence(const PtxModule *module) {
    g_autoptr(PtxEdits) edits = ptx_edits_new(module);
    FOR_EACH(const PtxFunction, function, module->functions)
        if (g_str_equal(function->name, "vprintf"))
            ptx_replace(edits, function->span,
                        ".func (.param .b32 count) sinescope_printf(.param .b64 format, "
                        ".param .b64 values) { ret; }");
    replace_uses(edits, "vprintf", "sinescope_printf", 0);
    return ptx_edited(edits, module->span);
}

char *ptx_stable_text(const PtxModule *module) {
    g_autoptr(GRegex) unstable =
        g_regex_new("\\w*(_INTERNAL_|_GLOBAL__N__|__nv_static_)\\w*|^\\s*\\.file.*",
                    G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(unstable, module->text, -1, 0, "", 0, NULL);
}

/* nvcc indents all but the declarations of the top level. */
static bool declares(const GString *module, const char *name) {
    g_autofree char *pattern = g_strdup_printf("(?m)^\\.[^=\\n]* \\Q%s\\E[\\s(\\[;]", name);
    return text_matches(module->str, pattern);
}

static void substitute(GString *text, const char *pattern, const char *replacement) {
    g_autofree char *changed = text_substitute(text->str, pattern, replacement);
    g_string_assign(text, changed);
}

static void rename_if_taken(GString *text, const GString *whole, const char *name) {
    g_autoptr(GString) other = g_string_new(name);
    for (unsigned k = 1; declares(whole, other->str); k++)
        g_string_printf(other, "%s$%u", name, k);
    g_autofree char *word = g_strdup_printf("(?<![\\w$%%.])\\Q%s\\E(?![\\w$.])", name);
    substitute(text, word, other->str);
}

/* Text that cannot be parsed is kept, for whoever parses the whole to report. */
void ptx_append(GString *whole, const char *part, unsigned number) {
    g_autoptr(PtxModule) module = whole->len ? ptx_parse(part, NULL) : NULL;
    if (!module) {
        g_string_append(whole, part);
        return;
    }
    g_autoptr(PtxEdits) edits = ptx_edits_new(module);
    FOR_EACH(const PtxFunction, function, module->functions)
        if (!ptx_function(module, function->name) && declares(whole, function->name))
            ptx_replace(edits, function->span, "%s", "");
    g_autofree char *body = ptx_edited(edits, (PtxSpan){module->header.end, module->span.end});
    g_autoptr(GString) text = g_string_new(body);
    FOR_EACH(const PtxFunction, function, module->functions)
        if (function->defined)
            rename_if_taken(text, whole, function->name);
    FOR_EACH(const PtxVariable, variable, module->variables)
        if (variable->span.end)
            rename_if_taken(text, whole, variable->name);
    substitute(text, "(\\.file|\\.loc|inlined_at)\\s+", text_printf("\\1 %u00", number).text);
    substitute(text, "\\$L__", text_printf("$L%u__", number).text);
    g_string_append(whole, text->str);
}
