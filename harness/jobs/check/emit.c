#include "harness/jobs/check/emit.h"

#include "harness/results/recorded.h"
#include "harness/sweep/plan.h"

static int by_value(const void *a, const void *b, void *format) {
    const int64_t left = range_place(*(Format *)format, *(const uint64_t *)a);
    const int64_t right = range_place(*(Format *)format, *(const uint64_t *)b);
    return (left > right) - (left < right);
}

GArray *emit_inputs(Target target, Range range, uint64_t samples, uint64_t seed, GError **error) {
    g_autoptr(Results) recorded = recorded_results(error);
    if (!recorded)
        return NULL;
    g_autoptr(GArray) chosen = results_notable_inputs(recorded, target);
    g_autoptr(Tally) tally = tally_new(target, range);
    g_autoptr(Plan) plan = plan_new(tally, samples, seed);
    Format format = target.type->format;
    plan_append_inputs(plan, format, chosen);
    GArray *inputs = plan_hard_inputs(target, range, chosen);
    g_array_sort_with_data(inputs, by_value, &format);
    return inputs;
}
