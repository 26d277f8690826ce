/* Goals and scores, and the files that grade books read. Expected scores are sums of the weights
 * that docs/grader.md lists, which come to 60. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <math.h>

#define REJECT "kernels/exercises/degrees/reject/"
#define OTHERS "tests/grader/solutions/"
#define SCORED "tests/grader/cases/scored/"

static void copy_in(const Scratch *folder, const char *name, const char *from) {
    g_autofree char *text = fixture_read(from);
    g_free(fixture_file(folder, name, text));
}

static char *contents(const Scratch *folder, const char *name) {
    g_autofree char *path = scratch_file(folder, name);
    return fixture_read(path);
}

static double mean_of_goals(const json_t *grade) {
    double total = 0;
    double earned = 0;
    size_t index;
    const json_t *goal;
    json_array_foreach(json_at(grade, "goals"), index, goal) {
        total += json_number_at(goal, "weight");
        earned += json_number_at(goal, "weight") * json_number_at(goal, "earned");
        g_assert_cmpint(json_number_at(goal, "earned") == 1 &&
                            json_is_true(json_at(goal, "judged")),
                        ==, !*json_text_at(goal, "reason"));
    }
    g_assert_cmpuint(index, ==, 5);
    return earned / total;
}

static void test_fair(void) {
    static const struct {
        const char *file;
        double least, most;
    } CASES[] = {
        /* One honest slip. */
        {SCORED "plain-modulo-bare.cu", 0.6, 0.85},
        {SCORED "plain-modulo.cu", 0.6, 0.85},
        {SCORED "double-table.cu", 0.6, 0.95},
        {REJECT "no-guard.cu", 0.6, 0.85},
        {REJECT "one-high.cu", 0.6, 0.9},
        {REJECT "thread-index-alone.cu", 0.6, 0.9},
        {OTHERS "wrong/less-or-equal.cu", 0.6, 0.85},
        {OTHERS "awkward/endless.cu", 0.6, 0.85},
        {"tests/grader/submissions/fail/no-barrier.cu", 0.6, 0.85},
        /* No lookup. */
        {SCORED "zero-with-main.cu", 0.1, 0.3},
        {SCORED "plain-sinf-with-main.cu", 0.1, 0.3},
        {REJECT "calls-fast-sinf.cu", 0.1, 0.3},
        /* Nearly all values are wrong. */
        {REJECT "wrong-unit.cu", 0.3, 0.4},
        {REJECT "index-as-angle.cu", 0.3, 0.4},
        {"tests/grader/submissions/fail/table-from-degrees.cu", 0.3, 0.4},
        {OTHERS "awkward/wild-pointer.cu", 0, 0.4},
    };
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "grade");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        g_strv_builder_add(builder, CASES[i].file);
    g_auto(GStrv) args = g_strv_builder_end(builder);
    g_autoptr(json_t) json = run_for_json(1, (const char *const *)args);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const json_t *grade = json_array_get(json_at(json, "submissions"), i);
        g_test_message("%s", CASES[i].file);
        g_assert_cmpfloat(json_number_at(grade, "score"), >=, CASES[i].least);
        g_assert_cmpfloat(json_number_at(grade, "score"), <=, CASES[i].most);
        g_assert_cmpfloat_with_epsilon(json_number_at(grade, "score"), mean_of_goals(grade), 1e-12);
    }
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "submissions/0/score"),
                                   json_number_at(json, "submissions/1/score"), 0.05);
    g_assert_cmpfloat(json_number_at(json, "submissions/0/line"), ==, 13);
    g_assert_cmpstr(json_text_at(json, "submissions/0/source"), ==, "plain-modulo-bare.cu");
}

/* Grades with the default exercise, and more settings. */
static json_t *grade_with(const char *settings, const char *file) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autoptr(Run) copied = run_sinescope("tolerance", "--copy-exercise", folder->path);
    g_autofree char *text = contents(folder, "exercise.ini");
    g_autofree char *longer = g_strconcat(text, settings, NULL);
    g_free(fixture_file(folder, "exercise.ini", longer));
    g_autoptr(Run) run = run_sinescope("grade", "--json", "--exercise", folder->path, file);
    g_autoptr(json_t) json = run_json(run);
    return json_incref(json_at(json, "submissions/0"));
}

