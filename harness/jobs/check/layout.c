#include "harness/jobs/check/layout.h"

#include "harness/jobs/check/columns.h"

enum { SAMPLE_LINES = 1000, LINE_LIMIT = 1 << 16 };

#define TOTALS " total totals total: grand total subtotal sum sum: mean mean: average average: "

/* Words before a number that show it to be no output, or to be one; and words after it. */
#define NAMES                                                                                      \
    " x at to step dx error errors err diff max min mean avg rms abs rel ulp ulps tol tolerance "  \
    "eps threshold time elapsed took run test seed device gpu card failures version "
#define RESULTS " got gave gives returned returns value actual expected "
#define MEASURES " s sec seconds ms us ns % ulp ulps of to errors points samples values passed "

/* Ranges and versions are left out of a line, and its numbers are parted from any text. */
#define LEFT_OUT "(?:\\b(?:in|on|over) *\\[|(?<!of )range)[^a-z]*|\\d+(?:\\.\\d+){2}"
#define PARTED "0x[\\w.+-]+|-?\\d+\\.\\d+(?:e[-+]?\\d+)?|\\.\\.\\."

/* Where two fit the lines equally well, the earlier is taken. */
static const Splitter SPLITTERS[] = {{'\t', false}, {';', false}, {',', false}, {',', true},
                                     {'|', false},  {' ', false}, {0, false},   {0, true}};

/* In a table, the number of cells up to the last number, or `least`; else a hash of the labels. */
static guint shape_of(const Cells *cells, Splitter splitter, size_t least) {
    guint shape = cells->count + CELL_LIMIT * cells->bracketed;
    while (splitter.separator && shape > least && !cell_is_number(cells->texts[shape - 1]))
        shape--;
    for (size_t c = 0; !splitter.separator && c < cells->count; c++)
        for (size_t i = 0; i <= cells->labels[c].size; i++)
            shape = 33 * shape + (i ? (guchar)cells->labels[c].start[i - 1] : 0);
    return shape;
}

static size_t count_numbers(const Cells *cells) {
    size_t numbers = 0;
    for (size_t c = 0; c < cells->count; c++)
        numbers += cell_is_number(cells->texts[c]);
    return numbers;
}

/* A line with two numbers votes for its shape, by the share of it that is numbers. Labels count for
 * more if they are a row's, as "x" is, and for less if no mark ties them to their numbers. */
static double vote(Slice line, Splitter splitter, const Cells *cells, size_t numbers) {
    double share = cells->count == CELL_LIMIT ? 0 : (double)numbers / (double)cells->filled;
    for (size_t c = 0; splitter.decimal_commas && c < cells->count; c++)
        share *= slice_has(cells->texts[c], ",") && cell_is_number(cells->texts[c]) ? 1.01 : 1;
    if (splitter.separator)
        return share;
    const bool named = cells->labels[1].size && text_meaning(cells->labels[0]) & MEANS_INPUT;
    return share * (!slice_has(line, "=:([{>") ? 0.5 : named ? 1.5 : 1);
}

static bool find_shape(Slice text, Layout *layout, GError **error) {
    Slice lines[SAMPLE_LINES];
    size_t count = 0;
    for (Slice comment; count < SAMPLE_LINES && line_take(&text, &lines[count], &comment);) {
        if (lines[count].size > LINE_LIMIT)
            return fail(error, ERROR_INPUT,
                        "a line is over the limit of 64 KB; put one row on each");
        count += slice_trimmed(lines[count]).size > 0;
    }
    double best = 0;
    for (size_t s = 0; s < G_N_ELEMENTS(SPLITTERS); s++) {
        guint shapes[SAMPLE_LINES];
        size_t numbers[SAMPLE_LINES];
        double votes[SAMPLE_LINES];
        for (size_t i = 0; i < count; i++) {
            Cells cells;
            line_split(lines[i], SPLITTERS[s], &cells);
            shapes[i] = shape_of(&cells, SPLITTERS[s], 0);
            numbers[i] = count_numbers(&cells);
            votes[i] = numbers[i] < 2 ? 0 : vote(lines[i], SPLITTERS[s], &cells, numbers[i]);
            double sum = 0;
            size_t rows = 0;
            size_t model = i;
            for (size_t j = 0; votes[i] > 0 && j <= i; j++) {
                sum += shapes[j] == shapes[i] ? votes[j] : 0;
                rows += shapes[j] == shapes[i] && votes[j] > 0;
                model = shapes[j] == shapes[i] && numbers[j] > numbers[model] ? j : model;
            }
            if (sum > best + 1e-6)
                *layout = (Layout){SPLITTERS[s], lines[model], .shape = shapes[i], .rows = rows};
            best = fmax(best, sum);
        }
    }
    if (count == 0)
        return fail(error, ERROR_INPUT, "it has no rows, only comments and empty lines");
    return best > 0 || fail(error, ERROR_INPUT,
                            "no row has two numbers, an input and an output: it has '%s'. Join no "
                            "letters to them, and put 0x before a bit pattern",
                            slice_excerpt(lines[count / 2]).text);
}

