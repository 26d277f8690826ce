#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/compile/catalogue.h"

static int run(const Arguments *arguments, GError **error) {
    g_autoptr(Table) table = table_new();
    const char *family = NULL;
    FOR_EACH(const Method, method, catalogue()) {
        const Target target = method->target;
        if (g_strcmp0(family, method->family) != 0)
            table_row(table, "%s%s", family ? "\n" : "", method->family);
        family = method->family;
        table_row(table, "  %s\t%s\t%s\t%s\t%s", method->name, target.fn->name, target.type->name,
                  target.unit->name, method->summary);
    }
    if (!option_given(arguments, &OPTION_JSON))
        table_print(table, "");
    g_autoptr(json_t) json = catalogue_json();
    return options_emit(arguments, json, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command METHODS_COMMAND = {
    .name = "methods",
    .operands = "",
    .summary = "list the catalogue",
    .details = "Lists the built-in methods, each with its function, type and native unit.",
    .examples = "sinescope methods\n"
                "sinescope methods --json\n",
    .options = OPTIONS(OUTPUT_OPTIONS),
    .run = run,
};
