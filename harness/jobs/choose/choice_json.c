/* A choice, for other programs. */
#include "harness/jobs/choose/choice.h"
#include "harness/results/record_json.h"
#include "harness/support/numbers.h"
#include "harness/sweep/limits.h"

double candidate_error(const Candidate *candidate) {
    const Witness *failure = &candidate->broken.failure;
    return limit_measure(candidate->broken.kind,
                         exact_score(candidate->method->target, failure->x, failure->y));
}

static json_t *failure_json(const Candidate *candidate) {
    const Target target = candidate->method->target;
    const Witness *failure = &candidate->broken.failure;
    return json_pack("{so so ss ss so sb}", "x", json_hex(target.input->format, failure->x), "y",
                     json_hex(target.type->format, failure->y), "exact",
                     number_exact_hex(target, failure->x).text, "kind",
                     LIMIT_KIND_NAMES[candidate->broken.kind], "error",
                     json_error(candidate_error(candidate)), "exhaustive", candidate->very_first);
}

static json_t *candidate_json(const Candidate *candidate) {
    static const char *const VERDICTS[] = {[CANDIDATE_UNTRIED] = "untried",
                                           [CANDIDATE_FAILS] = "fails",
                                           [CANDIDATE_CHOSEN] = "chosen"};
    const Method *method = candidate->method;
    return json_pack("{ss sf ss so* so*}", "method", method->name, "rate", candidate->rate,
                     "verdict", VERDICTS[candidate->verdict], "table_size",
                     method->table ? json_integer(method->table_size) : NULL, "first_failure",
                     candidate->verdict == CANDIDATE_FAILS ? failure_json(candidate) : NULL);
}

json_t *choice_json(const Choice *choice, const Question *question) {
    const SweepRecord *proof = choice->proof;
    json_t *json =
        json_pack("{so so so}", "method", json_text_or_null(proof ? proof->method->name : NULL),
                  "max_abs", proof ? json_error(proof->max_abs) : json_null(), "max_ulp",
                  proof ? json_error(proof->max_ulp) : json_null());
    if (proof) {
        g_autofree char *source = choice_source(proof->method);
        json_object_update_new(
            json,
            json_pack("{so sb sI ss}", "table_size",
                      proof->method->table ? json_integer(proof->method->table_size) : json_null(),
                      "exhaustive", proof->exhaustive, "points",
                      (json_int_t)proof->tally->total.points, "cuda", source));
    }
    json_t *candidates = json_array();
    FOR_EACH_VALUE(const Candidate, candidate, choice->candidates)
        json_array_append_new(candidates, candidate_json(candidate));
    json_object_update_new(json,
                           json_pack("{so sb ss so}", "gpu", json_text_or_null(choice->card),
                                     "recorded_costs", choice->recorded, "pattern",
                                     PATTERN_NAMES[question->pattern], "candidates", candidates));
    return json;
}
