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

static json_t *table_size_json(const Candidate *candidate) {
    const int size = candidate->recipe ? candidate->recipe->entries : candidate->method->table_size;
    return size ? json_integer(size) : NULL;
}

/* One that has passed only samples is "untried", as all after the chosen one are. */
static json_t *candidate_json(const Candidate *candidate) {
    static const char *const VERDICTS[] = {[CANDIDATE_UNTRIED] = "untried",
                                           [CANDIDATE_PROMISING] = "untried",
                                           [CANDIDATE_FAILS] = "fails",
                                           [CANDIDATE_UNDECIDED] = "undecided",
                                           [CANDIDATE_CHOSEN] = "chosen"};
    json_t *json = json_pack(
        "{so sf ss sb sb sb sb so* so*}", "method", json_text_or_null(candidate->method->name),
        "rate", candidate->rate, "verdict", VERDICTS[candidate->verdict], "passed_samples",
        candidate->verdict == CANDIDATE_PROMISING || candidate->verdict == CANDIDATE_CHOSEN,
        "estimated", candidate->source == RATE_ESTIMATED, "timed", candidate->source == RATE_TIMED,
        "composed", candidate->recipe != NULL, "table_size", table_size_json(candidate),
        "first_failure", candidate->verdict == CANDIDATE_FAILS ? failure_json(candidate) : NULL);
    memory_check_put_json(json, candidate->memory);
    return json;
}

json_t *choice_json(const Choice *choice, const Question *question) {
    const SweepRecord *proof = choice->proof;
    json_t *json =
        json_pack("{so so so}", "method", json_text_or_null(proof ? proof->method->name : NULL),
                  "max_abs", proof ? json_error(proof->max_abs) : json_null(), "max_ulp",
                  proof ? json_error(proof->max_ulp) : json_null());
    if (proof) {
        g_autofree char *header = choice_header(choice, question);
        g_autofree char *expression = choice_expression(choice);
        json_t *size = table_size_json(choice->chosen);
        json_object_update_new(
            json,
            json_pack("{so sb sI so so sb}", "table_size", size ? size : json_null(), "exhaustive",
                      proof->exhaustive, "points", (json_int_t)proof->tally->total.points, "cuda",
                      json_text_or_null(header), "expression", json_text_or_null(expression),
                      "composed", choice->chosen->recipe != NULL));
    }
    json_t *candidates = json_array();
    FOR_EACH(const Candidate, candidate, choice->candidates)
        json_array_append_new(candidates, candidate_json(candidate));
    json_object_update_new(
        json, json_pack("{so sb ss ss* ss* so}", "gpu", json_text_or_null(choice->card),
                        "recorded_costs", choice->recorded, "pattern",
                        PATTERN_NAMES[question->pattern], "left_out", choice->left_out, "caveat",
                        proof ? proof->caveat : NULL, "candidates", candidates));
    return json;
}
