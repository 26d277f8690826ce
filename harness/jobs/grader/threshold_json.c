#include "harness/jobs/grader/threshold_json.h"

#include "harness/support/numbers.h"

json_t *thresholds_json(const SweepRecord *record, const Thresholds *thresholds) {
    const Format format = record->method->target.input->format;
    const Tally *tally = record->tally;
    const Thresholds *t = thresholds;
    g_autoptr(json_t) name = json_text_or_null(record->method->name);
    g_autoptr(json_t) atol = t ? json_error(t->atol) : json_null();
    g_autoptr(json_t) max_abs = json_error(record->max_abs);
    return json_pack(
        "{sO s{ss ss} sI sb sO so so so so sO so s[{ss sO}] s[{sO sb sO s[]}]}", "method", name,
        "range", "lo", number_hex(format, tally->range.lo).text, "hi",
        number_hex(format, tally->range.hi).text, "points", (json_int_t)tally->total.points,
        "exhaustive", record->exhaustive, "atol", atol, "rtol", json_error(t ? t->rtol : 0),
        "rtol_floor", json_error(t ? t->rtol_floor : 0), "ulp",
        t ? json_error(t->ulp) : json_null(), "ulp_distance",
        t ? json_integer((json_int_t)MIN(t->ulp_distance, INT64_MAX)) : json_null(), "max_abs",
        max_abs, "max_ulp", json_error(record->max_ulp), "tiers", "name", "range", "atol", atol,
        "solutions", "name", name, "valid", true, "max_abs", max_abs, "caught_by");
}
