#include "reports/study.h"

#include "harness/compile/catalogue.h"
#include "reports/speeds.h"

/* A file of at most this many methods, given beside others, holds what the user came to see. */
enum { FEW_METHODS = 8 };

/* Okabe and Ito's colours. Neighbours differ in dash too, since they often share a level. */
static const Pen MAIN_PENS[] = {{0xE69F00, 0, 0}, {0x56B4E9, 0, 0}, {0xD55E00, 0, 0},
                                {0x0072B2, 0, 0}, {0x009E73, 3, 1}, {0xCC79A7, 1, 1}};

/* From Paul Tol's muted scheme. The two counts share no factor, so 35 pens differ. */
static const unsigned OTHER_COLOURS[] = {0x332288, 0x999933, 0x882255, 0x44AA99,
                                         0x222222, 0xAA4499, 0x117733};
static const int OTHER_DASHES[][2] = {{0, 0}, {4, 2}, {1, 1}, {7, 2}, {2, 2}};

bool record_complete(const SweepRecord *record) {
    return record->exhaustive && record->shard.count <= 1;
}

bool record_spans_type(const SweepRecord *record) {
    const Range all = range_all(record->method->target.input->format);
    return record->tally->range.lo == all.lo && record->tally->range.hi == all.hi;
}

const Limit *record_limit(const SweepRecord *record, unsigned role) {
    for (guint i = 0; record->limits && i < record->limits->len; i++) {
        const Limit *limit = &g_array_index(record->limits, Limit, i);
        if (limit->role == role)
            return limit;
    }
    return NULL;
}

const Limit *record_budget(const SweepRecord *record, double budget) {
    for (guint i = 0; record->limits && i < record->limits->len; i++) {
        const Limit *limit = &g_array_index(record->limits, Limit, i);
        if (limit->role == LIMIT_BUDGET && limit->value == budget)
            return limit;
    }
    return NULL;
}

const SweepRecord *view_documented(const View *view) {
    if (record_limit(view->wide, LIMIT_DOCUMENTED))
        return view->wide;
    return record_limit(view->near, LIMIT_DOCUMENTED) ? view->near : NULL;
}

bool same_method(const Method *a, const Method *b) {
    return g_str_equal(a->name, b->name) && g_strcmp0(a->expression, b->expression) == 0 &&
           g_str_equal(a->flags, b->flags) && a->table_size == b->table_size &&
           a->target.fn == b->target.fn && a->target.type == b->target.type &&
           a->target.unit == b->target.unit;
}

const Method *listed_method(const char *name) {
    const GPtrArray *lists[] = {catalogue(), catalogue_comparisons()};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (guint j = 0; j < lists[i]->len; j++)
            if (g_str_equal(((const Method *)lists[i]->pdata[j])->name, name))
                return lists[i]->pdata[j];
    return NULL;
}

bool method_is_listed_as(const Method *method, const char *name) {
    const Method *listed = g_str_equal(method->name, name) ? listed_method(name) : NULL;
    return listed && !method_is_users(method) && target_equal(method->target, listed->target) &&
           g_str_equal(method->flags, listed->flags) && method->table_size == listed->table_size;
}

const Entry *study_entry(const Study *study, const char *name) {
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *entry = study->entries->pdata[i];
        if (entry->paired && method_is_listed_as(entry->method, name))
            return entry;
    }
    return NULL;
}

static bool same_digest(const SweepRecord *a, const SweepRecord *b) {
    return a->tally->total.points > 0 && a->tally->total.points == b->tally->total.points &&
           a->tally->total.digest == b->tally->total.digest;
}

bool same_bits(const Entry *a, const Entry *b) {
    return target_equal(a->method->target, b->method->target) &&
           same_digest(a->best->near, b->best->near) && same_digest(a->best->wide, b->best->wide);
}

/* The other sweep that `measure` made of the record's method, or else the record. */
static const SweepRecord *partner(const Results *results, const SweepRecord *record, Scope scope) {
    const bool measured = record->scope == SCOPE_PERIOD || record->scope == SCOPE_WHOLE;
    for (guint i = 0; measured && i < results->sweeps->len; i++) {
        const SweepRecord *other = results->sweeps->pdata[i];
        if (other->scope == scope && same_method(other->method, record->method) &&
            other->shard.index == record->shard.index)
            return record->scope == scope ? record : other;
    }
    return record;
}

static void entry_free(void *data) {
    Entry *entry = data;
    g_ptr_array_unref(entry->views);
    g_free(entry->qualifier);
    g_free(entry);
}

static void family_free(void *data) {
    Family *family = data;
    g_ptr_array_unref(family->entries);
    g_free(family);
}

