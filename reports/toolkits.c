/* What a newer toolkit changed, from the recorded output of `sinescope compare --json`. */
#include "harness/support/assets.h"
#include "harness/support/template.h"
#include "reports/markdown.h"

#define COMPARISON_ASSET "reports/recorded/toolkits.json"

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static Text figure(const json_t *comparison, const char *side, const char *key) {
    return number_error(json_number_value(json_object_get(json_object_get(comparison, side), key)),
                        4);
}

static void add_change(Table *table, const json_t *comparison) {
    table_row(table, "%s\t%s\t%zu\t%s to %s\t%s to %s", text_at(comparison, "method"),
              text_at(comparison, "change"),
              json_array_size(json_object_get(comparison, "binades")),
              figure(comparison, "old", "max_ulp").text, figure(comparison, "new", "max_ulp").text,
              figure(comparison, "old", "max_abs").text, figure(comparison, "new", "max_abs").text);
}

void markdown_toolkits(const Dataset *dataset, GString *out) {
    if (!dataset_has_recording(dataset))
        return;

    g_autoptr(json_t) root = json_loads(asset_text(COMPARISON_ASSET), 0, NULL);
    g_autoptr(Table) table = table_headed("Method\tChange\tBinades that differ\tMax ULP\tMax abs");
    int methods = 0;
    int sampled = 0;
    size_t index;
    json_t *comparison;
    json_array_foreach(json_object_get(root, "comparisons"), index, comparison) {
        if (!g_str_equal(text_at(comparison, "scope"), "whole"))
            continue;
        methods++;
        sampled += json_is_false(json_object_get(comparison, "exhaustive"));
        if (!g_str_equal(text_at(comparison, "change"), "identical"))
            add_change(table, comparison);
    }
    const int identical = methods - ((int)table->len - 1);
    const json_t *old = json_object_get(root, "old");
    const json_t *new = json_object_get(root, "new");
    template_fill(out, "reports/page/toolkits.md", markdown_text,
                  (const char *const[]){"old", text_at(old, "nvcc"), "new", text_at(new, "nvcc"),
                                        "identical", number_count(identical).text, "methods",
                                        number_count(methods).text, "card", text_at(new, "gpu"),
                                        "sampled", number_count(sampled).text, NULL});
    markdown_table(out, table, 2);
}
