/* The grids that compare errors. */
#include "reports/grids.h"
#include "reports/speeds.h"

static Grid *grid_summary(const Study *study, bool paired) {
    Grid *grid = grid_new(study, paired ? "periods" : "ranges");
    const Column *columns = paired ? PAIRED_COLUMNS : RANGE_COLUMNS;
    for (const Column *column = columns; column->title; column++)
        grid_head(grid, column->title, column->note);
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *entry = study->entries->pdata[i];
        for (guint j = 0; entry->paired == paired && j < entry->views->len; j++) {
            const View *view = entry->views->pdata[j];
            Row *row = grid_add_entry(grid, entry, entry->lead);
            g_string_assign(row->note, entry->qualifier);
            if (study->run_count > 1)
                row_note(row,
                         text_printf("run %d: %s", view->number, text_backend(view).text).text);
            grid_cite(grid, view->run);
            for (const Column *column = columns; column->title; column++)
                row_cell(row, column->cell(view));
        }
    }
    return grid;
}

Grid *grid_periods(const Study *study) {
    return grid_summary(study, true);
}

Grid *grid_ranges(const Study *study) {
    return grid_summary(study, false);
}

/* A budget that fails within the first period leaves no range worth the name, so it is faint. */
static Cell cell_budget(const View *view, const Limit *limit) {
    Cell cell = cell_first_failure(view, limit);
    if (limit && !limit->failure.found)
        cell = (Cell){.text = text_printf("all%s", record_complete(view->wide) ? "" : " tried"),
                      .tone = TONE_GOOD};
    else if (limit && view->near->max_abs > limit->value)
        cell = (Cell){.text = cell.text, .tone = TONE_FAINT};
    return cell;
}

Grid *grid_budgets(const Study *study) {
    static const double BUDGETS[] = {1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7};
    Grid *grid = grid_new(study, "budgets");
    for (size_t i = 0; i < G_N_ELEMENTS(BUDGETS); i++)
        grid_head(grid, text_printf("1e%.0f", log10(BUDGETS[i])).text, "");
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *entry = study->entries->pdata[i];
        if (!record_limit(entry->best->wide, LIMIT_BUDGET))
            continue;
        Row *row = grid_add_entry(grid, entry, entry->lead || (entry->shortlisted && !entry->twin));
        for (size_t j = 0; j < G_N_ELEMENTS(BUDGETS); j++)
            row_cell(row, cell_budget(entry->best, record_budget(entry->best->wide, BUDGETS[j])));
    }
    return grid;
}

/* The smallest size of any series that is above `size`, or 0. */
static int next_size(const Study *study, int size) {
    int next = 0;
    for (guint i = 0; i < study->series->len; i++) {
        const GPtrArray *views = ((const Series *)study->series->pdata[i])->views;
        for (guint j = 0; j < views->len; j++) {
            const int other = ((const View *)views->pdata[j])->near->method->table_size;
            if (other > size && (next == 0 || other < next))
                next = other;
        }
    }
    return next;
}

static Cell cell_table_size(Grid *grid, const Series *series, int size) {
    for (guint i = 0; i < series->views->len; i++) {
        const View *view = series->views->pdata[i];
        if (view->near->method->table_size != size)
            continue;
        grid_cite(grid, view->run);
        return (Cell){.text = text_max_abs(view->near),
                      .note = text_printf("bound %.3g", method_table_bound(series->listed, size))};
    }
    return (Cell){.text = {"not measured"}, .tone = TONE_FAINT};
}

Grid *grid_table_sizes(const Study *study) {
    Grid *grid = grid_new(study, "table_sizes");
    grid->corner = "Entries";
    for (guint i = 0; i < study->series->len; i++) {
        const Series *series = study->series->pdata[i];
        const Method *method = ((const View *)series->views->pdata[0])->near->method;
        grid_head(
            grid, series->listed->name,
            text_printf("%s%s", method->target.unit->title, *method->flags ? ", with flags" : "")
                .text);
    }
    for (int size = next_size(study, 0); size; size = next_size(study, size)) {
        Row *row = grid_add(grid, text_printf("%d", size).text, true);
        for (guint i = 0; i < study->series->len; i++)
            row_cell(row, cell_table_size(grid, study->series->pdata[i], size));
    }
    return grid;
}

