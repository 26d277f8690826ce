#include "harness/jobs/grader/class.h"

Class *class_new(const Exercise *exercise, const Device *device, bool own, size_t count,
                 Progress progress) {
    Class *class = g_malloc0(sizeof *class + count * sizeof(Entrant));
    *class = (Class){exercise, device, own, progress, NULL, count};
    return class;
}

void class_free(Class *class) {
    for (size_t i = 0; class && i < class->count; i++) {
        solution_free(class->submissions[i].solution);
        verdict_clear(&class->submissions[i].verdict);
    }
    g_free(class);
}

static bool compile_one(size_t index, void *data, GError **error) {
    Class *class = data;
    Entrant *one = &class->submissions[index];
    if (one->source)
        one->solution =
            solution_open(class->exercise, class->device->checker, one->source,
                          class->own && class->exercise->kernels_alone, &one->verdict, error);
    return !*error;
}

/* Flags that nvcc refuses are no solution's fault. */
bool class_compile(Class *class, GError **error) {
    const char *flags = class->exercise->flags;
    const Compilation nothing = {.source = "", .flags = flags, .arch = EXERCISE_ARCH};
    g_autofree char *ptx = flags ? nvcc_ptx(class->device->nvcc, &nothing, error) : NULL;
    if (flags && !ptx)
        return fail_within(error, "with the nvcc flags %s, even without a solution: ", flags);
    return parallel_for(class->count, (Loop){compile_one, class, class->progress, "compiling"},
                        error);
}

/* A pass, or a failure that the last bits may cause, stands only if the variants agree. */
static bool check_variants(const Class *class, Entrant *one, GError **error) {
    const Check first = verdict_first(&one->verdict);
    const bool passed = first == CHECK_COUNT;
    if (!one->verdict.caveat ||
        (!passed && first != CHECK_TABLE_BOUNDS && (first < CHECK_TIGHT || first > CHECK_OTHER_N)))
        return true;
    for (unsigned i = 0; i < VARIANTS; i++) {
        g_auto(Verdict) other = {0};
        g_autoptr(Solution) variant =
            solution_open(class->exercise, &class->device->checker->variants[i], one->source,
                          one->solution->kernel_alone, &other, error);
        if (*error || (variant && !other.caveat &&
                       !check_solution(variant, class->suite, false, &other, error)))
            return false;
        if (!variant || other.caveat || passed == (verdict_reason(&other) != NULL))
            verdict_fail(&one->verdict, CHECK_UNSUPPORTED, NO_EVIDENCE,
                         "The verdict could be another on a GPU, so it needs grading by hand. %s",
                         other.caveat ? other.caveat : one->verdict.caveat);
    }
    return true;
}

static bool check_one(size_t index, void *data, GError **error) {
    Class *class = data;
    Entrant *one = &class->submissions[index];
    if (!one->solution)
        return true;
    for (Check check = CHECK_CONSTANT_MEMORY + 1; check < CHECK_COUNT; check++)
        g_clear_pointer(&one->verdict.reasons[check], g_free);
    return check_solution(one->solution, class->suite, !class->own, &one->verdict, error) &&
           check_variants(class, one, error);
}

bool class_check(Class *class, const Suite *suite, GError **error) {
    class->suite = suite;
    return parallel_for(class->count, (Loop){check_one, class, class->progress, "checking"}, error);
}

static bool build_one(size_t index, void *data, GError **error) {
    Class *class = data;
    Entrant *one = &class->submissions[index];
    g_autoptr(GError) cause = NULL;
    if (verdict_reason(&one->verdict) || solution_build(one->solution, class->device, &cause))
        return true;
    one->unconfirmed = true;
    return cause->code != ERROR_MACHINE || fail(error, cause->code, "%s", cause->message);
}

bool class_confirm(Class *class, GError **error) {
    if (class->device == class->device->checker)
        return true;
    if (!parallel_for(class->count, (Loop){build_one, class, class->progress, "assembling"}, error))
        return false;
    for (Entrant *one = class->submissions; one < class->submissions + class->count; one++) {
        if (verdict_reason(&one->verdict) || one->unconfirmed)
            continue;
        g_autoptr(GError) cause = NULL;
        g_autoptr(Solution) copy = solution_copy(one->solution, class->device, &cause);
        if (copy && check_again(copy, class->suite, &one->verdict, &cause))
            continue;
        if (cause->code == ERROR_FAULT)
            verdict_fail(&one->verdict, CHECK_GPU, NO_EVIDENCE,
                         "The kernel passes with its warps run in turn but not on the GPU: %s.",
                         cause->message);
        return fail(error, cause->code, "%s: %s", one->source->name, cause->message);
    }
    return true;
}
