/* CUDA's sinf beside the recorded sweeps of the sines that expected values are taken from. */
#include "harness/support/assets.h"
#include "harness/support/template.h"
#include "reports/markdown.h"

/* By the triangle inequality, two sines are no further apart than their errors together. */
static void add_library(Table *table, const char *name, const SweepRecord *record,
                        const SweepRecord *cuda) {
    const Figures *total = &record->tally->total;
    const Text apart = text_printf("%" G_GUINT64_FORMAT " ULP, %.2g",
                                   total->max_distance + cuda->tally->total.max_distance,
                                   number_round(record->max_abs + cuda->max_abs, 2, MPFR_RNDU));
    table_row(table, "%s\t%s\t%s\t%.2g%%\t%s", name, text_max_ulp(record).text,
              text_max_abs(record).text, 100 * (double)total->misrounded / (double)total->points,
              record == cuda ? "–" : apart.text);
}

void markdown_libraries(const Dataset *dataset, GString *out) {
    const Entry *sinf = dataset_entry(dataset, "sinf");
    if (!sinf || !dataset_has_recording(dataset) || !record_complete(sinf->best->wide))
        return;
    const SweepRecord *cuda = sinf->best->wide;
    g_autoptr(Table) table =
        table_headed("Sine\tMax ULP\tMax abs\tMisrounded\tFrom CUDA’s, at most");
    const char *nvcc = sinf->best->run->results->environment.nvcc;
    add_library(table, text_printf("CUDA %s sinf", nvcc ? nvcc : "").text, cuda, cuda);
    g_auto(GStrv) paths = asset_list("reports/recorded/libraries");
    g_autofree char *processor = NULL;
    for (char **path = paths; *path; path++) {
        g_autoptr(Results) results =
            results_parse(asset_text(*path), strlen(asset_text(*path)), *path, NULL);
        const SweepRecord *record = results->sweeps->pdata[0];
        add_library(table, record->method->name, record, cuda);
        processor = processor ? processor : g_strdup(results->environment.cpu);
    }
    template_fill(out, "reports/page/libraries.md", markdown_text,
                  (const char *const[]){"processor", processor, NULL});
    markdown_table(out, table, 1);
}
