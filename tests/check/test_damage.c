/* One property: damage any one row of a good file, and no bound passes. */
#include "harness/jobs/check/assess.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

enum { ROWS = 5 };

/* The first and the last row have whole numbers, which look the least like results. */
static const char *const VALUES[][ROWS][COLUMN_COUNT] = {
    {{"0", "0"},
     {"0.5", "0.47942555"},
     {"-1.25", "-0.948984623"},
     {"2", "0.909297407"},
     {"12.5", "-0.0663218945"}},
    {{"12.5", "-0.0663218945"},
     {"3", "0.141120002"},
     {"0.5", "0.47942555"},
     {"2", "0.909297407"},
     {"0", "0"}},
    {{"3", "0.141120002"},
     {"0", "0"},
     {"0.5", "0.47942555"},
     {"2", "0.909297407"},
     {"1.57079637", "1"}},
};

/* In a row, X and Y stand for its values and I for its number. */
static const struct {
    const char *head, *row, *tail, *columns;
} FORMS[] = {
    {"", "X,Y", "", NULL},
    {"x,y\n", "X,Y", "", NULL},
    {"Run 12 of 2024\nangle;result\n", "X;Y", "Elapsed: 0.35 ms\n", NULL},
    {"", "\"X\",\"Y\"", "", NULL},
    {"# x y\n", "X\tY", "", NULL},
    {"", "  X   Y", "Test PASSED\n", NULL},
    {"y x\n", "Y X", "", NULL},
    {"", "X Y ok", "", NULL},
    {"| x | y |\n|---|---|\n", "| X | Y |", "", NULL},
    {"i,x,y,err\n", "I,X,Y,0", "", "x,y"},
    {"", "I X Y", "", "2,3"},
    {"", "float,X,Y", "", NULL},
    {"", "at X got Y", "", NULL},
    {"", "step X code Y", "", NULL},
    {"", "test X Y", "", NULL},
    {"", "x=X y=Y", "Max error: 1e-7 at x = 2.5\n", NULL},
    {"", "x: X, y: Y", "", NULL},
    {"", "[12:00:01] step=I x=X y=Y", "", "x,y"},
    {"", "sin(X) = Y", "", NULL},
    {"sqrt(4) = 2\n", "mine sinf(X) = Y", "", NULL},
    {"", "X -> Y", "", NULL},
    {"", "(X, Y)", "", NULL},
    {"", "tensor(X) tensor(Y)", "", NULL},
    {"", "{\"x\": X, \"y\": Y}", "", NULL},
    {"[\n", "{\"x\": X, \"y\": Y},", "]\n", NULL},
    {"[", "[X, Y],", "]\n", NULL},
    {"[", "(X, Y),", "]\n", NULL},
    {"x,want,got\n", "X,Y,Y", "", NULL},
};

/* What programs, languages and spreadsheets put in a value's place. */
static const char *const HOLES[] = {"",          "null",
                                    "None",      "NULL",
                                    "NA",        "N/A",
                                    "<NA>",      "####",
                                    "#######",   "#REF!",
                                    "#N/A",      "#NUM!",
                                    "#WERT!",    "-",
                                    "?",         "*****",
                                    "oops",      "error",
                                    "0.4.7",     "1.5x",
                                    "undefined", "Segmentation fault"};

static char *row_text(const char *form, int index, const char *x, const char *y) {
    GString *row = g_string_new(NULL);
    for (const char *c = form; *c; c++)
        if (*c == 'I')
            g_string_append_printf(row, "%d", index);
        else
            g_string_append_len(row, *c == 'X' ? x : *c == 'Y' ? y : c, strchr("XY", *c) ? -1 : 1);
    return g_string_free(row, FALSE);
}

static char *path; /* of the file that is read */

/* Whether the loosest of bounds passes on the form, with `line` in place of one row. */
static bool passes(size_t form, size_t values, int place, const char *line) {
    g_autoptr(GString) text = g_string_new(FORMS[form].head);
    for (int i = 0; i < ROWS; i++) {
        const char *const *pair = VALUES[values][i];
        g_autofree char *row = row_text(FORMS[form].row, i, pair[COLUMN_X], pair[COLUMN_Y]);
        g_string_append_printf(text, "%s\n", i == place ? line : row);
    }
    g_string_append(text, FORMS[form].tail);
    remove(path);
    g_assert_true(
        g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(Dump) dump =
        dump_open(ARGS(path), &(DumpOptions){.columns = FORMS[form].columns}, NULL);
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    g_array_append_vals(limits, &(Limit){.kind = LIMIT_ABS, .value = 100}, 1);
    for (guint i = 0; dump && i < dump->outputs->len; i++) {
        const Output *output = &g_array_index(dump->outputs, Output, i);
        const Method label = {.target = target_of(FUNCTIONS, output->columns->type, UNITS)};
        g_autoptr(Assessment) one =
            assess(dump, output, &(AssessRequest){&label, .limits = limits}, NULL);
        if (!one || sweep_record_undecided(one->record) || sweep_record_first_failure(one->record))
            return false;
    }
    return dump != NULL;
}

static void expect_no_pass(size_t form, size_t values, int place, const char *line) {
    if (!passes(form, values, place, line))
        return;
    g_test_message("the form '%s' passes with '%s' as row %d", FORMS[form].row, line, place);
    g_test_fail();
}

static void damage_row(size_t form, size_t values, int place) {
    const char *shape = FORMS[form].row;
    const char *x = VALUES[values][place][COLUMN_X];
    const char *y = VALUES[values][place][COLUMN_Y];
    for (size_t i = 0; i < G_N_ELEMENTS(HOLES); i++) {
        g_autofree char *no_input = row_text(shape, place, HOLES[i], y);
        g_autofree char *no_output = row_text(shape, place, x, HOLES[i]);
        expect_no_pass(form, values, place, no_input);
        expect_no_pass(form, values, place, no_output);
    }
    for (const char *const *hole = ARGS("null", "None", "####", "#REF!"); *hole; hole++) {
        g_autofree char *neither = row_text(shape, place, *hole, *hole);
        expect_no_pass(form, values, place, neither);
    }
    /* It ends before its last value, has a message in that place, or runs on into the next. */
    const size_t last = (size_t)(MAX(strrchr(shape, 'X'), strrchr(shape, 'Y')) - shape);
    g_autofree char *start = g_strndup(shape, last);
    g_autofree char *cut = row_text(start, place, x, y);
    g_autofree char *row = row_text(shape, place, x, y);
    g_autofree char *joined = g_strconcat(row, " ", row, NULL);
    g_autofree char *interrupted = g_strconcat(cut, "warning: out of memory", NULL);
    expect_no_pass(form, values, place, cut);
    expect_no_pass(form, values, place, interrupted);
    if (*FORMS[form].head != '[' && !FORMS[form].columns)
        expect_no_pass(form, values, place, joined);
}

static void test_one_damaged_row(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    path = scratch_file(folder, "dump");
    for (size_t form = 0; form < G_N_ELEMENTS(FORMS); form++)
        for (size_t values = 0; values < G_N_ELEMENTS(VALUES); values++) {
            g_test_message("form '%s'", FORMS[form].row);
            g_assert_true(passes(form, values, -1, NULL));
            for (int place = 0; place < ROWS; place += 2)
                damage_row(form, values, place);
        }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/check/one-damaged-row", test_one_damaged_row);
    return g_test_run();
}
