#include "harness/cli/print_tolerance.h"

#include "harness/cli/print_sweep.h"
#include "harness/cli/progress.h"

#include <stdio.h>

#define ONLY_SAMPLES "but only at the samples tried: another input may need more."

/* Without a table, and with one. */
static const char *const TIER_CONTENTS[2][TIER_COUNT] = {
    {[TIER_TIGHT] = "evenly spaced",
     [TIER_LOOSE] = "fractions of a turn, their neighbours, every binade, worst inputs"},
    {[TIER_TIGHT] = "an eighth of a step past each entry",
     [TIER_LOOSE] = "table angles, their neighbours, ties, tiny values, worst inputs"},
};

/* The error, and its margin as a multiple of the tier's tolerance. */
static Text tier_cell(const GraderRecord *record, const SolutionRecord *solution, int tier) {
    const double error = solution->tier_errors[tier];
    if (!isfinite(error))
        return text_printf("%s", isnan(error) ? "faults" : "NaN or inf");
    return text_printf("%-8.3g %6.2fx", error, error / record->tiers[tier].atol);
}

static void print_solutions(const GraderRecord *record) {
    g_autoptr(Table) table =
        table_headed("\tsolution\tmax abs\ttight: error / atol\tloose: error / atol\tcaught by");
    FOR_EACH(const SolutionRecord, solution, record->solutions) {
        g_autofree char *name = printable(solution->name);
        g_autofree char *checks = g_strjoinv(", ", solution->caught_by);
        table_row(table, "%s\t%s\t%s\t%s\t%s\t%s", solution->valid ? "accept" : "reject", name,
                  isfinite(solution->max_abs) ? number_error(solution->max_abs, 6).text : "-",
                  tier_cell(record, solution, TIER_TIGHT).text,
                  tier_cell(record, solution, TIER_LOOSE).text,
                  *checks || solution->valid ? checks : "NOTHING");
    }
    table_print(table, "");
}

static void print_conclusions(const GraderRecord *record) {
    g_autoptr(GString) unseen = g_string_new(NULL);
    FOR_EACH(const SolutionRecord, solution, record->solutions) {
        if (solution->valid && *solution->caught_by)
            print_wrapped("", "FAIL: %s is in accept/ and fails. %s", solution->name,
                          solution->reason);
        else if (!solution->valid && !*solution->caught_by)
            print_wrapped("",
                          "FAIL: nothing tells %s from a right solution. Move it to accept/, or "
                          "make the exercise stricter by removing the solutions that err as much.",
                          solution->name);
        else if (grader_values_miss(record, solution))
            list_printf(unseen, "%s", solution->name);
    }
    if (!grader_misjudged(record, true) && !grader_misjudged(record, false))
        puts("Every accepted solution passes, and every rejected one fails.");
    if (unseen->len)
        print_wrapped("",
                      "Values alone cannot catch %s: they need the checks of 'sinescope grade'.",
                      unseen->str);
}

static Text coverage(bool exhaustive, uint64_t points) {
    return text_printf(exhaustive ? "all %s values" : "%s samples, so errors are lower bounds",
                       number_count(points).text);
}

void print_tolerance(const GraderRecord *record) {
    const Format format = record->type->format;
    g_autofree char *with = record->table
                                ? g_strdup_printf(" with %s[%d]", record->table, record->table_size)
                                : g_strdup("");
    print_wrapped("", "%s: %s by %s%s, %s to %s %s", record->exercise, record->fn, record->kernel,
                  with, number_decimal(format, record->range.lo).text,
                  number_decimal(format, record->range.hi).text, record->unit->title);
    printf("Each accepted solution ran on %s.\n",
           coverage(record->exhaustive, record->points).text);
    print_memory_check("each", record->memory);
    printf("\natol %g, rtol 0\n", record->tiers[TIER_LOOSE].atol);
    print_wrapped("  ", "%s", record->reason);
    if (!record->exhaustive)
        puts("  This passes the accepted solutions, " ONLY_SAMPLES);
    putchar('\n');

    g_autoptr(Table) table = table_headed("tier\tatol\tworst valid\tangles");
    for (int i = 0; i < TIER_COUNT; i++) {
        const TierRecord *tier = &record->tiers[i];
        table_row(table, "%s\t%g\t%.6g\t%s: %s", TIER_NAMES[i], tier->atol, tier->max_abs,
                  number_count(tier->count).text, TIER_CONTENTS[record->table != NULL][i]);
    }
    table_print(table, "");
    putchar('\n');
    print_solutions(record);
    putchar('\n');
    print_conclusions(record);
}

