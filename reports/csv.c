/* The sweeps as RFC 4180 CSV. */
#include "harness/support/csv.h"
#include "reports/cells.h"

#include <float.h>

typedef struct {
    GString *names, *values;
} Row;

static void add_raw(Row *row, const char *name, const char *value) {
    const char *comma = row->names->len ? "," : "";
    g_string_append_printf(row->names, "%s%s", comma, name);
    g_string_append_printf(row->values, "%s%s", comma, value);
}

static void add_text(Row *row, const char *name, const char *text) {
    g_autofree char *cell = csv_text_cell(text);
    add_raw(row, name, cell);
}

static void add_count(Row *row, const char *name, uint64_t count) {
    add_raw(row, name, text_printf("%" G_GUINT64_FORMAT, count).text);
}

/* NaN leaves the cell empty. */
static void add_error(Row *row, const char *name, double error) {
    add_raw(row, name,
            isnan(error)      ? ""
            : error < DBL_MAX ? text_printf("%.9g", error).text
                              : "inf");
}

/* In decimal, which reads back exactly: a spreadsheet takes -0x1p+0 for a formula. */
static void add_input(Row *row, const char *name, Format format, const Witness *witness) {
    add_raw(row, name, witness && witness->found ? number_decimal(format, witness->x).text : "");
}

static void add_limit(Row *row, const char *name, const char *failure_name,
                      const SweepRecord *record, const Limit *limit) {
    add_text(row, name, limit ? text_limit(limit).text : "");
    add_input(row, failure_name, record->method->target.input->format,
              limit ? &limit->failure : NULL);
}

static void add_sweep(Row *row, const ReportRun *run, const SweepRecord *record) {
    const Method *method = record->method;
    const Tally *tally = record->tally;
    const Format format = method->target.input->format;
    add_text(row, "method", method->name);
    add_text(row, "fn", method->target.fn->name);
    add_text(row, "type", method->target.type->name);
    add_text(row, "unit", method->target.unit->name);
    add_text(row, "flags", method->flags);
    add_count(row, "table_size", method->table_size);
    add_text(row, "scope", SCOPE_NAMES[record->scope]);
    add_raw(row, "lo", number_decimal(format, tally->range.lo).text);
    add_raw(row, "hi", number_decimal(format, tally->range.hi).text);
    add_text(row, "coverage", text_coverage(record).text);
    add_count(row, "points", tally->total.points);
    add_error(row, "max_ulp", record->max_ulp);
    add_input(row, "max_ulp_x", format, &tally->max_ulp);
    add_error(row, "max_abs", record->max_abs);
    add_input(row, "max_abs_x", format, &tally->max_abs);
    add_count(row, "max_ulp_distance", tally->total.max_distance);
    add_error(row, "rms", record_spans_type(record) ? NAN : tally_rms(tally));
    add_count(row, "misrounded", tally->total.misrounded);
    add_count(row, "nonfinite", tally->total.nonfinite);
    add_count(row, "outside", tally->total.outside);
    add_limit(row, "reach_bound", "reach_failure_x", record, record_limit(record, LIMIT_REACH));
    add_limit(row, "documented_bound", "documented_failure_x", record,
              record_limit(record, LIMIT_DOCUMENTED));
    /* The prefix keeps a digest of digits alone from being rounded as a number. */
    add_raw(row, "digest", text_printf("0x%016" G_GINT64_MODIFIER "x", tally->total.digest).text);

    const Environment *environment = &run->results->environment;
    add_text(row, "backend", record->backend);
    add_text(row, "device", environment->gpu ? environment->gpu : environment->cpu);
    add_text(row, "driver", environment->driver);
    add_text(row, "nvcc", environment->nvcc);
    add_text(row, "date", environment->date);
    add_text(row, "run", run->label);
    add_raw(row, "recorded", run->recorded ? "true" : "false");
}

char *report_csv(const ReportRun *runs, size_t count) {
    GString *csv = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        for (guint j = 0; j < runs[i].results->sweeps->len; j++) {
            g_autoptr(GString) names = g_string_new(NULL);
            g_autoptr(GString) values = g_string_new(NULL);
            add_sweep(&(Row){names, values}, &runs[i], runs[i].results->sweeps->pdata[j]);
            if (csv->len == 0)
                g_string_append_printf(csv, "%s\r\n", names->str);
            g_string_append_printf(csv, "%s\r\n", values->str);
        }
    }
    return g_string_free(csv, FALSE);
}
