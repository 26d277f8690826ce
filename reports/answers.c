#include "reports/answers.h"

#include "harness/compile/catalogue.h"
#include "harness/support/assets.h"
#include "reports/cells.h"
#include "reports/markdown.h"
#include "reports/speeds.h"

/* Rates closer than this ratio are called equal: they differ by less from run to run. */
static const double TIE = 1.05;

/* Appends its answer, or returns false if the study lacks the data. */
typedef bool (*Query)(const Study *study, char **operands, GString *out);

/* The catalogue's fastest lookup in a table of the default size, or NULL. */
static const Cost *fastest_table(const Study *study, Bound bound, Pattern pattern) {
    const Cost *best = NULL;
    for (guint i = 0; i < study->costs->len; i++) {
        const Cost *cost = study->costs->pdata[i];
        const Method *method = cost->record->method;
        if (method->table && catalogue_find(method->name, NULL) &&
            cost == cost_named(study, method->name) &&
            (!best || cost_median(cost, bound, pattern) > cost_median(best, bound, pattern)))
            best = cost;
    }
    return best;
}

typedef struct {
    const Cost *cost;
    double rate; /* 0 if it was not timed */
} Timing;

/* Reads NAME, NAME/PATTERN or NAME/PATTERN/BOUND. The defaults are random and arithmetic, and the
 * name "table" stands for the fastest one. */
static Timing timing_of(const Study *study, const char *operand) {
    g_auto(GStrv) parts = g_strsplit(operand, "/", 0);
    Pattern pattern = PATTERN_RANDOM;
    for (Pattern other = 0; other < PATTERN_COUNT; other++)
        if (g_strv_contains((const char *const *)parts + 1, PATTERN_NAMES[other]))
            pattern = other;
    const Bound bound = g_strv_contains((const char *const *)parts + 1, BOUND_NAMES[BOUND_MEMORY])
                            ? BOUND_MEMORY
                            : BOUND_ARITHMETIC;
    const Cost *cost = g_str_equal(parts[0], "table") ? fastest_table(study, bound, pattern)
                                                      : cost_named(study, parts[0]);
    return (Timing){cost, cost ? cost_median(cost, bound, pattern) : 0};
}

static bool put(GString *out, const char *text) {
    g_string_append(out, text);
    return true;
}

static bool query_card(const Study *study, char **operands G_GNUC_UNUSED, GString *out) {
    if (study->card)
        markdown_text(out, card_name(study->card));
    return study->card != NULL;
}

static bool query_rate(const Study *study, char **operands, GString *out) {
    const double rate = timing_of(study, operands[0]).rate;
    return rate > 0 && put(out, text_rate(rate).text);
}

static bool query_name(const Study *study, char **operands, GString *out) {
    const Cost *cost = timing_of(study, operands[0]).cost;
    if (cost)
        markdown_code(out, cost->record->method->name);
    return cost != NULL;
}

/* "3.5 times as fast as", "24% faster than", "about as fast as", "13 times slower than". */
static bool query_versus(const Study *study, char **operands, GString *out) {
    const double a = timing_of(study, operands[0]).rate, b = timing_of(study, operands[1]).rate;
    if (!(a > 0 && b > 0))
        return false;
    const double ratio = fmax(a / b, b / a);
    if (ratio < TIE)
        return put(out, "about as fast as");
    if (ratio < 2)
        return put(
            out,
            text_printf("%.0f%% %s than", 100 * fabs(a / b - 1), a > b ? "faster" : "slower").text);
    return put(
        out,
        text_printf("%.*f times %s", ratio<10, ratio, a> b ? "as fast as" : "slower than").text);
}

/* Whether any table beats the method, in any pattern and under either bound. */
static bool query_table_wins(const Study *study, char **operands, GString *out) {
    const Cost *rival = cost_named(study, operands[0]);
    for (Bound bound = 0; bound < BOUND_COUNT; bound++) {
        for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
            const Cost *table = fastest_table(study, bound, pattern);
            if (!table || !rival)
                return false;
            if (cost_median(table, bound, pattern) > TIE * cost_median(rival, bound, pattern)) {
                put(out, "Yes: ");
                markdown_code(out, table->record->method->name);
                g_string_append_printf(out, " does with %s angles, when bound by %s",
                                       PATTERN_NAMES[pattern], BOUND_NAMES[bound]);
                return true;
            }
        }
    }
    return put(out, "No, not one that takes any angle, with any of the input patterns timed");
}

