#include "harness/cli/print_sweep.h"

#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/support/numbers.h"
#include "harness/sweep/limits.h"

const Option OPTION_DETAILS = {"details", 0, NULL,
                               "also print the histogram, the binades and the special values"};

static void add_witness(Table *table, Target target, const Witness *witness) {
    const Format format = target.type->format;
    table_row(table, "\t  x      %s\t%s", number_decimal(target.input->format, witness->x).text,
              number_hex(target.input->format, witness->x).text);
    table_row(table, "\t  result %s\t%s", number_decimal(format, witness->y).text,
              number_hex(format, witness->y).text);
    table_row(table, "\t  exact  %s", number_exact_decimal(target, witness->x).text);
}

static void add_maxima(Table *table, const SweepRecord *record) {
    const Tally *tally = record->tally;
    const char *caution = record_complete(record) ? "" : " (of those tried: a lower bound)";
    if (!tally->max_ulp.found)
        return;
    table_row(table, "max ULP error\t%s%s", number_error(record->max_ulp, 7).text, caution);
    add_witness(table, tally->target, &tally->max_ulp);
    table_row(table, "max abs error\t%s%s", number_error(record->max_abs, 6).text, caution);
    add_witness(table, tally->target, &tally->max_abs);
    table_row(table, "max ULP distance\t%s%s",
              tally->total.nonfinite ? "unbounded" : number_count(tally->total.max_distance).text,
              caution);
}

static void add_counts(Table *table, const Tally *tally) {
    const Figures *total = &tally->total;
    const bool underflowed = tally->squares == 0 && figures_max_abs(total) > 0;
    if (tally->weight > 0 && !underflowed &&
        !range_is_all(tally->target.input->format, tally->range))
        table_row(table, "RMS error\t%s", number_error(tally_rms(tally), 4).text);
    table_row(table, "misrounded\t%s (%.3g%%)", number_count(total->misrounded).text,
              100 * (double)total->misrounded / (double)MAX(total->points, 1));
    table_row(table, "NaN or infinite\t%s", number_count(total->nonfinite).text);
    table_row(table, "outside [-1, 1]\t%s", number_count(total->outside).text);
    if (tally->mirrored)
        table_row(table, "%s symmetry\tbroken by %s of %s pairs",
                  tally->target.fn->odd ? "odd" : "even", number_count(tally->asymmetric).text,
                  number_count(tally->mirrored).text);
    table_row(table, "digest\t%s", number_digest(total->digest).text);
}

static void add_checks(Table *table, const SweepRecord *record) {
    const Target target = record->tally->target;
    FOR_EACH_VALUE(const Limit, limit, record->limits) {
        if (limit->role != LIMIT_CHECK)
            continue;
        if (!limit->failure.found) {
            table_row(table, "PASS\t%s <= %.10g at every input%s", LIMIT_TITLES[limit->kind],
                      limit->value, record_complete(record) ? "" : " tried");
            continue;
        }
        const Score score = exact_score(target, limit->failure.x, limit->failure.y);
        table_row(table, "FAIL\t%s > %.10g; it is %s at the first failing input%s",
                  LIMIT_TITLES[limit->kind], limit->value,
                  number_error(limit_measure(limit->kind, score), 7).text,
                  record_complete(record) ? "" : " tried");
        add_witness(table, target, &limit->failure);
    }
}

static void print_apart(const Table *table) {
    putchar('\n');
    table_print(table, "");
}

static void print_histogram(const Tally *tally) {
    g_autoptr(Table) table = table_headed("ULP error up to\tpoints");
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        if (tally->histogram[bin])
            table_row(table, "%s\t%s", number_error(histogram_edge(bin), 9).text,
                      number_count(tally->histogram[bin]).text);
    print_apart(table);
}

static void print_binades(const Tally *tally) {
    const Format format = tally->target.input->format;
    g_autoptr(Table) table = table_headed("|x| from\tpoints\tmax ULP\tmax abs\tmisrounded");
    for (int binade = 0; binade < binade_count(format); binade++) {
        const Figures *figures = &tally->binades[binade];
        if (figures->points)
            table_row(table, "2^%d\t%s\t%s\t%s\t%s", binade + format_etiny(format),
                      number_count(figures->points).text, number_error(figures->max_ulps, 6).text,
                      number_error(figures_max_abs(figures), 6).text,
                      number_count(figures->misrounded).text);
    }
    print_apart(table);
}

