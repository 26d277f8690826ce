#include "harness/results/recorded.h"

#include "harness/support/assets.h"

Results *recorded_results(GError **error) {
    const char *text = asset_text(RECORDED_ASSET);
    return results_parse(text, strlen(text), RECORDED_ASSET, error);
}

GArray *results_notable_inputs(const Results *results, Target target) {
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    FOR_EACH(const SweepRecord, record, results->sweeps) {
        if (!target_equal(record->tally->target, target))
            continue;
        witness_append(inputs, &record->tally->max_ulp);
        witness_append(inputs, &record->tally->max_abs);
        FOR_EACH_VALUE(const Limit, limit, record->limits)
            witness_append(inputs, &limit->failure);
    }
    return inputs;
}

GArray *results_all_notable_inputs(const GPtrArray *all, Target target) {
    GArray *inputs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    FOR_EACH(const Results, results, all) {
        g_autoptr(GArray) own = results_notable_inputs(results, target);
        g_array_append_vals(inputs, own->data, own->len);
    }
    return inputs;
}
