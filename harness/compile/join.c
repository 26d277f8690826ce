#include "harness/compile/join.h"

#include "harness/compile/ptx/edit.h"

/* As in kernels/wrap/joined.cuh. */
enum { CALL_MARK = 0x5175ca11 };

static char *compile_wrap(const Nvcc *nvcc, Target target, bool guarded, const char *file, int arch,
                          GError **error) {
    const Format format = target.type->format;
    const Format input = target.input->format;
    g_autofree char *source = g_strdup_printf("#include \"kernels/wrap/%s\"\n", file);
    g_autofree char *flags = g_strdup_printf(
        "--fmad=false -DWIDTH=%d -DPRECISION=%d -DINPUT_WIDTH=%d -DINPUT_PRECISION=%d "
        "-DINPUT_KIND=%d -DGUARDED=%d",
        format.width, format.precision, input.width, input.precision, input.kind, guarded);
    return nvcc_ptx(nvcc, &(Compilation){.source = source, .flags = flags, .arch = arch}, error);
}

char *wrap_ptx(const Nvcc *nvcc, Target target, const char *file, int arch, GError **error) {
    return compile_wrap(nvcc, target, !target_is_plain(target), file, arch, error);
}

char *wrap_method_ptx(const Nvcc *nvcc, const Method *method, const char *file, int arch,
                      GError **error) {
    const bool guarded = method->period || !target_is_plain(method->target);
    return compile_wrap(nvcc, method->target, guarded, file, arch, error);
}

static bool names(const PtxFunction *function, const PtxInstruction *instruction, unsigned index,
                  const GPtrArray *variables) {
    return instruction->count == 2 && variables->len == 1 &&
           ptx_operand(function, instruction, index)->variable == variables->pdata[0];
}

/* The method's body, reading sinescope_x and leaving its result in sinescope_y. */
static char *inline_body(const PtxModule *module) {
    const PtxFunction *method = ptx_function(module, METHOD_FUNCTION);
    g_autoptr(PtxEdits) edits = ptx_edits_new(module);
    FOR_EACH_VALUE(const PtxInstruction, at, method->instructions) {
        const bool reads = names(method, at, 1, method->parameters);
        if (reads || names(method, at, 0, method->results)) {
            g_autofree char *other = ptx_edited(edits, ptx_operand(method, at, !reads)->span);
            ptx_replace(edits, at->span, "mov.b64 %s, %s;", reads ? other : "sinescope_y",
                        reads ? "sinescope_x" : other);
        } else if (g_str_equal(at->opcode, "ret")) {
            ptx_replace(edits, at->span, "bra sinescope_return;");
        }
    }
    return ptx_edited(edits, method->body);
}

/* Braces scope the body's registers and labels. */
static void expand_calls(PtxEdits *edits, const PtxFunction *kernel, const char *body) {
    FOR_EACH_VALUE(const PtxInstruction, at, kernel->instructions)
        if (g_str_equal(at->opcode, "xor.b64") && ptx_operand(kernel, at, 2)->bits == CALL_MARK)
            ptx_replace(edits, at->span,
                        "{\n.reg .b64 sinescope_x, sinescope_y;\nmov.b64 sinescope_x, %s;\n%s\n"
                        "sinescope_return:\nmov.b64 %s, sinescope_y;\n}",
                        ptx_operand(kernel, at, 1)->name, body, ptx_operand(kernel, at, 0)->name);
}

char *join_ptx(const PtxModule *method, const char *kernels, GError **error) {
    g_autoptr(PtxModule) wrap = ptx_parse(kernels, error);
    if (!wrap)
        return NULL;
    g_autofree char *body = inline_body(method);
    g_autoptr(PtxEdits) edits = ptx_edits_new(wrap);
    FOR_EACH(const PtxFunction, function, wrap->functions) {
        if (g_str_equal(function->name, SETUP_FUNCTION))
            ptx_replace(edits, function->span, "%s", "");
        expand_calls(edits, function, body);
    }
    g_autofree char *rest = ptx_edited(edits, (PtxSpan){wrap->header.end, wrap->span.end});
    return g_strconcat(method->text, rest, NULL);
}
