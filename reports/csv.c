/* The sweeps as RFC 4180 CSV. */
#include "reports/cells.h"

#include <float.h>

/* Adds a cell to the last row. Those of the first sweep also name the columns. */
static void add_cell(Table *table, const char *name, TableCell cell) {
    if (table->len == 2)
        row_add(table->pdata[0], (TableCell){.text = name});
    row_add(table->pdata[table->len - 1], cell);
}

static void add_number(Table *table, const char *name, const char *digits) {
    add_cell(table, name, (TableCell){.text = digits, .number = true});
}

static void add_text(Table *table, const char *name, const char *text) {
    add_cell(table, name, (TableCell){.text = text});
}

static void add_count(Table *table, const char *name, uint64_t count) {
    add_number(table, name, text_printf("%" G_GUINT64_FORMAT, count).text);
}

/* NaN leaves the cell empty. */
static void add_error(Table *table, const char *name, double error) {
    add_number(table, name,
               isnan(error)      ? ""
               : error < DBL_MAX ? text_printf("%.9g", error).text
                                 : "inf");
}

/* Rounded up, and empty where there is none. */
static void add_bound(Table *table, const char *name, double bound) {
    add_error(table, name, isfinite(bound) ? number_round(bound, 9, MPFR_RNDU) : NAN);
}

/* In decimal, which reads back exactly: a spreadsheet takes -0x1p+0 for a formula. */
static void add_input(Table *table, const char *name, Format format, const Witness *witness) {
    add_number(table, name,
               witness && witness->found ? number_decimal(format, witness->x).text : "");
}

static void add_limit(Table *table, const char *name, const char *failure_name,
                      const SweepRecord *record, const Limit *limit) {
    add_text(table, name, limit ? text_limit(limit).text : "");
    add_input(table, failure_name, record->method->target.input->format,
              limit ? &limit->failure : NULL);
}

static void add_sweep(Table *table, const ReportRun *run, const SweepRecord *record) {
    const Method *method = record->method;
    const Tally *tally = record->tally;
    const Format format = method->target.input->format;
    add_text(table, "method", method->name);
    add_text(table, "fn", method->target.fn->name);
    add_text(table, "type", method->target.type->name);
    add_text(table, "unit", method->target.unit->name);
    add_text(table, "flags", method->flags);
    add_count(table, "table_size", method->table_size);
    add_text(table, "scope", SCOPE_NAMES[record->scope]);
    add_number(table, "lo", number_decimal(format, tally->range.lo).text);
    add_number(table, "hi", number_decimal(format, tally->range.hi).text);
    add_text(table, "coverage", text_coverage(record).text);
    add_count(table, "points", tally->total.points);
    add_error(table, "max_ulp", record->max_ulp);
    add_input(table, "max_ulp_x", format, &tally->max_ulp);
    add_error(table, "max_abs", record->max_abs);
    add_input(table, "max_abs_x", format, &tally->max_abs);
    add_count(table, "max_ulp_distance", tally->total.max_distance);
    add_error(table, "rms", record_spans_type(record) ? NAN : tally_rms(tally));
    add_count(table, "misrounded", tally->total.misrounded);
    add_count(table, "nonfinite", tally->total.nonfinite);
    add_count(table, "outside", tally->total.outside);
    add_limit(table, "reach_bound", "reach_failure_x", record, record_limit(record, LIMIT_REACH));
    add_limit(table, "documented_bound", "documented_failure_x", record,
              record_limit(record, LIMIT_DOCUMENTED));
    /* The prefix keeps a digest of digits alone from being rounded as a number. */
    add_number(table, "digest", text_printf("0x%s", text_digest(record).text).text);

    const Environment *environment = &run->results->environment;
    add_text(table, "backend", record->backend);
    add_text(table, "device", environment->gpu ? environment->gpu : environment->cpu);
    add_text(table, "driver", environment->driver);
    add_text(table, "nvcc", environment->nvcc);
    add_text(table, "date", environment->date);
    add_text(table, "run", run->label);
    add_text(table, "recorded", run->recorded ? "true" : "false");

    add_error(table, "max_rel", tally->max_rel.found ? record->max_rel : NAN);
    add_text(table, "input", method->target.input->name);
    add_text(table, "period", method->frequency ? NULL : method->period);
    add_text(table, "frequency", method->frequency ? method->period : NULL);
    add_number(table, "parameter",
               method->parameter.name ? text_printf("%d", method->parameter.value).text : "");
    add_text(table, "angle", method->angle);
    add_error(table, "angle_abs", method->angle ? record->shares[CAUSE_ANGLE].value : NAN);
    add_error(table, "function_abs", method->angle ? record->shares[CAUSE_FUNCTION].value : NAN);
    add_text(table, "compiler", record->compiler);
    add_bound(table, "proved_ulp", bound_over(record->bound, tally, MEASURE_ULP));
    add_bound(table, "proved_abs", bound_over(record->bound, tally, MEASURE_ABS));
    add_bound(table, "proved_rel", bound_over(record->bound, tally, MEASURE_REL));
    add_bound(table, "proved_ulp_distance", bound_distance_over(record->bound, tally));
}

char *report_csv(const ReportRun *runs, size_t count) {
    g_autoptr(Table) table = table_new();
    for (size_t i = 0; i < count; i++) {
        FOR_EACH(const SweepRecord, record, runs[i].results->sweeps) {
            if (table->len == 0)
                table_add(table);
            table_add(table);
            add_sweep(table, &runs[i], record);
        }
    }
    return table_csv(table);
}