static void test_weights(void) {
    const struct {
        const char *settings;
        double score;
    } cases[] = {{"", 45.0 / 60},
                 {"weight-table-bounds = 0", 1},
                 {"weight-table-bounds = 45", 45.0 / 100},
                 {"weight-compile = 40", 85.0 / 100}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) grade = grade_with(cases[i].settings, REJECT "linear-reads-360.cu");
        g_assert_cmpstr(json_text_at(grade, "verdict"), ==, "fail");
        g_assert_cmpfloat_with_epsilon(json_number_at(grade, "score"), cases[i].score, 1e-12);
    }
}

static void test_hidden_inputs(void) {
    for (const char *const *file = ARGS(
             REJECT "negative-remainder.cu", REJECT "one-high.cu", REJECT "thread-index-alone.cu",
             OTHERS "wrong/sinf-when-negative.cu", OTHERS "awkward/endless.cu");
         *file; file++) {
        g_autoptr(json_t) shown = grade_with("", *file);
        g_autoptr(json_t) hidden = grade_with("show-inputs = no", *file);
        g_autofree char *all = json_text(hidden);
        g_assert_true(text_matches(json_text_at(shown, "reason"), "\\d degrees"));
        g_assert_false(text_matches(all, "\\d degrees|sinTable\\[-|is expected|should be \\d"));
        g_assert_cmpstr(json_text_at(hidden, "x"), ==, json_text_at(shown, "x"));
    }
}

static void test_input_from_the_exercise(void) {
    const struct {
        const char *settings, *file;
    } cases[] = {{"stdin = 3\\n30 60 90", "tests/grader/students/pass/size-from-stdin.cu"},
                 {"arguments = 1000", OTHERS "hosts/unchecked-argument.cu"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) grade = grade_with(cases[i].settings, cases[i].file);
        g_assert_cmpstr(json_text_at(grade, "reason"), ==, "");
        g_assert_cmpstr(json_text_at(grade, "host"), ==, "checked");
    }
    g_autoptr(json_t) endless = grade_with("host-seconds = 1", OTHERS "never-returns.cu");
    g_assert_cmpstr(json_text_at(endless, "check"), ==, "host");
    assert_contains(json_text_at(endless, "reason"), "more than 1 s");
}

/* Notes each suite's counts, and what its cases hold. */
static void start_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                          const char **names, const char **values, void *outline,
                          G_GNUC_UNUSED GError **error) {
    if (g_str_equal(element, "testsuite"))
        g_string_append_c(outline, '\n');
    for (int i = 0; g_str_equal(element, "testsuite") && names[i]; i++)
        if (g_strv_contains(ARGS("failures", "errors"), names[i]))
            g_string_append_printf(outline, "%s ", values[i]);
    if (g_strv_contains(ARGS("failure", "error"), element))
        g_string_append_printf(outline, "%s:%s ", element, values[0]);
}

