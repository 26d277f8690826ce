/* How the graded kernel comes by its sine: from CUDA's library, from the hardware, or neither. */
#include "harness/compile/ptx/usage.h"
#include "harness/jobs/grader/checks/checks.h"

/* The polynomial of any of the library's sines has at least this many. */
enum { LIBRARY_FMAS = 4 };

static unsigned count_instructions(const GPtrArray *functions, const char *pattern) {
    unsigned count = 0;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH(const PtxFunction, function, functions)
        FOR_EACH_VALUE(const PtxInstruction, instruction, function->instructions)
            count += g_regex_match(regex, instruction->opcode, 0, NULL);
    return count;
}

/* The library's functions are inlined, unless the code is compiled for a debugger. Gives the name
 * of one that the kernels call there, or "". The symbols of static kernels differ between the two.
 */
static char *library_call(const Solution *solution, GStrv kernels, GError **error) {
    g_autofree char *text =
        build_unoptimised(solution->build, solution->kernel.device->nvcc, error);
    g_autoptr(PtxModule) ptx = text ? ptx_parse(text, error) : NULL;
    if (!ptx)
        return NULL;
    FOR_EACH(const PtxFunction, kernel, ptx->functions) {
        g_autofree char *name = ptx_demangle(kernel->name);
        bool graded = false;
        for (char **symbol = kernels; *symbol; symbol++) {
            g_autofree char *wanted = ptx_demangle(*symbol);
            graded |= kernel->kernel && g_str_equal(name, wanted);
        }
        g_autoptr(GPtrArray) reached =
            ptx_reached(ptx, (const char *[]){graded ? kernel->name : NULL, NULL});
        FOR_EACH(const PtxFunction, function, reached)
            if (!function->kernel && text_matches(function->name, "^(sin|cos|sincos|tan)(pi)?f?$"))
                return g_strdup(function->name);
    }
    return g_strdup("");
}

bool check_rules(const Solution *solution, Verdict *verdict, GError **error) {
    const Exercise *exercise = solution->exercise;
    g_auto(GStrv) kernels = solution_kernels(solution);
    g_autoptr(GPtrArray) reached = ptx_reached(solution->ptx, (const char *const *)kernels);
    const bool hardware = count_instructions(reached, "^(sin|cos)\\.approx");
    const bool may_call =
        exercise->require & USES_LIBRARY ||
        (exercise->forbid & USES_LIBRARY && count_instructions(reached, "^fma\\.") >= LIBRARY_FMAS);
    g_autoptr(GError) cause = NULL;
    g_autofree char *call = may_call ? library_call(solution, kernels, &cause) : g_strdup("");
    if (cause && cause->code == ERROR_MACHINE)
        return fail(error, ERROR_MACHINE, "no verdict on %s: %s", solution->source->name,
                    cause->message);
    if (!call) {
        verdict_fail(verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                     "Which functions the kernel calls cannot be told, since it does not compile "
                     "with -G, so it needs grading by hand.");
        return true;
    }
    verdict->ran[CHECK_FORBID] = verdict->ran[CHECK_REQUIRE] = true;
    if (exercise->forbid & USES_LIBRARY && *call)
        verdict_fail(
            verdict, CHECK_FORBID, NO_EVIDENCE,
            "The kernel calls %s, and this exercise forbids CUDA's own sine and its kin there.",
            call);
    if (exercise->forbid & USES_HARDWARE && hardware)
        verdict_fail(verdict, CHECK_FORBID, NO_EVIDENCE,
                     "The kernel uses the hardware's sine, as __sinf, __cosf and __sincosf do, and "
                     "this exercise forbids that.");
    if (exercise->require & USES_LIBRARY && !*call)
        verdict_fail(
            verdict, CHECK_REQUIRE, NO_EVIDENCE,
            "The kernel does not call sinf or any of its kin, and this exercise requires that.");
    if (exercise->require & USES_HARDWARE && !hardware)
        verdict_fail(verdict, CHECK_REQUIRE, NO_EVIDENCE,
                     "The kernel does not use the hardware's sine, as __sinf, __cosf and __sincosf "
                     "do, and this exercise requires that.");
    return true;
}