/* Finds the first line of the rows' shape, and the headers above it, which may be comments. Gives
 * what the last of those lines means. Blanks cannot show that the index of pandas has no name, and
 * it heads other columns that have none with 0, 1 and so on. */
static Meaning read_head(Slice text, Layout *layout, Names *names) {
    Meaning title = 0;
    const char separator = layout->splitter.separator;
    Slice rest = text;
    layout->head = layout->header = (Slice){text.start, 0};
    for (Slice line, comment; line_take(&rest, &line, &comment);) {
        const bool commented = !slice_trimmed(line).size;
        Cells cells;
        line = commented ? comment : line;
        line_split(line, layout->splitter, &cells);
        const size_t numbers = count_numbers(&cells);
        const bool pandas =
            !layout->head.size && layout->shape > 2 && cells.filled + 1 == layout->shape &&
            g_regex_match_simple("^\\W0\\W+1(\\W|$)|^ +0 +1( |$)", slice_excerpt(line).text, 0, 0);
        if (!commented && !pandas && numbers >= 2 &&
            shape_of(&cells, layout->splitter, 0) == layout->shape &&
            (separator != ' ' ||
             cell_is_number(cells.texts[0]) == cell_is_number(layout->cells.texts[0])))
            break;
        layout->head.size = text.size - rest.size;
        if (!pandas && !slice_has(line, LETTERS))
            continue;
        title = slice_has(line, G_CSET_DIGITS) ? 0 : text_meaning(line);
        const size_t first =
            separator == ' ' && cells.count > 1 && cells.count + 1 == layout->shape;
        const bool wider = cells.count > layout->cells.count && (separator == ' ' || commented);
        const bool valued =
            (numbers && !pandas) ||
            g_regex_match_simple("[=:] *-?\\d.*[=:] *-?\\d", slice_excerpt(line).text, 0, 0);
        if (!separator || valued || wider || first + cells.count < layout->shape)
            continue;
        layout->columns = MAX(layout->columns, cells.count);
        for (size_t c = 0; c < layout->columns; c++)
            names_add(names, c, cells_at(&cells, c - first));
        layout->header = line;
    }
    /* In f(a) = b the names are "argument" and "f", and in v[i] = b, "index" and "v". */
    Slice owner = {"", 0};
    for (size_t c = 0; !separator && c < layout->columns; c++) {
        const Slice label = layout->cells.labels[c];
        const char next = label.size ? label.start[label.size] : ' ';
        const char *role = next == '(' ? "argument" : next == '[' ? "index" : NULL;
        names_add(names, c, role ? slice_of(role) : label.size ? label : owner);
        owner = (Slice){label.start, role ? label.size : 0};
    }
    return title;
}

/* Whether a row's names come round again, so that --columns would drop all of its points but one.
 * Names that are all alike, or absent, show that only in a lone row; and 1,5,0,9 may be one point
 * in decimal commas. */
static bool holds_several_points(const Layout *layout, const Names *names) {
    const Slice x = names_at(names, 0);
    const Slice y = names_at(names, 1);
    const bool repeated = slice_equal(x, names_at(names, 2)) && slice_equal(y, names_at(names, 3));
    return repeated && (layout->rows == 1 || !slice_equal(x, y)) && slice_has(layout->model, ".");
}

