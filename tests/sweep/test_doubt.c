/* Bounds on code whose bits the CPU is not sure of. doubtful.cuh says where it errs. */
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#define INCLUDE "--include", "tests/programs/data/doubtful.cuh"
#define CODE "--expr", "doubtful(x)", INCLUDE, "--backend", "cpu"
#define IF_FUSED "--range", "1.5:1.501"
#define IF_ROUNDED "--range", "2:2.002"
#define OWN "residue(x) ? 0 : (float)sin((double)x)"
#define BOUND "--max-abs", "1e-3"

static void test_verdicts(void) {
    const struct {
        const char *const *args;
        int status;
        const char *undecided; /* NULL with a verdict */
    } CASES[] = {
        {ARGS("sweep", CODE, IF_FUSED, BOUND), 2, "fused"},
        {ARGS("sweep", CODE, IF_ROUNDED, BOUND), 2, "fused"},
        {ARGS("hunt", CODE, IF_FUSED, BOUND, "--samples", "999"), 2, "fused"},
        {ARGS("sweep", CODE, IF_FUSED, "--max-abs", "0.1"), 0, NULL},
        {ARGS("sweep", CODE, "--range", "4:4.001", BOUND), 1, NULL},
        {ARGS("sweep", "lut-texture-linear", "--table-size", "512", "--backend", "cpu", IF_FUSED,
              "--max-abs", "0.1"),
         2, "untested"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_test_message("case %zu", i);
        g_autoptr(json_t) json = run_for_json(CASES[i].status, CASES[i].args);
        g_assert_nonnull(json_at(json, "sweeps/0/caveat"));
        g_assert_cmpstr(json_string_value(json_at(json, "sweeps/0/limits/0/undecided")), ==,
                        CASES[i].undecided);
        g_assert_cmpint(json_is_true(json_at(json, "sweeps/0/undecided")), ==,
                        CASES[i].status == 2);
        g_assert_cmpint(json_at(json, "sweeps/0/first_failure") != NULL, ==, CASES[i].status == 1);
    }
}

static void test_words(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *results = scratch_file(folder, "results.json");
    g_autofree char *report = scratch_file(folder, "report.md");
    g_autoptr(Run) run = run_sinescope("sweep", CODE, IF_FUSED, BOUND, "-o", results);
    assert_status(run, 2);
    assert_contains(run->out, "NO VERDICT");
    g_assert_null(strstr(run->out, "PASS"));
    assert_contains(run->err, "it holds as the CPU predicts, and not with the products fused");
    assert_contains(run->err, "__fadd_rn leave no doubt. A run on a GPU settles it.");
    g_autoptr(Run) reported = run_sinescope("report", results, "-o", report);
    assert_status(reported, 0);
    g_autofree char *text = fixture_read(report);
    assert_contains(text, "no verdict");
}

/* Each shard takes one binade. Of the first range, one breaks the bound if fused and the other if
 * not, so the whole breaks it both ways. */
static void test_shards(void) {
    static const struct {
        const char *range;
        int status;
    } CASES[] = {{"0x1.fffffep0:2", 1}, {"2:2.002", 2}};
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *first = scratch_file(folder, "0.json");
    g_autofree char *second = scratch_file(folder, "1.json");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        for (int part = 0; part < 2; part++) {
            g_autoptr(Run) shard =
                run_sinescope("sweep", CODE, "--range", CASES[i].range, BOUND, "--shard",
                              part ? "1/2" : "0/2", "-o", part ? second : first);
            assert_status(shard, part && CASES[i].status == 2 ? 0 : 2);
        }
        g_autoptr(Run) merged = run_sinescope("merge", first, second);
        assert_status(merged, CASES[i].status);
    }
}

/* No table comes so near, and this code does unless it is fused. */
static void test_choose(void) {
    g_autoptr(json_t) json =
        run_for_json(2, ARGS("choose", "--expr", OWN, INCLUDE, "--backend", "cpu", "--range",
                             "0.1:0.2", "--max-ulp", "0.51", "--family", "tables"));
    g_assert_true(json_is_null(json_at(json, "method")));
    size_t index;
    json_t *candidate;
    const char *verdict = NULL;
    json_array_foreach(json_at(json, "candidates"), index, candidate) {
        if (g_str_equal(json_text_at(candidate, "method"), OWN))
            verdict = json_text_at(candidate, "verdict");
    }
    g_assert_cmpstr(verdict, ==, "undecided");
}

/* A card has no doubts. It fuses these products, so the CPU's prediction alone would pass. */
static void test_on_card(void) {
    if (!fixture_device("gpu"))
        return;
    g_autoptr(json_t) json = run_for_json(
        1, ARGS("sweep", "--expr", "doubtful(x)", INCLUDE, "--backend", "gpu", IF_FUSED, BOUND));
    g_assert_nonnull(json_at(json, "sweeps/0/first_failure"));
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/doubt/verdicts", test_verdicts);
    g_test_add_func("/doubt/words", test_words);
    g_test_add_func("/doubt/shards", test_shards);
    g_test_add_func("/doubt/choose", test_choose);
    g_test_add_func("/gpu/doubt/verdict", test_on_card);
    return g_test_run();
}
