#include "reports/gnuplot.h"

#include "harness/support/assets.h"
#include "harness/support/files.h"
#include "harness/support/process.h"

struct Charts {
    GString *script;
    GPtrArray *data; /* the rows of each chart */
};

Charts *charts_new(void) {
    Charts *charts = g_new(Charts, 1);
    *charts = (Charts){g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
    return charts;
}

void charts_free(Charts *charts) {
    g_string_free(charts->script, TRUE);
    g_ptr_array_unref(charts->data);
    g_free(charts);
}

void charts_add(Charts *charts, GString *out, const Chart *chart) {
    const guint number = charts->data->len;
    g_ptr_array_add(charts->data, g_strdup(chart->data));
    g_string_append_printf(charts->script,
                           "data = '%u.dat'; svg = '%u.svg'; width = %d; height = %d\n"
                           "load 'plots/style.gp'\n%s\nload 'plots/%s.gp'\nunset output\n",
                           number, number, chart->width, chart->height, chart->variables,
                           chart->script);
    g_string_append_printf(out, "<!--chart %u-->", number);
}

void chart_pen(GString *variables, unsigned number, Pen pen, double width) {
    g_string_append_printf(variables, "set style line %u lc rgb '#%06x' lw %g dt ", number,
                           pen.colour, width);
    /* The SVG terminal counts dashes in half line widths. */
    if (pen.dash)
        g_string_append_printf(variables, "(%d, %d)\n", 2 * pen.dash, 2 * pen.gap);
    else
        g_string_append(variables, "solid\n");
}

/* What an inline chart must not have (a prolog, ids that would repeat, links to them, tooltips that
 * name data files), and what only makes it large. */
static const char SVG_EXCESS[] =
    "<\\?xml.*?\\?>|<!DOCTYPE.*?>|<(title|desc|defs)>.*?</\\1>|<g [^>]*>\\s*</g>\\s*|\\t"
    "|<use [^>]*>| (?:id|xmlns|xmlns:xlink|font-family|stroke-linecap|stroke-linejoin)=\"[^\"]*\"";

typedef struct {
    const Scratch *scratch;
    const GRegex *excess;
    GError *error;
} Splice;

static gboolean splice_chart(const GMatchInfo *match, GString *out, void *data) {
    Splice *splice = data;
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_autofree char *name = g_strconcat(number, ".svg", NULL);
    g_autofree char *path = scratch_file(splice->scratch, name);
    g_autoptr(GBytes) svg = file_read(path, &splice->error);
    if (!svg)
        return TRUE;
    g_autofree char *lean =
        g_regex_replace_literal(splice->excess, g_bytes_get_data(svg, NULL), -1, 0, "", 0, NULL);
    g_string_append(out, g_strstrip(lean));
    return FALSE;
}

static bool run_gnuplot(const Charts *charts, const Scratch *scratch, GError **error) {
    if (!asset_extract("plots", scratch->path, error) ||
        !scratch_write(scratch, "charts.gp", charts->script->str, -1, error))
        return false;
    for (guint i = 0; i < charts->data->len; i++) {
        g_autofree char *name = g_strdup_printf("%u.dat", i);
        if (!scratch_write(scratch, name, charts->data->pdata[i], -1, error))
            return false;
    }
    const Process gnuplot = {
        .argv = (const char *const[]){"gnuplot", "--default-settings", "charts.gp", NULL},
        .directory = scratch->path,
        .seconds = 120,
        .advice = "install it with `make deps` or `apt install gnuplot-nox`, or run `sinescope "
                  "report` on another machine: it needs only the results file"};
    bool succeeded = false;
    g_autofree char *output = process_run(&gnuplot, &succeeded, error);
    if (output && !succeeded)
        return fail(error, ERROR_MACHINE, "gnuplot failed (5.2 or later is needed):\n%s",
                    g_strstrip(output));
    return succeeded;
}

char *charts_draw(const Charts *charts, const char *page, GError **error) {
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch || !run_gnuplot(charts, scratch, error))
        return NULL;
    /* Raw, since PCRE would otherwise check the whole text as UTF-8 again at every match. */
    g_autoptr(GRegex) excess = g_regex_new(SVG_EXCESS, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) place = g_regex_new("<!--chart (\\d+)-->", G_REGEX_RAW, 0, NULL);
    Splice splice = {scratch, excess, NULL};
    g_autofree char *drawn =
        g_regex_replace_eval(place, page, -1, 0, 0, splice_chart, &splice, error);
    if (splice.error) {
        g_propagate_error(error, splice.error);
        return NULL;
    }
    return g_steal_pointer(&drawn);
}
