#include "harness/jobs/grader/tolerance/audit.h"

static void audit_valid(Audit *audit, const SweptSolution *one) {
    const Exercise *exercise = one->solution->exercise;
    const Finding *finding = &one->findings.excess;
    Misjudged found = {one->record, .x = finding_angle(finding)};
    double error;
    found.y = finding_result(finding, &error);
    found.expected = exercise_expected(finding->output, found.x);
    found.needed_atol = error - audit->rtol * fabs(exercise_exact(finding->output, found.x));
    found.by_table_error = found.needed_atol <= audit->atol;
    const double gain = table_gain(one->seen);
    if (found.needed_atol + gain * exercise->table_error > audit->atol)
        g_array_append_val(audit->fails_valid, found);
}

static bool passes(const Observations *seen, double atol, double rtol) {
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        /* After a fault the values are anyone's guess, so no tolerance can be relied on. */
        Findings findings = {0};
        if (!isnan(findings_add_tier(&findings, seen, tier, rtol)) &&
            findings.excess.witness.key > atol)
            return false;
    }
    return true;
}

Audit *audit_new(const Derivation *derivation, double atol, double rtol) {
    Audit *audit = g_new(Audit, 1);
    *audit = (Audit){exercise_format(derivation->exercise), atol, rtol,
                     g_array_new(FALSE, FALSE, sizeof(Misjudged)),
                     g_array_new(FALSE, FALSE, sizeof(Misjudged))};
    const double recommended = derivation->record->tiers[TIER_LOOSE].atol;
    for (size_t i = 0; i < derivation->count; i++) {
        const SolutionRecord *record = derivation->swept[i].record;
        const Observations *seen = derivation->swept[i].seen;
        if (!record)
            continue;
        if (record->valid && !*record->caught_by) {
            audit_valid(audit, &derivation->swept[i]);
        } else if (!record->valid && passes(seen, atol, rtol)) {
            const Misjudged found = {record, .avoidable = !passes(seen, recommended, 0)};
            g_array_append_val(audit->passes_wrong, found);
        }
    }
    return audit;
}

void audit_free(Audit *audit) {
    g_array_unref(audit->fails_valid);
    g_array_unref(audit->passes_wrong);
    g_free(audit);
}

bool audit_holds(const Audit *audit) {
    FOR_EACH_VALUE(const Misjudged, found, audit->passes_wrong)
        if (found->avoidable)
            return false;
    return !audit->fails_valid->len;
}

static json_t *hex(const Audit *audit, double value) {
    return json_hex(audit->format, exact_round_double(audit->format, value, MPFR_RNDN));
}

json_t *audit_to_json(const Audit *audit) {
    json_t *fails = json_array();
    FOR_EACH_VALUE(const Misjudged, found, audit->fails_valid)
        json_array_append_new(fails,
                              json_pack("{ss so so so so sb}", "name", found->solution->name, "x",
                                        hex(audit, found->x), "y", hex(audit, found->y), "expected",
                                        hex(audit, found->expected), "needed_atol",
                                        json_error(fmax(found->needed_atol, 0)), "by_table_error",
                                        found->by_table_error));
    json_t *wrong = json_array();
    FOR_EACH_VALUE(const Misjudged, found, audit->passes_wrong)
        json_array_append_new(wrong, json_pack("{ss sb}", "name", found->solution->name,
                                               "avoidable", found->avoidable));
    return json_pack("{sf sf sb so so}", "atol", audit->atol, "rtol", audit->rtol, "holds",
                     audit_holds(audit), "fails_valid", fails, "passes_wrong", wrong);
}
