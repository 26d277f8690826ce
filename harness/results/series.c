#include "harness/results/series.h"

/* A cause leads if it is this many times the other. */
enum { LEAD = 4 };

/* Frequencies that were listed in a file are a number for each value of the parameter. */
static bool is_number(const char *period) {
    return period && text_matches(period, "(?i)^(0x[\\da-f.]+p|[\\d.]+e?)[-+]?\\d*$");
}

static bool follows(const SweepRecord *a, const SweepRecord *b) {
    const Method *before = a->method;
    const Method *after = b->method;
    return before->parameter.name &&
           g_strcmp0(before->parameter.name, after->parameter.name) == 0 &&
           (int64_t)before->parameter.value + 1 == after->parameter.value &&
           g_str_equal(before->name, after->name) &&
           (g_strcmp0(before->period, after->period) == 0 ||
            (is_number(before->period) && is_number(after->period))) &&
           before->target.fn == after->target.fn && before->target.input == after->target.input &&
           range_equal(a->tally->range, b->tally->range) &&
           g_strcmp0(before->angle, after->angle) == 0 && a->limits->len == b->limits->len;
}

SweepSeries series_at(const GPtrArray *sweeps, size_t start) {
    SweepSeries series = {(const SweepRecord *const *)sweeps->pdata + start, 1};
    while (start + series.count < sweeps->len &&
           follows(series.records[series.count - 1], series.records[series.count]))
        series.count++;
    return series;
}

Figures series_total(SweepSeries series) {
    Figures total = figures_empty();
    for (size_t i = 0; i < series.count; i++)
        figures_merge(&total, &series.records[i]->tally->total);
    return total;
}

MemoryCheck series_memory(SweepSeries series) {
    MemoryCheck total = series.records[0]->memory;
    for (size_t i = 1; i < series.count; i++)
        total.inputs += series.records[i]->memory.inputs;
    return total;
}

const SweepRecord *series_worst(SweepSeries series, Measure measure) {
    const SweepRecord *worst = series.records[0];
    for (size_t i = 1; i < series.count; i++)
        if (series.records[i]->maxima[measure] > worst->maxima[measure])
            worst = series.records[i];
    return worst;
}

const SweepRecord *series_worst_share(SweepSeries series, Cause cause) {
    const SweepRecord *worst = series.records[0];
    for (size_t i = 1; i < series.count; i++)
        if (series.records[i]->shares[cause].value > worst->shares[cause].value)
            worst = series.records[i];
    return worst;
}

const SweepRecord *series_first_failure(SweepSeries series, guint index) {
    const Format format = series.records[0]->tally->target.input->format;
    const SweepRecord *first = NULL;
    Witness earliest = {0};
    for (size_t i = 0; i < series.count; i++) {
        const Witness before = earliest;
        const Limit *limit = &g_array_index(series.records[i]->limits, Limit, index);
        if (!limit->dissent)
            witness_merge(format, &earliest, &limit->failure);
        if (earliest.found && (!before.found || before.x != earliest.x))
            first = series.records[i];
    }
    return first;
}

const char *series_advice(SweepSeries series) {
    const double angle = series_worst_share(series, CAUSE_ANGLE)->shares[CAUSE_ANGLE].value;
    const double function =
        series_worst_share(series, CAUSE_FUNCTION)->shares[CAUSE_FUNCTION].value;
    if (angle + function <= ldexp(LEAD, -series.records[0]->tally->target.type->format.precision))
        return "Neither needs mending: together they are within 4 ULP of a result near 1.";
    if (angle > LEAD * function)
        return "Mend the angle: a better function would leave most of the error.";
    if (function > LEAD * angle)
        return "Mend the function: a more exact angle of this size would leave most of the error.";
    return "Mend both: at angles of this size, mending one leaves an error of the same order.";
}
