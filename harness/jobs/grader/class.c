#include "harness/jobs/grader/class.h"

Class *class_new(const Exercise *exercise, const Device *device, size_t count, Progress progress) {
    Class *class = g_malloc0(sizeof *class + count * sizeof(Entrant));
    *class = (Class){exercise, device, progress, count};
    return class;
}

void class_free(Class *class) {
    for (size_t i = 0; class && i < class->count; i++) {
        solution_free(class->entrants[i].solution);
        verdict_clear(&class->entrants[i].verdict);
    }
    g_free(class);
}

static void compile_entrant(const Class *class, Entrant *entrant, GError **error) {
    const Gpu *gpu = device_gpu(class->device);
    entrant->solution = solution_open(class->exercise, class->device->nvcc, entrant->source,
                                      &entrant->verdict, error);
    /* Other code in the file may not assemble. class_confirm then has nothing to run. */
    g_autoptr(GError) cause = NULL;
    if (gpu && entrant->solution && !solution_assemble(entrant->solution, gpu, &cause) &&
        cause->code == ERROR_MACHINE)
        g_propagate_error(error, g_steal_pointer(&cause));
}

bool class_compile(Class *class, GError **error) {
    GError *_Atomic failure = NULL;
    size_t done = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < class->count; i++) {
        g_autoptr(GError) cause = NULL;
        if (class->entrants[i].source && !failure)
            compile_entrant(class, &class->entrants[i], &cause);
#pragma omp critical(compiled)
        if (!failure)
            failure = g_steal_pointer(&cause);
        class_step(class, "compiling", &done, class->count);
    }
    if (!failure)
        return true;
    g_propagate_error(error, failure);
    return false;
}

void class_step(const Class *class, const char *label, size_t *done, size_t count) {
#pragma omp critical(step)
    if (class->progress)
        class->progress(label, (double)++*done / (double)count);
}

void class_check(Class *class, const Suite *suite) {
    size_t done = 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < class->count; i++) {
        Entrant *entrant = &class->entrants[i];
        class_step(class, "checking", &done, class->count);
        if (!entrant->solution)
            continue;
        for (Check check = CHECK_CONSTANT_MEMORY + 1; check < CHECK_COUNT; check++)
            g_clear_pointer(&entrant->verdict.reasons[check], g_free);
        check_solution(entrant->solution, suite, &entrant->verdict);
    }
}

bool class_confirm(Class *class, const Suite *suite, GError **error) {
    const Gpu *gpu = device_gpu(class->device);
    for (size_t i = 0; gpu && i < class->count; i++) {
        Entrant *entrant = &class->entrants[i];
        if (!verdict_passes(&entrant->verdict) || !entrant->solution->cubin)
            continue;
        g_autoptr(GError) cause = NULL;
        if (check_on_gpu(entrant->solution, gpu, suite, &entrant->verdict, &cause))
            continue;
        if (cause->code == ERROR_FAULT)
            verdict_fail(&entrant->verdict, CHECK_GPU, NO_EVIDENCE,
                         "The kernel passes with its threads run in turn but not on the GPU: %s.",
                         cause->message);
        return fail(error, cause->code, "%s: %s", entrant->source->name, cause->message);
    }
    return true;
}
