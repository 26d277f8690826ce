#include "harness/support/assets.h"
#include "tests/common/fixtures.h"

static void test_text_is_the_source_file(void) {
    g_autofree char *source = fixture_read("reference/bits.h");
    g_assert_cmpstr(asset_text("reference/bits.h"), ==, source);
}

static void test_list(void) {
    g_auto(GStrv) paths = asset_list("reference");
    g_assert_true(g_strv_contains((const char *const *)paths, "reference/bits.h"));
    for (size_t i = 0; paths[i]; i++) {
        g_assert_true(g_str_has_prefix(paths[i], "reference/"));
        if (i > 0)
            g_assert_cmpstr(paths[i - 1], <, paths[i]);
    }

    g_auto(GStrv) with_slash = asset_list("reference/");
    g_assert_cmpstrv(with_slash, paths);
    g_auto(GStrv) half_a_name = asset_list("refer");
    g_assert_null(half_a_name[0]);
}

static void test_extract(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_assert_true(asset_extract("reference", folder->path, NULL));
    g_autofree char *path = scratch_file(folder, "reference/score.h");
    g_autofree char *copy = fixture_read(path);
    g_autofree char *source = fixture_read("reference/score.h");
    g_assert_cmpstr(copy, ==, source);

    g_autoptr(GError) error = NULL;
    g_assert_false(asset_extract("reference", path, &error));
    g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/assets/text-is-the-source-file", test_text_is_the_source_file);
    g_test_add_func("/assets/list", test_list);
    g_test_add_func("/assets/extract", test_extract);
    return g_test_run();
}
