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