/* The entry that differs from this one only by lacking the fast-math flag, or NULL. */
static const Entry *without_fast_math(const Study *study, const Entry *fast) {
    g_autoptr(GString) flags = g_string_new(fast->method->flags);
    if (!g_string_replace(flags, " " FAST_MATH_FLAG, "", 0) &&
        !g_string_replace(flags, FAST_MATH_FLAG, "", 0))
        return NULL;
    g_strstrip(flags->str);
    const Range range = fast->best->near->tally->range;
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *entry = study->entries->pdata[i];
        const Method *method = entry->method;
        const Range other = entry->best->near->tally->range;
        if (g_str_equal(method->flags, flags->str) && entry->paired == fast->paired &&
            g_strcmp0(method->expression, fast->method->expression) == 0 &&
            g_strcmp0(method->header, fast->method->header) == 0 &&
            target_equal(method->target, fast->method->target) &&
            method->table_size == fast->method->table_size && other.lo == range.lo &&
            other.hi == range.hi)
            return entry;
    }
    return NULL;
}

static Cell cell_change(Text off, Text on) {
    if (g_str_equal(off.text, on.text))
        return (Cell){.text = on, .note = {"unchanged"}};
    return (Cell){.text = on, .note = text_printf("from %s", off.text)};
}

static Cell cell_speed_change(Grid *grid, const Entry *off, const Entry *on) {
    const Cost *slow = cost_of(grid->study, off), *fast = cost_of(grid->study, on);
    if (!slow || !fast || slow->foreign || fast->foreign)
        return (Cell){.text = {"–"}, .tone = TONE_FAINT};
    grid_cite(grid, slow->run);
    grid_cite(grid, fast->run);
    return cell_change(text_rate(cost_typical(slow)), text_rate(cost_typical(fast)));
}

static Cell cell_bits(const Entry *off, const Entry *on) {
    if (same_bits(off, on))
        return (Cell){.text = {"unchanged"}, .tone = TONE_GOOD};
    if (on->twin && listed_method(on->twin->method->name))
        return (Cell){.text = text_printf("as %s", on->twin->method->name)};
    /* Digests of different inputs say nothing. */
    const SweepRecord *a = off->best->wide, *b = on->best->wide;
    const bool comparable = a->tally->total.points == b->tally->total.points &&
                            a->shard.index == b->shard.index &&
                            (a->exhaustive || a->seed == b->seed);
    return (Cell){.text = text_printf("%s", comparable ? "changed" : "other inputs")};
}

Grid *grid_fast_math(const Study *study) {
    Grid *grid = grid_new(study, "fast_math");
    grid_head(grid, "Max ULP", "one period");
    grid_head(grid, "Max abs", "one period");
    grid_head(grid, "Max abs", "all inputs");
    grid_head(grid, "G/s", "random angles");
    grid_head(grid, "Bits", "by digest");
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *on = study->entries->pdata[i], *off = without_fast_math(study, on);
        if (!off)
            continue;
        Row *row = grid_add_entry(grid, on, true);
        grid_cite(grid, off->best->run);
        if (!on->paired)
            row_note(row, text_printf("only %s", text_range(on->best->near).text).text);
        row_cell(row, cell_change(text_max_ulp(off->best->near), text_max_ulp(on->best->near)));
        row_cell(row, cell_change(text_max_abs(off->best->near), text_max_abs(on->best->near)));
        row_cell(row, cell_change(text_max_abs(off->best->wide), text_max_abs(on->best->wide)));
        row_cell(row, cell_speed_change(grid, off, on));
        row_cell(row, cell_bits(off, on));
    }
    return grid;
}

/* The sweep's worst, in the measure that the limit uses. */
static Cell cell_measured(const SweepRecord *record, const Limit *limit) {
    if (limit->kind == LIMIT_ABS)
        return (Cell){.text = text_max_abs(record)};
    return (Cell){.text =
                      limit->kind == LIMIT_ULP ? text_max_ulp(record) : text_max_distance(record),
                  .note = text_printf("error %s ULP", text_max_ulp(record).text)};
}

Grid *grid_documented(const Study *study) {
    Grid *grid = grid_new(study, "documented");
    grid_head(grid, "Documented", "");
    grid_head(grid, "Measured", "");
    grid_head(grid, "Over", "");
    grid_head(grid, "Verdict", "");
    for (guint i = 0; i < study->entries->len; i++) {
        const Entry *entry = study->entries->pdata[i];
        const SweepRecord *record = view_documented(entry->best);
        if (!record)
            continue;
        const Limit *limit = record_limit(record, LIMIT_DOCUMENTED);
        const Cell verdict = cell_documented(entry->best);
        Row *row = grid_add_entry(grid, entry, entry->lead || !entry->twin || limit->failure.found);
        row_cell(row, (Cell){.text = text_limit(limit)});
        row_cell(row, cell_measured(record, limit));
        row_cell(row, (Cell){.text = record->scope == SCOPE_PERIOD ? (Text){"one period"}
                                                                   : text_range(record)});
        row_cell(row, (Cell){.text = verdict.text, .tone = verdict.tone});
    }
    return grid;
}
