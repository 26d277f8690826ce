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

static json_t *candidate_json(const Candidate *candidate) {
    static const char *const VERDICTS[] = {[CANDIDATE_UNTRIED] = "untried",
                                           [CANDIDATE_FAILS] = "fails",
                                           [CANDIDATE_CHOSEN] = "chosen"};
    const Method *method = candidate->method;
    const Format format = method->target.type->format;
    const Witness *failure = &candidate->broken.failure;
    json_t *json = json_pack("{ss sf ss}", "method", method->name, "rate", candidate->rate,
                             "verdict", VERDICTS[candidate->verdict]);
    if (method->table)
        json_object_set_new(json, "table_size", json_integer(method->table_size));
    if (candidate->verdict == CANDIDATE_FAILS)
        json_object_set_new(json, "first_failure",
                            json_pack("{ss ss ss ss so sb}", "x",
                                      number_hex(method->target.input->format, failure->x).text,
                                      "y", number_hex(format, failure->y).text, "exact",
                                      number_exact_hex(method->target, failure->x).text, "kind",
                                      LIMIT_KIND_NAMES[candidate->broken.kind], "error",
                                      json_error(candidate_error(candidate)), "exhaustive",
                                      candidate->very_first));
    return json;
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
    for (guint i = 0; i < choice->candidates->len; i++)
        json_array_append_new(candidates,
                              candidate_json(&g_array_index(choice->candidates, Candidate, i)));
    json_object_update_new(json,
                           json_pack("{so sb ss so}", "gpu", json_text_or_null(choice->card),
                                     "recorded_costs", choice->recorded, "pattern",
                                     PATTERN_NAMES[question->pattern], "candidates", candidates));
    return json;
}
