#include "harness/jobs/grader/class.h"

Class *class_new(const Exercise *exercise, const Device *device, size_t count, Progress progress) {
    Class *class = g_malloc0(sizeof *class + count * sizeof(Submission));
    *class = (Class){exercise, device, progress, NULL, count};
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
    Submission *one = &class->submissions[index];
    if (one->source)
        one->solution = solution_open(class->exercise, class->device->checker, one->source,
                                      &one->verdict, error);
    return !*error;
}

bool class_compile(Class *class, GError **error) {
    return parallel_for(class->count, (Loop){compile_one, class, class->progress, "compiling"},
                        error);
}

static bool check_one(size_t index, void *data, G_GNUC_UNUSED GError **error) {
    Class *class = data;
    Submission *one = &class->submissions[index];
    if (!one->solution)
        return true;
    for (Check check = CHECK_CONSTANT_MEMORY + 1; check < CHECK_COUNT; check++)
        g_clear_pointer(&one->verdict.reasons[check], g_free);
    check_solution(one->solution, class->suite, &one->verdict);
    return true;
}

void class_check(Class *class, const Suite *suite) {
    class->suite = suite;
    parallel_for(class->count, (Loop){check_one, class, class->progress, "checking"}, NULL);
}

static bool build_one(size_t index, void *data, GError **error) {
    Class *class = data;
    Submission *one = &class->submissions[index];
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
    for (Submission *one = class->submissions; one < class->submissions + class->count; one++) {
        if (verdict_reason(&one->verdict) || one->unconfirmed)
            continue;
        g_autoptr(GError) cause = NULL;
        g_autoptr(Solution) copy = solution_copy(one->solution, class->device, &cause);
        if (copy && check_again(copy, class->suite, &one->verdict, &cause))
            continue;
        if (cause->code == ERROR_FAULT)
            verdict_fail(&one->verdict, CHECK_GPU, NO_EVIDENCE,
                         "The kernel passes with its threads run in turn but not on the GPU: %s.",
                         cause->message);
        return fail(error, cause->code, "%s: %s", one->source->name, cause->message);
    }
    return true;
}
