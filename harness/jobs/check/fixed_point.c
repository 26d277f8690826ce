#include "harness/jobs/check/fixed_point.h"

#include "harness/support/numbers.h"

/* The least peak that is taken for a scale. */
enum { LEAST_SCALE = 7 };

bool fixed_point_suspected(const Assessment *assessment, json_t *list) {
    const Format format = assessment->record->tally->target.type->format;
    double peak = 0;
    FOR_EACH_VALUE(const Row, row, assessment->sample) {
        const double y = bits_value(format, row->y);
        if (!isfinite(y) || y != rint(y))
            return false;
        peak = fmax(peak, fabs(y));
    }
    if (peak < LEAST_SCALE)
        return false;
    json_t *text = json_sprintf("All outputs looked at are integers, of up to %.0f. If they are "
                                "fixed-point values, give --scale with the one that stands for 1; "
                                "and for an integer phase, --period with its steps to the turn.",
                                peak);
    json_array_append_new(
        list, json_pack("{ss so sf}", "kind", "fixed_point", "text", text, "peak", peak));
    return true;
}

json_t *fixed_point_diagnose(const Assessment *assessment, double scale) {
    const Target target = assessment->record->tally->target;
    const Witness *worst = &assessment->wrong_step;
    const double steps = assessment->record->max_abs * scale;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "In steps of 1/%.10g, the greatest error is %s, and %s of the outputs %s not "
                    "the nearest integer.",
                    scale, number_error(steps, 6).text, number_count(assessment->wrong_steps).text,
                    assessment->wrong_steps == 1 ? "is" : "are");
    if (worst->found)
        g_string_append_printf(
            text, " The worst is at x = %s, which gives %.10g and should give %.0f.",
            number_decimal(target.input->format, worst->x).text, bits_double(worst->y) * scale,
            rint(bits_double(exact_rounded(target, worst->x)) * scale) + 0.0);
    return json_pack("[{ss ss sf so so}]", "kind", "steps", "text", text->str, "scale", scale,
                     "max_steps", json_error(steps), "rows", json_count(assessment->wrong_steps));
}