/* Reads NAME for the sweep of one period, or NAME/all for that of the whole type. */
static const SweepRecord *sweep_of(const Study *study, const char *operand) {
    g_auto(GStrv) parts = g_strsplit(operand, "/", 0);
    const Entry *entry = study_entry(study, parts[0]);
    if (!entry)
        return NULL;
    return parts[1] ? entry->best->wide : entry->best->near;
}

static bool query_abs(const Study *study, char **operands, GString *out) {
    const SweepRecord *record = sweep_of(study, operands[0]);
    return record && put(out, text_max_abs(record).text);
}

static bool query_ulp(const Study *study, char **operands, GString *out) {
    const SweepRecord *record = sweep_of(study, operands[0]);
    return record && put(out, text_max_ulp(record).text);
}

/* Where the method, given first, breaks the budget, given second. */
static bool query_fails(const Study *study, char **operands, GString *out) {
    const Entry *entry = study_entry(study, operands[0]);
    const Limit *limit =
        entry ? record_budget(entry->best->wide, g_ascii_strtod(operands[1], NULL)) : NULL;
    if (limit && !limit->failure.found)
        return put(out, record_complete(entry->best->wide) ? "no input" : "no sample");
    return limit && put(out, cell_first_failure(entry->best, limit).text.text);
}

/* Only sweeps of one run are known to have had the same inputs. */
static bool query_bits(const Study *study, char **operands, GString *out) {
    const Entry *a = study_entry(study, operands[0]), *b = study_entry(study, operands[1]);
    if (a && b && same_bits(a, b))
        return put(out, "the same bits as");
    return a && b && a->best->run == b->best->run && put(out, "other bits than");
}

static bool query_digest(const Study *study, char **operands, GString *out) {
    const SweepRecord *record = sweep_of(study, operands[0]);
    return record && put(out, text_digest(record).text);
}

static bool query_inputs(const Study *study, char **operands, GString *out) {
    const SweepRecord *record = sweep_of(study, operands[0]);
    return record && put(out, text_printf("%s, %s", number_count(record->tally->total.points).text,
                                          text_coverage(record).text)
                                  .text);
}

static const struct {
    const char *name;
    guint operands;
    Query write;
} QUERIES[] = {
    {"card", 0, query_card},     {"rate", 1, query_rate},     {"name", 1, query_name},
    {"versus", 2, query_versus}, {"abs", 1, query_abs},       {"table-wins", 1, query_table_wins},
    {"ulp", 1, query_ulp},       {"fails", 2, query_fails},   {"bits", 2, query_bits},
    {"digest", 1, query_digest}, {"inputs", 1, query_inputs},
};

typedef struct {
    const Study *study;
    bool complete;
} Filling;

static gboolean fill_query(const GMatchInfo *match, GString *out, void *data) {
    Filling *filling = data;
    g_autofree char *text = g_match_info_fetch(match, 1);
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    for (size_t i = 0; i < G_N_ELEMENTS(QUERIES); i++) {
        if (g_str_equal(QUERIES[i].name, words[0]) &&
            g_strv_length(words) == QUERIES[i].operands + 1) {
            filling->complete = QUERIES[i].write(filling->study, words + 1, out);
            return !filling->complete;
        }
    }
    g_assert_not_reached();
}

void answers_write(const Study *study, GString *out) {
    g_autoptr(GRegex) query = g_regex_new("\\{\\{([^}]+)\\}\\}", 0, 0, NULL);
    g_auto(GStrv) paths = asset_list("reports/page/answers");
    for (char **path = paths; *path; path++) {
        Filling filling = {study, true};
        g_autofree char *answer =
            g_regex_replace_eval(query, asset_text(*path), -1, 0, 0, fill_query, &filling, NULL);
        if (filling.complete)
            g_string_append_printf(out, "\n%s", answer);
    }
}
