/* Scores, folders of submissions, and the files that grade books read. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define REJECT "kernels/exercises/degrees/reject/"
#define OTHERS "tests/grader/solutions/"

static void copy_in(const Scratch *folder, const char *name, const char *from) {
    g_autofree char *text = fixture_read(from);
    g_free(fixture_file(folder, name, text));
}

static char *contents(const Scratch *folder, const char *name) {
    g_autofree char *path = scratch_file(folder, name);
    return fixture_read(path);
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
    /* Of the weights that docs/grader.md lists for a bare kernel, it loses table-bounds alone. */
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "submissions/1/score"), 32.0 / 34, 1e-12);
    g_assert_cmpfloat(json_number_at(json, "submissions/2/score"), ==, 0);
    g_assert_true(json_is_null(json_at(json, "submissions/3/score")));
    g_assert_cmpstr(json_text_at(json, "submissions/4/verdict"), ==, "ungraded");
    assert_contains(json_text_at(json, "submissions/4/reason"), "unpack it");

    g_autofree char *csv = contents(folder, "book.csv");
    assert_contains(csv, ",0.9412,none\r\n");
    assert_contains(csv, "in it.\",,none\r\n");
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

static json_t *gradescope(const char *file) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "results.json");
    g_autoptr(Run) run = run_sinescope("grade", "--gradescope", path, "--points", "17", file);
    assert_status(run, 1);
    return json_load_file(path, 0, NULL);
}

static void test_gradescope(void) {
    g_autoptr(json_t) json = gradescope(REJECT "linear-reads-360.cu");
    double earned = 0;
    double most = 0;
    for (size_t i = 0; i < json_array_size(json_at(json, "tests")); i++) {
        const json_t *test = json_array_get(json_at(json, "tests"), i);
        earned += json_number_at(test, "score");
        most += json_number_at(test, "max_score");
        g_assert_cmpstr(json_text_at(test, "status"), ==,
                        g_str_equal(json_text_at(test, "name"), "table-bounds") ? "failed"
                                                                                : "passed");
    }
    g_assert_cmpfloat_with_epsilon(most, 17, 1e-9);
    g_assert_cmpfloat_with_epsilon(earned, 16, 1e-9);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "score"), 16, 1e-9);
    g_autoptr(json_t) unknown = gradescope(OTHERS "awkward/match.cu");
    g_assert_null(json_at(unknown, "score"));
    assert_contains(json_text_at(unknown, "output"), "by hand");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scores/folder", test_folder);
    g_test_add_func("/scores/gradescope", test_gradescope);
    return g_test_run();
}
