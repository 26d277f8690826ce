/* The answers that rest on the other files of reports/recorded/. */
#include "harness/support/assets.h"
#include "reports/cells.h"

/* By the triangle inequality, two sines are no further apart than their errors together. */
static void add_library(Table *table, const char *name, const char *where,
                        const SweepRecord *record, const SweepRecord *cuda) {
    const Figures *total = &record->tally->total;
    const Text apart = text_printf("%" G_GUINT64_FORMAT " ULP, %.2g",
                                   total->max_distance + cuda->tally->total.max_distance,
                                   number_round(record->max_abs + cuda->max_abs, 2, MPFR_RNDU));
    table_row(table, "%s\t%s\t%s\t%s\t%.2g%%\t%s", name, where, text_max_ulp(record).text,
              text_max_abs(record).text, 100 * (double)total->misrounded / (double)total->points,
              record == cuda              ? "–"
              : same_digest(record, cuda) ? "0: the same bits"
                                          : apart.text);
}

bool recorded_libraries(const Question *q) {
    const Entry *entry = dataset_entry(q->dataset, "sinf");
    if (!entry || !dataset_has_catalogue(q->dataset) || !record_complete(entry->best->wide))
        return false;
    const SweepRecord *cuda = entry->best->wide;
    const Environment *where = &entry->best->run->results->environment;
    g_autoptr(Table) table =
        table_headed("Sine\tOn\tMax ULP\tMax abs\tMisrounded\tFrom CUDA’s, at most");
    add_library(table, text_printf("CUDA %s sinf", where->nvcc ? where->nvcc : "").text,
                where->gpu ? where->gpu : "the CPU backend", cuda, cuda);
    g_auto(GStrv) paths = asset_list("reports/recorded/libraries");
    for (char **path = paths; *path; path++) {
        g_autoptr(Results) results =
            results_parse(asset_text(*path), strlen(asset_text(*path)), *path, NULL);
        const SweepRecord *record = results->sweeps->pdata[0];
        add_library(table, record->method->name,
                    strstr(*path, "cuda") ? "a GPU" : results->environment.cpu, record, cuda);
    }
    q->markup.table(q->out, table);
    return true;
}

static Text figure(const json_t *comparison, const char *side, const char *key) {
    return number_error(json_number_value(json_object_get(json_object_get(comparison, side), key)),
                        4);
}

static void add_change(Table *table, const json_t *comparison) {
    table_row(table, "%s\t%s\t%zu\t%s to %s\t%s to %s", json_member_text(comparison, "method"),
              json_member_text(comparison, "change"),
              json_array_size(json_object_get(comparison, "binades")),
              figure(comparison, "old", "max_ulp").text, figure(comparison, "new", "max_ulp").text,
              figure(comparison, "old", "max_abs").text, figure(comparison, "new", "max_abs").text);
}

/* From the output of `sinescope compare --json`. */
bool recorded_toolkits(const Question *q) {
    if (!dataset_has_catalogue(q->dataset))
        return false;
    g_autoptr(json_t) root = json_loads(asset_text("reports/recorded/toolkits.json"), 0, NULL);
    g_autoptr(Table) table = table_headed("Method\tChange\tBinades that differ\tMax ULP\tMax abs");
    unsigned methods = 0;
    unsigned sampled = 0;
    size_t index;
    json_t *comparison;
    json_array_foreach(json_object_get(root, "comparisons"), index, comparison) {
        if (!g_str_equal(json_member_text(comparison, "scope"), "whole"))
            continue;
        methods++;
        sampled += json_is_false(json_object_get(comparison, "exhaustive"));
        if (!g_str_equal(json_member_text(comparison, "change"), "identical"))
            add_change(table, comparison);
    }
    const json_t *newer = json_object_get(root, "new");
    g_autofree char *sentence = g_strdup_printf(
        "From nvcc %s to nvcc %s, %u of %u methods give identical bits on the %s. "
        "This recorded comparison took every input of the narrow types, and the "
        "same samples for the %u float64 methods.",
        json_member_text(json_object_get(root, "old"), "nvcc"), json_member_text(newer, "nvcc"),
        methods - (table->len - 1), methods, json_member_text(newer, "gpu"), sampled);
    q->markup.text(q->out, sentence);
    q->markup.table(q->out, table);
    return true;
}