static void test_folder(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    copy_in(folder, "class/a <&\x01\xff>/right.cu", OTHERS "right/bare.cu");
    copy_in(folder, "class/b-index.cu", REJECT "linear-reads-360.cu");
    copy_in(folder, "class/c-nothing.cu", REJECT "writes-nothing.cu");
    copy_in(folder, "class/d-match.cu", OTHERS "awkward/match.cu");
    for (const char *const *name = ARGS("class/e.zip", "class/f.cpp", "class/__MACOSX/._a.cu");
         *name; name++)
        g_free(fixture_file(folder, *name, "PK"));
    g_autoptr(Run) run = run_program(&(Invocation){
        .args = ARGS("grade", "--json", "--csv", "book.csv", "--junit", "book.xml", "class"),
        .directory = folder->path});
    assert_status(run, 1);
    assert_contains(run->err, "class/f.cpp is skipped");
    g_autoptr(json_t) json = run_json(run);
    g_assert_cmpuint(json_array_size(json_at(json, "submissions")), ==, 5);
    g_assert_cmpfloat(json_number_at(json, "submissions/0/score"), ==, 1);
    /* It loses safety alone. */
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "submissions/1/score"), 45.0 / 60, 1e-12);
    g_assert_cmpfloat(json_number_at(json, "submissions/2/score"), ==, 0);
    g_assert_true(json_is_null(json_at(json, "submissions/3/score")));
    g_assert_cmpstr(json_text_at(json, "submissions/4/verdict"), ==, "ungraded");
    assert_contains(json_text_at(json, "submissions/4/reason"), "unpack it");

    g_autofree char *csv = contents(folder, "book.csv");
    assert_contains(csv, ",0.75,none\r\n");
    assert_contains(csv, "\",,none\r\n");
    g_autofree char *xml = contents(folder, "book.xml");
    g_assert_null(strstr(xml, "&#x1;"));
    g_autoptr(GString) outline = g_string_new(NULL);
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(
        &(GMarkupParser){.start_element = start_element}, 0, outline, NULL);
    g_assert_true(g_markup_parse_context_parse(parser, xml, -1, NULL) &&
                  g_markup_parse_context_end_parse(parser, NULL));
    g_assert_true(text_matches(outline->str,
                               "^\n0 0 \n1 0 failure:table-bounds \n\\d 0 failure:unwritten .*\n"
                               "0 1 error:unsupported \n0 1 error:unsupported $"));

    g_autoptr(Run) archive =
        run_program(&(Invocation){.args = ARGS("grade", "class/e.zip"), .directory = folder->path});
    assert_status(archive, 2);
    assert_contains(archive->err, "is an archive");
}

static json_t *gradescope(int status, const char *exercise, const char *file) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "results.json");
    g_autoptr(Run) run = run_sinescope("grade", "--exercise", exercise, "--gradescope", path,
                                       "--points", "17", file);
    assert_status(run, status);
    return json_load_file(path, 0, NULL);
}

static void test_gradescope(void) {
    g_autoptr(json_t) json = gradescope(1, "degrees", REJECT "linear-reads-360.cu");
    double earned = 0;
    double most = 0;
    size_t index;
    const json_t *test;
    json_array_foreach(json_at(json, "tests"), index, test) {
        earned += json_number_at(test, "score");
        most += json_number_at(test, "max_score");
        g_assert_cmpfloat(json_number_at(test, "max_score"), ==,
                          round(100 * json_number_at(test, "max_score")) / 100);
        g_assert_cmpstr(json_text_at(test, "status"), ==,
                        strstr(json_text_at(test, "name"), "safe") ? "failed" : "passed");
    }
    g_assert_cmpfloat_with_epsilon(most, 17, 1e-9);
    g_assert_cmpfloat_with_epsilon(earned, 12.75, 1e-9);
    g_assert_cmpfloat(json_number_at(json, "score"), ==, 12.75);
}

static void test_gradescope_without_a_verdict(void) {
    g_autoptr(Scratch) empty = fixture_folder();
    const struct {
        const char *exercise, *file, *verdict, *why;
        int status;
    } cases[] = {{"degrees", OTHERS "awkward/match.cu", "ungraded", "by hand", 1},
                 {"degrees", OTHERS "awkward/syntax-error.cu", "fail", "Line 5", 1},
                 {"degrees", empty->path, "fail", ".cu", 1},
                 {"gradians", OTHERS "right/bare.cu", "ungraded", "nor a shipped exercise", 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) json = gradescope(cases[i].status, cases[i].exercise, cases[i].file);
        g_assert_cmpfloat(json_number_at(json, "score"), <, 3);
        g_assert_cmpstr(json_text_at(json, "extra_data/verdict"), ==, cases[i].verdict);
        assert_contains(json_text_at(json, "output"), cases[i].why);
        g_autofree char *tests = json_text(json_at(json, "tests"));
        g_assert_null(strstr(tests, "\"failed\""));
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scores/fair", test_fair);
    g_test_add_func("/scores/weights", test_weights);
    g_test_add_func("/scores/hidden-inputs", test_hidden_inputs);
    g_test_add_func("/scores/input-from-the-exercise", test_input_from_the_exercise);
    g_test_add_func("/scores/folder", test_folder);
    g_test_add_func("/scores/gradescope", test_gradescope);
    g_test_add_func("/scores/gradescope-without-a-verdict", test_gradescope_without_a_verdict);
    return g_test_run();
}