/* Takes the only two columns with digits, in the order that their names say. */
static bool pick_default(const Names *names, Layout *layout, Dump *dump, GError **error) {
    size_t *picked = layout->picked;
    size_t count = 0;
    for (size_t c = 0; c < layout->cells.count; c++) {
        const Slice cell = layout->cells.texts[c];
        if ((slice_has(cell, G_CSET_DIGITS) || cell_is_number(cell)) && count++ < COLUMN_COUNT)
            picked[count - 1] = c;
    }
    if (count >= 4 && holds_several_points(layout, names))
        return fail(error, ERROR_INPUT,
                    "'%s' seems to hold several points: put one on each line, or print one array "
                    "of inputs and one of outputs",
                    slice_excerpt(layout->model).text);
    const bool labelled = !layout->splitter.separator;
    const Meaning left = text_meaning(names_at(names, picked[0]));
    const bool unnamed = names->len && !names_at(names, picked[0]).size;
    const bool index = left & MEANS_INDEX ? labelled || layout->columns > 2 : unnamed && !labelled;
    g_autofree char *advice =
        columns_advice(layout->columns, names, layout->rows, layout->splitter.separator == ',');
    const char *fault =
        count == COLUMN_COUNT ? "seems to begin with an index" : "has over two numbers";
    if (count != COLUMN_COUNT || index)
        return fail(error, ERROR_INPUT, "the row '%s' %s. %s", slice_excerpt(layout->model).text,
                    fault, advice);
    if ((unnamed || left & MEANS_OUTPUT) &&
        text_meaning(names_at(names, picked[1])) & MEANS_INPUT) {
        memcpy(picked, (size_t[]){picked[1], picked[0]}, sizeof layout->picked);
        dump_note(dump, "The output is named first, so the second column is the input.");
    }
    return true;
}

/* The first of the places that names any function, or any unit, must name just one; else -1. */
static int first_named(const Meaning places[4], Meaning kind) {
    Meaning named = 0;
    for (int i = 0; i < 4 && !named; i++)
        named = places[i] & kind;
    return __builtin_popcount(named) == 1 ? __builtin_ctz(named) - __builtin_ctz(kind) : -1;
}

/* Words that belong to no column count only if there are no other numbers for them to be about. */
static Target labelled_target(const Layout *layout, const Names *names, Meaning title) {
    const size_t input = layout->picked[COLUMN_X];
    const Meaning suffix = text_meaning(cells_at(&layout->cells, input));
    const Meaning x = suffix ? suffix : text_meaning(names_at(names, input));
    const Meaning y = text_meaning(names_at(names, layout->picked[COLUMN_Y]));
    const bool alone = count_numbers(&layout->cells) == COLUMN_COUNT;
    const Meaning row = alone ? layout->meaning : 0;
    const Meaning above = alone ? title : 0;
    const int fn = first_named((Meaning[]){y, row, x, above}, MEANS_FUNCTION);
    const int unit = first_named((Meaning[]){x, y, row, above}, MEANS_UNIT);
    return (Target){.fn = fn < 0 ? NULL : &FUNCTIONS[fn], .unit = unit < 0 ? NULL : &UNITS[unit]};
}

bool layout_find(Slice text, const char *columns, Layout *layout, Dump *dump, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!find_shape(text, layout, error))
        return false;
    line_split(layout->model, layout->splitter, &layout->cells);
    layout->columns = layout->cells.count;
    layout->meaning = text_meaning(layout->model) & (MEANS_FUNCTION | MEANS_UNIT);
    const Meaning title = read_head(text, layout, names);
    if (!(columns ? columns_pick(columns, layout->columns, names, layout->picked, error)
                  : pick_default(names, layout, dump, error)))
        return false;
    dump->labelled = labelled_target(layout, names, title);
    if (g_str_has_prefix(slice_excerpt(text).text, "0,1 ") && !dump->labelled.fn)
        dump_note(dump, "The first row, 0 and 1, is scored. If those are the column labels that "
                        "pandas writes, save with header=False.");
    return true;
}