void print_audit(const Exercise *exercise, const Audit *audit) {
    printf("\nAudit of atol %g, rtol %g: %s\n", audit->atol, audit->rtol,
           audit_holds(audit) ? "as good as one tolerance can be" : "FAIL");
    g_autoptr(Table) fails = table_new();
    FOR_EACH_VALUE(const Misjudged, found, audit->fails_valid) {
        g_autofree char *name = printable(found->solution->name);
        table_row(fails, "%s\tat %s\tgives %.6g\tfor %.6g\t%s", name,
                  exercise_angle_text(exercise, found->x).text, found->y, found->expected,
                  found->by_table_error ? "only if the table is off" : "");
    }
    printf("  Valid solutions that it fails: %u\n", fails->len);
    table_print(fails, "    ");

    g_autoptr(Table) passes = table_new();
    FOR_EACH_VALUE(const Misjudged, found, audit->passes_wrong) {
        g_autofree char *name = printable(found->solution->name);
        g_autofree char *checks = g_strjoinv(", ", found->solution->caught_by);
        table_row(passes, "%s\t%s%s", name,
                  found->avoidable ? "the recommended atol catches it"
                  : *checks        ? "needs "
                                   : "nothing catches it",
                  found->avoidable ? "" : checks);
    }
    printf("  Wrong solutions that it passes: %u\n", passes->len);
    table_print(passes, "    ");
}

/* Says for which inputs the thresholds hold. */
static void print_validity(SweepSeries series, const Thresholds *thresholds) {
    const SweepRecord *record = series.records[0];
    printf("Any one of these passes it against correctly rounded expected values");
    if (record->exhaustive)
        puts(".");
    else if (isfinite(thresholds->proved_abs) && isfinite(thresholds->proved_ulp))
        puts(",\nand they hold for every input: they come from the bounds of 'sinescope prove'.");
    else if (isfinite(thresholds->proved_abs))
        puts(".\nThe first is proved for every input. The others hold only at the samples tried.");
    else
        puts(",\n" ONLY_SAMPLES);
    if (record->exhaustive)
        return;
    if (record->unproved) {
        g_autofree char *reason = printable(record->unproved);
        print_wrapped("", "Not proved: %s", reason);
    } else if (series.count > 1 && record->method->target.input == &TYPES[TYPE_F64]) {
        puts("Not proved: that takes a run for each value of --for.");
    }
}

/* What a threshold comes from: the proved bound, or else the sweep's worst input. */
static char *basis(const SweepRecord *record, Measure measure, double proved, int digits) {
    const Text attained = number_error(record->maxima[measure], digits);
    if (isfinite(proved))
        return g_strdup_printf("error %s attained, %.*g proved", attained.text, digits,
                               number_round(proved, digits, MPFR_RNDU));
    return g_strdup_printf("largest%s %s %s", measure == MEASURE_ABS ? " error" : "", attained.text,
                           place_text(record, record->tally->worst[measure].x).text);
}

void print_thresholds(SweepSeries series, const Thresholds *thresholds) {
    const SweepRecord *record = series_worst(series, MEASURE_ABS);
    const SweepRecord *by_ulp = series_worst(series, MEASURE_ULP);
    const Figures total = series_total(series);
    const Target target = record->method->target;
    const Format format = target.input->format;
    const Tally *tally = record->tally;
    print_wrapped("", "%s, %s to %s %s: %s", record->method->name,
                  number_decimal(format, tally->range.lo).text,
                  number_decimal(format, tally->range.hi).text,
                  record->method->period ? "in x" : target.unit->title,
                  coverage(record->exhaustive, total.points).text);
    print_memory_check("the code", series_memory(series));
    if (!thresholds) {
        printf("FAIL: no tolerance passes it, since %s results are NaN or infinite.\n",
               number_count(total.nonfinite).text);
        return;
    }
    print_validity(series, thresholds);
    putchar('\n');
    g_autofree char *absolute = basis(record, MEASURE_ABS, thresholds->proved_abs, 6);
    g_autofree char *in_ulps = basis(by_ulp, MEASURE_ULP, thresholds->proved_ulp, 7);
    g_autoptr(Table) table = table_new();
    table_row(table, "absolute\tatol %g, rtol 0\t%s, plus half an ULP of rounding",
              thresholds->atol, absolute);
    if (thresholds->rtol > 0)
        table_row(table, "relative\trtol %g, atol %g\tthat atol is for subnormal results",
                  thresholds->rtol, thresholds->rtol_floor);
    else
        table_row(table, "relative\tnone\tnear a zero the error is as large as the value");
    table_row(table, "ULP distance\t%s\tgoogletest's FLOAT_EQ and DOUBLE_EQ allow 4",
              number_count(thresholds->ulp_distance).text);
    table_row(table, "ULP error\t%s\tagainst exact values: %s",
              number_error(thresholds->ulp, 2).text, in_ulps);
    table_print(table, "  ");
}

void print_method_audit(const MethodAudit *audit) {
    printf("\nAudit of atol %g, rtol %g against exact values, not rounded ones: %s\n", audit->atol,
           audit->rtol, audit->holds ? "it passes the method" : "FAIL");
    if (audit->holds && !audit->record->exhaustive)
        puts(audit->proved
                 ? "  That is proved for every input."
                 : "  That holds at the samples tried, and is not proved for other inputs.");
    if (isfinite(audit->needed_atol))
        print_wrapped("  ", "Beside this rtol the method needs atol %s, %s.",
                      number_error(audit->needed_atol, 3).text,
                      place_text(audit->record, audit->x).text);
    puts(audit->zeros_pass
             ? "  Outputs that are all 0 would pass too, so it tests nothing on this range."
             : "  Outputs that are all 0 would fail.");
}