static void print_specials(const SweepRecord *record) {
    const Target target = record->tally->target;
    const Format format = target.type->format;
    g_autoptr(Table) table = table_headed("special input\tx\tresult\tcorrectly rounded");
    FOR_EACH_VALUE(const Special, special, record->specials) {
        const uint64_t rounded = exact_rounded(target, special->x);
        const bool same =
            special->y == rounded || (bits_nan(format, special->y) && bits_nan(format, rounded));
        table_row(table, "%s\t%s\t%s\t%s", special->label,
                  number_decimal(target.input->format, special->x).text,
                  number_decimal(format, special->y).text,
                  same ? "the same" : number_decimal(format, rounded).text);
    }
    if (record->specials->len)
        print_apart(table);
}

void print_sweep(const SweepRecord *record, const Environment *environment, bool details) {
    const Method *method = record->method;
    const Tally *tally = record->tally;
    const Format format = method->target.input->format;
    const char *device = environment->gpu ? environment->gpu : environment->cpu;
    g_autoptr(Table) table = table_new();
    table_row(table, "method\t%s: %s of %s %s%s%s", method->name, method->target.fn->name,
              method->target.type->title, method->target.unit->title,
              *method->flags ? ", with " : "", method->flags);
    if (method->table_size)
        table_row(table, "table\t%d entries", method->table_size);
    table_row(table, "range\t%s to %s", number_decimal(format, tally->range.lo).text,
              number_decimal(format, tally->range.hi).text);
    if (record->scope == SCOPE_HUNT)
        table_row(table, "points\t%s with repeats, searched with seed %" G_GUINT64_FORMAT,
                  number_count(tally->total.points).text, record->seed);
    else if (record_complete(record) || !record->samples)
        table_row(table, "points\t%s%s", number_count(tally->total.points).text,
                  record_complete(record) ? ", exhaustive" : "");
    else
        table_row(table, "points\t%s, sampled with seed %" G_GUINT64_FORMAT,
                  number_count(tally->total.points).text, record->seed);
    if (record->shard.count > 1)
        table_row(table, "shard\t%u/%u: these figures are of this part alone", record->shard.index,
                  record->shard.count);
    add_maxima(table, record);
    if (record->scope != SCOPE_HUNT) /* its counts are of no fair or distinct inputs */
        add_counts(table, tally);
    if (device && environment->nvcc)
        table_row(table, "measured\ton %s (%s), nvcc %s, in %.3g s", device, record->backend,
                  environment->nvcc, record->seconds);
    add_checks(table, record);
    table_print(table, "");
    if (details) {
        print_histogram(tally);
        print_binades(tally);
        print_specials(record);
    }
}

/* A line for each sweep. */
static void print_summary(const Results *results) {
    g_autoptr(Table) table = table_headed("method\tover\tmax ULP\tmax abs\tmisrounded\tpoints");
    FOR_EACH(const SweepRecord, record, results->sweeps) {
        if (record->scope == SCOPE_TABLE_SIZE)
            continue;
        const char *at_least = record_complete(record) ? "" : ">= ";
        table_row(table, "%s\t%s\t%s%s\t%s%s\t%s\t%s%s", record->method->name,
                  SCOPE_NAMES[record->scope], at_least, number_error(record->max_ulp, 7).text,
                  at_least, number_error(record->max_abs, 6).text,
                  number_count(record->tally->total.misrounded).text,
                  number_count(record->tally->total.points).text,
                  record_complete(record) ? "" : " sampled");
    }
    table_print(table, "");
}

int emit_results(const Arguments *arguments, const Results *results, GError **error) {
    if (!option_given(arguments, &OPTION_JSON) && results->sweeps->len == 1)
        print_sweep(results->sweeps->pdata[0], &results->environment,
                    option_given(arguments, &OPTION_DETAILS));
    else if (!option_given(arguments, &OPTION_JSON))
        print_summary(results);
    g_autoptr(json_t) json = results_to_json(results);
    if (!options_emit(arguments, json, error))
        return STATUS_FAILED;
    FOR_EACH(const SweepRecord, record, results->sweeps)
        if (sweep_record_first_failure(record))
            return STATUS_FAILED;
    return STATUS_DONE;
}
