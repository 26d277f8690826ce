#include "harness/jobs/grader/run/usage.h"

#include "harness/compile/ptx/lines.h"
#include "harness/compile/ptx/usage.h"

/* The polynomial of any of the library's sines has at least this many. */
enum { LIBRARY_FMAS = 4 };

/* *place gets the last one's, or 0. */
static unsigned count_instructions(const GPtrArray *functions, const char *pattern, int *place) {
    unsigned count = 0;
    *place = 0;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH(const PtxFunction, function, functions)
        FOR_EACH_VALUE(const PtxInstruction, instruction, function->instructions)
            if (g_regex_match(regex, instruction->opcode, 0, NULL)) {
                count++;
                *place = instruction->span.start;
            }
    return count;
}

/* The library's functions are inlined, unless the code is compiled for a debugger, as `ptx` is. The
 * symbols of static kernels differ between the two. */
static Remark find_library_call(const PtxModule *ptx, GStrv kernels) {
    g_autoptr(GStrvBuilder) symbols = g_strv_builder_new();
    FOR_EACH(const PtxFunction, kernel, ptx->functions) {
        g_autofree char *name = ptx_demangle(kernel->name);
        for (char **symbol = kernels; kernel->kernel && *symbol; symbol++) {
            g_autofree char *wanted = ptx_demangle(*symbol);
            if (g_str_equal(name, wanted))
                g_strv_builder_add(symbols, kernel->name);
        }
    }
    g_auto(GStrv) roots = g_strv_builder_end(symbols);
    g_autoptr(GPtrArray) reached = ptx_reached(ptx, (const char *const *)roots);
    FOR_EACH(const PtxFunction, function, reached)
        FOR_EACH_VALUE(const PtxOperand, operand, function->operands)
            if (operand->kind == OPERAND_NAME &&
                text_matches(operand->name, "^(sin|cos|sincos|tan)(pi)?f?(\\$\\d+)?$"))
                return (Remark){ptx_demangle(operand->name),
                                function->kernel ? ptx_source_line(ptx, operand->span.start)
                                                 : NO_LINE};
    return (Remark){0};
}

bool usage_read(Usage *usage, const Solution *solution, const Nvcc *nvcc, GStrv kernels,
                GError **error) {
    const Exercise *exercise = solution->exercise;
    const char *const *roots = (const char *const *)kernels;
    g_autoptr(GPtrArray) reached = ptx_reached(solution->ptx, roots);
    usage->reads_table = solution->table && ptx_usage(solution->ptx, roots, solution->table).used;
    int place;
    count_instructions(reached, "^st\\.global", &place);
    usage->store = ptx_source_line(solution->ptx, place);
    if (count_instructions(reached, "^(sin|cos)\\.approx", &place))
        usage->hardware =
            (Remark){g_strdup("the hardware's sine"), ptx_source_line(solution->ptx, place)};
    const bool may_call = count_instructions(reached, "^fma\\.", &place) >= LIBRARY_FMAS;
    if (!(exercise->require & USES_LIBRARY) && !(exercise->forbid & USES_LIBRARY && may_call))
        return true;
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = build_unoptimised(solution->build, nvcc, &cause);
    g_autoptr(PtxModule) ptx = text ? ptx_parse(text, &cause) : NULL;
    usage->library_unknown = !ptx;
    if (ptx)
        usage->library = find_library_call(ptx, kernels);
    return ptx || cause->code != ERROR_MACHINE || fail(error, ERROR_MACHINE, "%s", cause->message);
}

void usage_clear(Usage *usage) {
    g_free(usage->hardware.text);
    g_free(usage->library.text);
}
