#include "harness/jobs/choose/choice_json.h"

#include "harness/jobs/choose/header.h"
#include "harness/results/record_json.h"
#include "harness/support/numbers.h"

static json_t *failure_json(const Candidate *candidate) {
    const Target target = candidate->target;
    const Witness *failure = &candidate->broken.failure;
    return json_pack("{ss so so ss ss so sb}", "fn", target.fn->name, "x",
                     json_hex(target.input->format, failure->x), "y",
                     json_hex(target.type->format, failure->y), "exact",
                     number_exact_hex(target, failure->x).text, "kind",
                     LIMIT_KIND_NAMES[candidate->broken.kind], "error",
                     json_error(candidate_error(candidate)), "exhaustive", candidate->very_first);
}

static json_t *table_size_json(const Candidate *candidate, const Question *question) {
    const int size = candidate->recipe ? candidate->recipe->entries : question->own->table_size;
    return size ? json_integer(size) : NULL;
}

/* One that has passed only samples is "untried", as all after the chosen one are. */
static json_t *candidate_json(const Candidate *candidate, const Question *question) {
    static const char *const VERDICTS[] = {[CANDIDATE_UNTRIED] = "untried",
                                           [CANDIDATE_PROMISING] = "untried",
                                           [CANDIDATE_FAILS] = "fails",
                                           [CANDIDATE_UNDECIDED] = "undecided",
                                           [CANDIDATE_CHOSEN] = "chosen"};
    json_t *json = json_pack(
        "{so sf sf ss sb sb sb sb so* so* so*}", "method", json_text_or_null(candidate->name),
        "rate", candidate->rate, "expected_rate", candidate->expected, "verdict",
        VERDICTS[candidate->verdict], "passed_samples",
        candidate->verdict == CANDIDATE_PROMISING || candidate->verdict == CANDIDATE_CHOSEN,
        "estimated", candidate->source == RATE_ESTIMATED, "timed", candidate->source == RATE_TIMED,
        "composed", candidate_is_composed(candidate), "table_size",
        table_size_json(candidate, question), "first_failure",
        candidate->verdict == CANDIDATE_FAILS && !candidate->reason ? failure_json(candidate)
                                                                    : NULL,
        "reason", candidate->reason ? json_text_or_null(candidate->reason) : NULL);
    memory_check_put_json(json, candidate->memory);
    return json;
}

static json_t *bound_json(double bound) {
    return isinf(bound) ? json_null() : json_real(bound);
}

/* True or false where that is established, and else null. */
static json_t *truth_json(bool established, bool refuted) {
    return established || refuted ? json_boolean(!refuted) : json_null();
}

static json_t *evidence_json(const Evidence *evidence, const Question *question) {
    static const char *const EFFECTS[] = {
        [FAST_MATH_SAME] = "same", [FAST_MATH_CHANGES] = "changes", [FAST_MATH_BREAKS] = "breaks"};
    const SweepRecord *first = evidence->records[0], *cosine = evidence->records[1];
    const Quarters *quarters = &evidence->quarters;
    json_t *json = json_pack(
        "{so so so sb sb sI so s{so so so} so so ss? sb}", "max_abs",
        json_error(evidence_worst(evidence, MEASURE_ABS)->max_abs), "max_ulp",
        json_error(evidence_worst(evidence, MEASURE_ULP)->max_ulp), "max_rel",
        json_error(evidence_worst(evidence, MEASURE_REL)->max_rel), "exhaustive", first->exhaustive,
        "proved", evidence_proves(evidence), "points", (json_int_t)first->tally->total.points,
        "expression", json_text_or_null(first->method->expression), "bound", "max_abs",
        bound_json(evidence_bound(evidence, MEASURE_ABS)), "max_ulp",
        bound_json(evidence_bound(evidence, MEASURE_ULP)), "max_rel",
        bound_json(evidence_bound(evidence, MEASURE_REL)), "bounded",
        truth_json(evidence_bounded(evidence), evidence_outside(evidence) > 0), "exact",
        truth_json(quarters->all, quarters->value.fn || quarters->sign.fn), "fast_math",
        EFFECTS[evidence->fast_math.effect], "portable", question->portable);
    if (cosine)
        json_object_update_new(json, json_pack("{so s{sf sI so}}", "cosine_expression",
                                               json_text_or_null(cosine->method->expression),
                                               "circle", "seen", evidence->circle, "points",
                                               (json_int_t)evidence->circle_points, "bound",
                                               bound_json(evidence_circle_bound(evidence))));
    return json;
}

json_t *choice_json(const Choice *choice, const Question *question) {
    const Candidate *chosen = choice->chosen;
    json_t *json = json_pack("{so sn sn}", "method",
                             json_text_or_null(chosen ? chosen->name : NULL), "max_abs", "max_ulp");
    if (chosen) {
        g_autofree char *header = choice_header(choice, question);
        json_object_update_new(json, evidence_json(choice->evidence, question));
        json_object_update_new(
            json, json_pack("{so? so sb}", "table_size", table_size_json(chosen, question), "cuda",
                            json_text_or_null(header), "composed", candidate_is_composed(chosen)));
    }
    json_t *candidates = json_array();
    FOR_EACH(const Candidate, candidate, choice->candidates)
        json_array_append_new(candidates, candidate_json(candidate, question));
    json_object_update_new(
        json,
        json_pack("{so sb ss ss* ss* so}", "gpu", json_text_or_null(choice->card), "recorded_costs",
                  choice->recorded, "pattern", PATTERN_NAMES[question->pattern], "left_out",
                  choice->left_out, "caveat", chosen ? choice->evidence->records[0]->caveat : NULL,
                  "candidates", candidates));
    return json;
}