static void series_free(void *data) {
    Series *series = data;
    g_ptr_array_unref(series->views);
    g_free(series);
}

char *method_qualifier(const Method *method) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, %s", method->target.type->title, method->target.unit->title);
    if (method->table_size)
        g_string_append_printf(text, ", %d entries", method->table_size);
    if (*method->flags)
        g_string_append_printf(text, ", %s", method->flags);
    return g_string_free(text, FALSE);
}

static Entry *entry_for(Study *study, const View *view) {
    const bool paired = view->near != view->wide;
    const Range range = view->near->tally->range;
    for (guint i = 0; i < study->entries->len; i++) {
        Entry *entry = study->entries->pdata[i];
        const Range known = entry->best->near->tally->range;
        if (entry->paired == paired && same_method(entry->method, view->near->method) &&
            known.lo == range.lo && known.hi == range.hi)
            return entry;
    }
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.method = view->near->method,
                     .number = (int)study->entries->len + 1,
                     .paired = paired,
                     .qualifier = method_qualifier(view->near->method),
                     .views = g_ptr_array_new_with_free_func(g_free),
                     .best = view};
    for (guint i = 0; i < study->entries->len; i++) {
        Entry *other = study->entries->pdata[i];
        if (g_str_equal(other->method->name, entry->method->name))
            other->namesake = entry->namesake = true;
    }
    g_ptr_array_add(study->entries, entry);
    return entry;
}

static bool saw_more(const View *a, const View *b) {
    const int lead = record_complete(a->near) + record_complete(a->wide) -
                     record_complete(b->near) - record_complete(b->wide);
    return lead ? lead > 0 : a->wide->tally->total.points > b->wide->tally->total.points;
}