bool layout_read(const Layout *layout, Slice line, const Format formats[COLUMN_COUNT],
                 Number numbers[COLUMN_COUNT], GError **error) {
    const char separator = layout->splitter.separator;
    Cells cells;
    line_split(line, layout->splitter, &cells);
    /* Blanks do not mark an empty cell, so there a short row may have lost any column. */
    const guint shape =
        shape_of(&cells, layout->splitter, MAX(layout->picked[0], layout->picked[1]) + 1);
    bool alike =
        shape == layout->shape || (separator && shape <= (separator == ' ' ? 1 : layout->columns));
    for (int side = 0; alike && side < COLUMN_COUNT; side++) {
        const Slice cell = cells_at(&cells, layout->picked[side]);
        const char *name = side == COLUMN_X ? "input" : "output";
        if (!cell.size)
            return fail(error, ERROR_INPUT, "the %s is missing; a NaN must be written as nan",
                        name);
        if (!cell_number(cell, &formats[side], &numbers[side]))
            return fail(error, ERROR_INPUT,
                        "the %s '%s' is not a number such as 1.5, 1e-3, 0x1.8p+1 or 0x3f800000",
                        name, slice_excerpt(cell).text);
    }
    /* Nor may a row name another function or unit. */
    if (!alike ||
        (layout->meaning && text_meaning(line) & ~layout->meaning & (MEANS_FUNCTION | MEANS_UNIT)))
        return fail(error, ERROR_INPUT,
                    "'%s' does not have the form of the rows, such as '%s'; if it is no row, put # "
                    "before it",
                    slice_excerpt(line).text, slice_excerpt(layout->model).text);
    return !layout->picked[0] || !slice_among(cells.texts[0], TOTALS) ||
           fail(error, ERROR_INPUT, "'%s' sums up other rows", slice_excerpt(line).text);
}

/* Whether number `c` of a line is called a result, or is `paired` with an input and could be its
 * sine. A whole number with words around it is a count, unless an angle has come before it. */
static bool could_be_output(const Cells *numbers, size_t c, bool paired) {
    const Slice label = numbers->labels[c];
    const bool decimal =
        slice_has(numbers->texts[c], ".eExXnN") || (c && slice_has(numbers->texts[c - 1], "."));
    const double value = cell_value(numbers->texts[c]);
    const bool small = !isfinite(value) || fabs(value) <= 1.1;
    if (text_meaning(label) & MEANS_OUTPUT || slice_among(label, RESULTS))
        return c || decimal;
    return c && !label.size ? small || decimal
                            : paired && small && decimal && !slice_among(label, NAMES);
}

Likeness layout_likeness(const Layout *layout, Slice line) {
    const bool below = line.start >= layout->head.start + layout->head.size;
    const bool titled = line.start < layout->header.start;
    /* No row stands above a header, but among blanks any few words may pass for one. */
    if (slice_equal(line, layout->header) || (titled && layout->splitter.separator != ' '))
        return HEADING;
    for (Slice rest = layout->head, above; below && line_take(&rest, &above, &(Slice){0});)
        if (slice_equal(above, line))
            return HEADING;
    Cells cells;
    line_split(line, layout->splitter, &cells);
    const bool as_wide = !titled && layout->splitter.separator &&
                         cells.count == layout->cells.count &&
                         cell_is_number(cells.texts[layout->picked[COLUMN_Y]]);
    g_autoptr(GRegex) loose = g_regex_new("(?i)" LEFT_OUT "|(" PARTED ")", G_REGEX_RAW, 0, NULL);
    g_autofree char *spaced =
        g_regex_replace(loose, line.start, (gssize)line.size, 0, " \\1 ", 0, NULL);
    line_split(slice_of(spaced ? spaced : ""), (Splitter){0}, &cells);
    bool output = false;
    for (size_t c = 0; c < cells.count; c++) {
        Slice rest = slice_of(cells.texts[c].start + cells.texts[c].size);
        Slice next;
        if (word_take(&rest, false, &next) && slice_among(next, MEASURES))
            continue;
        if (!c && !titled && slice_equal(cells.labels[0], layout->cells.labels[0]) &&
            (below || 2 * cells.count >= cells.filled))
            return DAMAGED_ROW;
        output |= could_be_output(&cells, c, as_wide || cells.count > 1);
    }
    return !output ? PLAIN_TEXT : as_wide ? DAMAGED_ROW : MAYBE_ROW;
}
