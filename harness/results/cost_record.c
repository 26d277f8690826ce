#include "harness/results/cost_record.h"

#include "harness/results/record_json.h"

const char *const BOUND_NAMES[BOUND_COUNT + 1] = {
    [BOUND_ARITHMETIC] = "arithmetic", [BOUND_MEMORY] = "memory"};

const char *const PATTERN_NAMES[PATTERN_COUNT + 1] = {
    [PATTERN_EQUAL] = "equal",   [PATTERN_CONSECUTIVE] = "consecutive",
    [PATTERN_RANDOM] = "random", [PATTERN_STRIDE] = "stride",
    [PATTERN_LARGE] = "large",
};

CostRecord *cost_record_new(const Method *method) {
    CostRecord *record = g_new0(CostRecord, 1);
    record->method = method_copy(method);
    return record;
}

void cost_record_free(CostRecord *record) {
    method_free(record->method);
    g_free(record->estimated_for);
    g_free(record);
}

/* Timings do not repeat to more than four digits. */
static json_t *rate_number(double rate) {
    return json_real(number_round(rate, 4, MPFR_RNDN));
}

json_t *cost_to_json(const CostRecord *record) {
    json_t *json = json_object();
    method_put_json(json, record->method);
    if (record->estimated_for)
        json_object_update_new(json, json_pack("{sb so}", "estimated", true, "estimated_for",
                                               json_text_or_null(record->estimated_for)));
    for (Bottleneck bound = 0; bound < BOUND_COUNT; bound++) {
        json_t *rates = json_object();
        for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
            const Rate rate = record->rates[bound][pattern];
            if (rate.median > 0)
                json_object_set_new(rates, PATTERN_NAMES[pattern],
                                    json_pack("{so so so}", "median", rate_number(rate.median),
                                              "min", rate_number(rate.least), "max",
                                              rate_number(rate.most)));
        }
        json_object_set_new(json, BOUND_NAMES[bound], rates);
    }
    return json;
}

CostRecord *cost_from_json(Field field) {
    g_autoptr(Method) method = method_from_json(field);
    CostRecord *record = cost_record_new(method);
    record->estimated_for = field_copy(field_optional(field, "estimated_for"), NULL);
    for (Bottleneck bound = 0; bound < BOUND_COUNT; bound++) {
        for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
            const Field rate =
                field_optional(field_optional(field, BOUND_NAMES[bound]), PATTERN_NAMES[pattern]);
            record->rates[bound][pattern] = (Rate){field_amount(field_required(rate, "median")),
                                                   field_amount(field_required(rate, "min")),
                                                   field_amount(field_required(rate, "max"))};
        }
    }
    return record;
}