static Series *series_for(Study *study, const Method *listed, const Method *method) {
    for (guint i = 0; i < study->series->len; i++) {
        Series *series = study->series->pdata[i];
        const Method *known = ((const View *)series->views->pdata[0])->near->method;
        if (series->listed == listed && target_equal(known->target, method->target) &&
            g_str_equal(known->flags, method->flags))
            return series;
    }
    Series *series = g_new(Series, 1);
    *series = (Series){listed, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(study->series, series);
    return series;
}

static void add_table_size(Study *study, View view) {
    const Method *method = view.near->method, *listed = listed_method(method->name);
    if (!listed || !listed->table || method->table_size <= 0)
        return;
    GPtrArray *views = series_for(study, listed, method)->views;
    guint place = 0;
    for (; place < views->len; place++) {
        View *known = views->pdata[place];
        if (known->near->method->table_size > method->table_size)
            break;
        if (known->near->method->table_size == method->table_size) {
            *known = saw_more(&view, known) ? view : *known;
            return;
        }
    }
    g_ptr_array_insert(views, (int)place, g_memdup2(&view, sizeof view));
}

static void add_run(Study *study, size_t index) {
    g_autoptr(GPtrArray) swept = g_ptr_array_new();
    const Results *results = study->runs[index].results;
    for (guint i = 0; i < results->sweeps->len; i++) {
        const SweepRecord *record = results->sweeps->pdata[i];
        if (record->scope == SCOPE_TABLE_SIZE) {
            add_table_size(study, (View){&study->runs[index], (int)index + 1, record, record});
            continue;
        }
        if (partner(results, record, SCOPE_PERIOD) != record)
            continue;
        View *view = g_new(View, 1);
        *view = (View){&study->runs[index], (int)index + 1, record,
                       partner(results, record, SCOPE_WHOLE)};
        Entry *entry = entry_for(study, view);
        g_ptr_array_add(entry->views, view);
        if (saw_more(view, entry->best))
            entry->best = view;
        g_ptr_array_add(swept, entry);
    }
    for (guint i = 0; i < swept->len; i++) {
        Entry *entry = swept->pdata[i];
        entry->own |=
            method_is_users(entry->method) || (study->run_count > 1 && swept->len <= FEW_METHODS);
    }
}

static void add_costs(Study *study, const ReportRun *run) {
    const GPtrArray *records = run->results->costs;
    for (guint i = 0; i < records->len; i++) {
        const CostRecord *record = records->pdata[i];
        Cost cost = {.record = record,
                     .run = run,
                     .own = method_is_users(record->method) ||
                            (study->run_count > 1 && records->len <= FEW_METHODS),
                     .foreign = !g_str_equal(card_name(run), card_name(study->card))};
        for (guint j = 0; j < study->entries->len; j++) {
            const Entry *entry = study->entries->pdata[j];
            if (same_method(entry->method, record->method) &&
                (!cost.entry || entry->paired > cost.entry->paired))
                cost.entry = entry;
        }
        g_ptr_array_add(study->costs, g_memdup2(&cost, sizeof cost));
    }
}

static void find_twins(Study *study) {
    for (guint i = 0; i < study->entries->len; i++) {
        Entry *entry = study->entries->pdata[i];
        for (guint j = 0; j < i && !entry->twin; j++)
            if (same_bits(entry, study->entries->pdata[j]))
                entry->twin = study->entries->pdata[j];
    }
}

/* The main methods and the user's own lead. Without any, the first few do. */
static void choose_leads(Study *study) {
    bool any = false;
    for (guint i = 0; i < study->entries->len; i++) {
        Entry *entry = study->entries->pdata[i];
        entry->lead = entry->method->main || entry->own;
        any |= entry->lead;
    }
    for (guint i = 0; i < study->entries->len; i++) {
        Entry *entry = study->entries->pdata[i];
        entry->lead |= !any && i < G_N_ELEMENTS(MAIN_PENS);
        const Method *listed = listed_method(entry->method->name);
        entry->shortlisted = entry->lead || (listed && listed->offered &&
                                             entry->method->target.fn == &FUNCTIONS[FN_SIN]);
        if (entry->lead)
            g_ptr_array_add(study->leads, entry);
    }
}

/* A main method has the same pen in every report, whatever the order of the files. */
static const Pen *main_pen(const Method *method) {
    const GPtrArray *methods = catalogue();
    for (guint i = 0, mains = 0; i < methods->len && mains < G_N_ELEMENTS(MAIN_PENS); i++) {
        const Method *listed = methods->pdata[i];
        if (listed->main && method_is_listed_as(method, listed->name))
            return &MAIN_PENS[mains];
        mains += listed->main;
    }
    return NULL;
}

static void choose_pens(Study *study) {
    size_t others = 0;
    for (guint i = 0; i < study->entries->len; i++) {
        Entry *entry = study->entries->pdata[i];
        const Entry *first = study->entries->pdata[0];
        for (guint j = 1; !same_method(first->method, entry->method); j++)
            first = study->entries->pdata[j];
        if (first != entry) {
            entry->pen = first->pen;
        } else if (main_pen(entry->method)) {
            entry->pen = *main_pen(entry->method);
        } else {
            const int *dash = OTHER_DASHES[others % G_N_ELEMENTS(OTHER_DASHES)];
            entry->pen =
                (Pen){OTHER_COLOURS[others++ % G_N_ELEMENTS(OTHER_COLOURS)], dash[0], dash[1]};
        }
    }
}

const char *family_title(const Method *method) {
    return method->family ? method->family : "Other methods";
}

static gboolean family_has_title(const void *family, const void *title) {
    return g_str_equal(((const Family *)family)->title, title);
}

static void group_families(Study *study) {
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *entry = study->entries->pdata[i];
        const char *title = family_title(entry->method);
        if (entry->lead ||
            g_ptr_array_find_with_equal_func(study->families, title, family_has_title, NULL))
            continue;
        Family *family = g_new(Family, 1);
        *family = (Family){title, g_ptr_array_new()};
        for (guint j = 0; j < study->entries->len; j++)
            if (g_str_equal(family_title(((const Entry *)study->entries->pdata[j])->method), title))
                g_ptr_array_add(family->entries, study->entries->pdata[j]);
        g_ptr_array_add(study->families, family);
    }
}

Study *study_new(const ReportRun *runs, size_t count, GError **error) {
    g_autoptr(Study) study = g_new(Study, 1);
    *study = (Study){.runs = runs,
                     .run_count = count,
                     .entries = g_ptr_array_new_with_free_func(entry_free),
                     .leads = g_ptr_array_new(),
                     .families = g_ptr_array_new_with_free_func(family_free),
                     .series = g_ptr_array_new_with_free_func(series_free),
                     .costs = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; i < count; i++) {
        add_run(study, i);
        if (runs[i].results->costs->len > (study->card ? study->card->results->costs->len : 0))
            study->card = &runs[i];
    }
    if (study->entries->len == 0 && study->series->len == 0 && !study->card)
        return fail_null(error, ERROR_INPUT, "the results hold no sweep or cost to report");
    for (size_t i = 0; i < count; i++)
        add_costs(study, &runs[i]);
    find_twins(study);
    choose_leads(study);
    choose_pens(study);
    group_families(study);
    return g_steal_pointer(&study);
}

void study_free(Study *study) {
    g_ptr_array_unref(study->costs);
    g_ptr_array_unref(study->series);
    g_ptr_array_unref(study->families);
    g_ptr_array_unref(study->leads);
    g_ptr_array_unref(study->entries);
    g_free(study);
}
