/* Positions, periods and computed angles, through each command that takes them. */
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

#include <math.h>

#define ROTARY "--input", "i32", "--frequency", "500000^(-k/64)"
#define FAST_ANGLE "--angle", "x * __powf(5e5f,-k/64.f)"

static double hex_at(const json_t *json, const char *path) {
    return g_ascii_strtod(json_text_at(json, path), NULL);
}

/* The greatest of a figure over the sweeps. */
static double greatest(const json_t *results, const char *path) {
    double most = 0;
    const json_t *sweeps = json_at(results, "sweeps");
    for (size_t i = 0; i < json_array_size(sweeps); i++)
        most = fmax(most, json_number_at(json_array_get(sweeps, i), path));
    return most;
}

static void assert_same_figures(const json_t *a, const json_t *b) {
    static const char *const KEYS[] = {"digest",    "points",      "misrounded",    "max_ulp",
                                       "max_abs",   "max_rel",     "limits",        "parameter",
                                       "histogram", "angle_abs/x", "function_abs/x"};
    const json_t *ours = json_at(a, "sweeps");
    const json_t *theirs = json_at(b, "sweeps");
    g_assert_cmpuint(json_array_size(ours), ==, json_array_size(theirs));
    for (size_t i = 0; i < json_array_size(ours); i++)
        for (size_t key = 0; key < G_N_ELEMENTS(KEYS); key++) {
            const json_t *own = json_at(json_array_get(ours, i), KEYS[key]);
            const json_t *other = json_at(json_array_get(theirs, i), KEYS[key]);
            if (own != other && !json_equal(own, other))
                g_error("sweep %zu differs in %s", i, KEYS[key]);
        }
}

/* The host's float product is the card's, so its libm can work out the angle's part. */
static void test_split(void) {
    g_autoptr(json_t) results = run_for_json(
        1, ARGS("sweep", "sinf", "--input", "i32", "--range", "-999:30000", "--for", "n=3:4",
                "--frequency", "n/10", "--angle", "x * (n / 10.f)", "--max-abs", "1e-4"));
    for (int n = 3; n <= 4; n++) {
        const json_t *sweep = json_array_get(json_at(results, "sweeps"), n - 3);
        double most = 0;
        int first = 0;
        for (int x = 30000; x > 0; x--) {
            const float angle = (float)x * ((float)n / 10);
            const double error = (double)fabsl(sinl(angle) - sinl(x * n / 10.0L));
            most = fmax(most, error);
            first = error > 1e-4 ? x : first;
        }
        g_assert_cmpfloat(json_number_at(sweep, "parameter/value"), ==, n);
        g_assert_cmpfloat(json_number_at(sweep, "points"), ==, 31000);
        g_assert_cmpfloat_with_epsilon(json_number_at(sweep, "angle_abs/value"), most,
                                       0x1p-22 * most);
        g_assert_cmpfloat_with_epsilon(json_number_at(sweep, "max_abs/value"), most, 1e-7);
        g_assert_cmpfloat_with_epsilon(json_number_at(sweep, "function_abs/value"), 7e-8, 2e-8);
        g_assert_cmpfloat(hex_at(sweep, "first_failure/x"), ==, first);
    }
}

static void test_advice(void) {
    static const char *const CASES[][3] = {{"sinf", "1:3", "Mend the angle"},
                                           {"__sinf", "0:0", "Mend the function"},
                                           {"__sinf", "0:3", "Mend both"}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *values = g_strconcat("k=", CASES[i][1], NULL);
        g_autoptr(Run) run = run_sinescope("sweep", CASES[i][0], ROTARY, FAST_ANGLE, "--for",
                                           values, "--range", "0:4095");
        assert_status(run, 0);
        assert_contains(run->out, CASES[i][2]);
    }
}

#define SERIES "__sinf", ROTARY, FAST_ANGLE, "--for", "k=0:2", "--range"

static void test_references_agree(void) {
    g_autoptr(json_t) fast =
        run_for_json(1, ARGS("sweep", SERIES, "-600:3000", "--max-rel", "1e-2"));
    g_autoptr(json_t) exact = run_for_json(
        1, ARGS("sweep", SERIES, "-600:3000", "--max-rel", "1e-2", "--reference", "mpfr"));
    assert_same_figures(fast, exact);
}

static void test_shards_and_report(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *first = scratch_file(folder, "0.json");
    g_autofree char *second = scratch_file(folder, "1.json");
    g_autofree char *page = scratch_file(folder, "page.html");
    g_autoptr(json_t) whole = run_for_json(0, ARGS("sweep", SERIES, "0:400000"));
    json_decref(run_for_json(0, ARGS("sweep", SERIES, "0:400000", "--shard", "0/2", "-o", first)));
    json_decref(run_for_json(0, ARGS("sweep", SERIES, "0:400000", "--shard", "1/2", "-o", second)));
    g_autoptr(json_t) merged = run_for_json(0, ARGS("merge", second, first));
    assert_same_figures(whole, merged);

    g_autoptr(Run) report = run_sinescope("report", first, "-o", page);
    assert_status(report, 0);
    g_autofree char *html = fixture_read(page);
    assert_contains(html, "The split against position");
    assert_contains(html, "The error over position and k");
}

static void test_commands_agree(void) {
    g_autoptr(json_t) swept = run_for_json(0, ARGS("sweep", SERIES, "0:4095"));
    g_autoptr(json_t) audit =
        run_for_json(1, ARGS("tolerance", SERIES, "0:4095", "--atol", "1e-5"));
    const double worst = greatest(swept, "max_abs/value");
    g_assert_cmpfloat(json_number_at(audit, "max_abs"), ==, worst);
    g_assert_cmpfloat(json_number_at(audit, "points"), ==, 3 * 4096);
    g_assert_cmpfloat(json_number_at(audit, "atol"), >, worst);

    const int k = (int)json_number_at(audit, "audit/parameter/value");
    g_autoptr(json_t) points = run_for_json(0, ARGS("eval", "__sinf", ROTARY, FAST_ANGLE, "--for",
                                                    "k=0:2", json_text_at(audit, "audit/x")));
    g_assert_cmpfloat(json_number_at(json_array_get(json_at(points, "points"), k), "abs"), ==,
                      worst);
}

static void test_oscillator(void) {
    g_autoptr(json_t) wrapped =
        run_for_json(0, ARGS("sweep", "--input", "u16", "--period", "65536", "--expr",
                             "(short)(int)rintf(32768.f * sinpif(x / 32768.f)) / 32768.f"));
    g_assert_cmpfloat(json_number_at(wrapped, "sweeps/0/points"), ==, 65536);
    g_assert_cmpfloat_with_epsilon(json_number_at(wrapped, "sweeps/0/max_abs/value"), 2, 1e-7);
    g_assert_cmpfloat_with_epsilon(hex_at(wrapped, "sweeps/0/max_abs/x"), 16384, 4);

    g_autoptr(json_t) ends =
        run_for_json(0, ARGS("eval", "--expr", "x < 0 ? -1.f : x % 7", "--input", "i32",
                             "--frequency", "2*pi/2^32", "-2147483648", "2147483647", "2^30"));
    g_assert_cmpfloat(hex_at(ends, "points/0/y"), ==, -1);
    g_assert_cmpfloat(hex_at(ends, "points/0/exact"), ==, 0);
    g_assert_cmpfloat(hex_at(ends, "points/1/y"), ==, 2147483647 % 7);
    g_assert_cmpfloat(hex_at(ends, "points/2/exact"), ==, 1);
}

/* x / sin x - 1 rises with x, and passes 1e-3 at 0.07743. */
static void test_relative_bounds(void) {
    const char *x = "sweeps/0/first_failure/x";
    g_autoptr(json_t) relative = run_for_json(
        1, ARGS("sweep", "--expr", "x", "--type", "f16", "--range", "0:1", "--max-rel", "1e-3"));
    g_assert_cmpfloat_with_epsilon(json_number_at(relative, "sweeps/0/max_rel/value"),
                                   1 / sin(1) - 1, 1e-15);
    g_assert_cmpfloat_with_epsilon(hex_at(relative, x), 0.07743 + 0x1p-15, 0x1p-15);

    g_autoptr(json_t) close =
        run_for_json(1, ARGS("sweep", "--expr", "x", "--type", "f16", "--range", "0:1", "--atol",
                             "0.01", "--rtol", "0.05"));
    const double at = hex_at(close, x);
    g_assert_cmpfloat(at - 1.05 * sin(at), >, 0.01);
    g_assert_cmpfloat(at - 0x1p-11 - 1.05 * sin(at - 0x1p-11), <, 0.01);
}

static void test_fault_at_infinity(void) {
    g_autoptr(json_t) results = run_for_json(
        1, ARGS("sweep", "--type", "bf16", "--include", "<cassert>", "--for", "k=1:2", "--expr",
                "(assert(isfinite(float(x))), sinf(x))", "--backend", "cpu"));
    g_assert_cmpfloat(json_number_at(results, "sweeps/1/points"), ==, 65280);
    assert_contains(json_text_at(results, "sweeps/0/fault"), "x = inf");
}

static void test_measure_range(void) {
    g_autoptr(json_t) results =
        run_for_json(0, ARGS("measure", "__sinf", "hsin", "--range", "1:1.125"));
    g_assert_cmpuint(json_array_size(json_at(results, "sweeps")), ==, 2);
    g_assert_cmpfloat(json_number_at(results, "sweeps/0/points"), ==, (1 << 20) + 1);
    g_assert_cmpfloat(json_number_at(results, "sweeps/1/points"), ==, (1 << 7) + 1);
}

/* NVIDIA documents 2 steps for sin. The proof must leave the digest as that of the samples. */
static void test_measure_proves(void) {
    g_autoptr(json_t) measured =
        run_for_json(0, ARGS("measure", "sin", "sinf", "--range", "0.5:0.6", "--samples", "999"));
    g_autoptr(json_t) swept =
        run_for_json(0, ARGS("sweep", "sin", "--range", "0.5:0.6", "--samples", "999"));
    g_assert_cmpfloat(json_number_at(measured, "sweeps/0/bound/max_ulp_distance"), <=, 2);
    g_assert_cmpfloat(json_number_at(measured, "sweeps/0/bound/max_ulp"), >=,
                      json_number_at(measured, "sweeps/0/max_ulp/value"));
    g_assert_cmpstr(json_text_at(measured, "sweeps/0/digest"), ==,
                    json_text_at(swept, "sweeps/0/digest"));
    g_assert_null(json_at(measured, "sweeps/1/bound"));
}

static void test_fixed_point(void) {
    g_autoptr(json_t) json =
        run_for_json(1, ARGS("check", "tests/check/pasted/q15.csv", "--input", "u16", "--period",
                             "65536", "--scale", "32767", "--max-abs", "2e-5"));
    g_assert_cmpfloat(json_number_at(json, "diagnoses/0/rows"), ==, 1);
    assert_contains(json_text_at(json, "diagnoses/0/text"),
                    "16448, which gives -32768 and should give 32766");
}

static char *write_array(const Scratch *folder, const char *dtype, const char *shape, bool fortran,
                         const void *values, size_t size) {
    g_autoptr(GString) bytes = g_string_new_len("\x93NUMPY\1\0\x76\0", 10);
    g_autofree char *header =
        g_strdup_printf("{'descr': '<%s', 'fortran_order': %s, 'shape': (%s), }", dtype,
                        fortran ? "True" : "False", shape);
    g_string_append_printf(bytes, "%-117s\n", header);
    g_string_append_len(bytes, values, (gssize)size);
    char *path = scratch_file(folder, dtype);
    g_assert_true(file_write(path, bytes->str, (gssize)bytes->len, NULL));
    return path;
}

static void test_wide_integers(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    const uint64_t pairs[][2] = {{0, 0}, {30, 50}, {90, 100}};
    g_autofree char *path = write_array(folder, "u8", "3, 2", false, pairs, sizeof pairs);
    json_decref(
        run_for_json(0, ARGS("check", path, "--unit", "deg", "--scale", "100", "--max-abs", "0")));
    g_autoptr(json_t) json = run_for_json(0, ARGS("check", path, path, "--scale", "100"));
    g_assert_cmpfloat(hex_at(json, "sweeps/0/range/hi"), ==, 100);
}

/* A table of 300 positions by 3 frequencies, right but for one entry. */
static char *write_table(const Scratch *folder, bool transposed, bool fortran) {
    float ys[900];
    for (int i = 0; i < 900; i++) {
        const int x = transposed == fortran ? i / 3 : i % 300;
        const int k = transposed == fortran ? i % 3 : i / 300;
        ys[i] = (float)(cos(x * pow(100, -k / 3.0)) + (x == 217 && k == 1) * 0.01);
    }
    return write_array(folder, "f4", transposed ? "3, 300" : "300, 3", fortran, ys, sizeof ys);
}

static void test_cached_table(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    for (int layout = 0; layout < 4; layout++) {
        g_autofree char *path = write_table(folder, layout & 1, layout & 2);
        g_autoptr(json_t) json =
            run_for_json(1, ARGS("check", path, "--fn", "cos", "--for", "k=0:2", "--frequency",
                                 "100^(-k/3)", "--max-abs", "1e-7"));
        g_assert_cmpfloat(json_number_at(json, "sweeps/0/misrounded"), ==, 0);
        g_assert_cmpfloat(json_number_at(json, "sweeps/1/misrounded"), ==, 1);
        g_assert_cmpfloat(hex_at(json, "sweeps/1/first_failure/x"), ==, 217);
        g_assert_null(json_at(json, "sweeps/2/first_failure"));
        g_autoptr(Run) wider =
            run_sinescope("check", path, "--for", "k=0:5", "--frequency", "2^-k");
        assert_status(wider, 2);
        assert_contains(wider->err, "6 columns");
    }
}

/* The angles that made the table are given, so its wrong entry is the function's fault. Angles that
 * are all 1/64 too large have a part of sin(1/64), near a zero of the cosine. */
static void test_split_of_a_dump(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = write_table(folder, false, false);
    g_autofree char *results = scratch_file(folder, "results.json");
#define TABLE "check", path, "--fn", "cos", "--for", "k=0:2", "--frequency", "100^(-k/3)", "--angle"
    g_autoptr(json_t) json = run_for_json(0, ARGS(TABLE, "x * pow(100., -k / 3.)", "-o", results));
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/angle_abs/value"), ==, 0);
    g_assert_cmpfloat(json_number_at(json, "sweeps/0/function_abs/value"), <=, 0x1p-25);
    g_assert_cmpfloat_with_epsilon(json_number_at(json, "sweeps/1/function_abs/value"), 0.01, 1e-5);
    g_assert_cmpfloat(hex_at(json, "sweeps/1/function_abs/x"), ==, 217);
    g_autoptr(json_t) off = run_for_json(0, ARGS(TABLE, "x * pow(100., -k / 3.) + 0x1p-6"));
    g_assert_cmpfloat_with_epsilon(json_number_at(off, "sweeps/2/angle_abs/value"), 0x1p-6, 1e-5);

    g_autofree char *page = scratch_file(folder, "page.html");
    g_autoptr(Run) report = run_sinescope("report", results, "-o", page);
    assert_status(report, 0);
    g_autofree char *html = fixture_read(page);
    assert_contains(html, "The split against position");
    g_assert_null(strstr(html, "sinescope eval"));
}

/* The sines at the positions 0 and 1, for periods of 2 and 4. */
static void test_small_tables(void) {
#define PERIODS "--for", "k=1:2", "--period", "2^k", "--max-abs", "0"
    g_autoptr(Scratch) folder = fixture_folder();
    const float ys[][2] = {{0, 0}, {0, 1}};
    g_autofree char *square = write_array(folder, "f4", "2, 2", false, ys, sizeof ys);
    g_autoptr(json_t) json = run_for_json(0, ARGS("check", square, PERIODS));
    assert_contains(json_text_at(json, "dump/notes/1"), "square");

    g_autofree char *position = write_array(folder, "i4", "1,", false, &(int32_t){1}, 4);
    g_autofree char *row = write_array(folder, "f4", "1, 2", false, ys[1], sizeof ys[1]);
    json_decref(run_for_json(0, ARGS("check", position, row, PERIODS)));
}

static void test_refusals(void) {
    const struct {
        const char *const *args;
        const char *phrase;
    } cases[] = {
        {ARGS("sweep", "sinf", "--period", "1/0"), "not a finite"},
        {ARGS("sweep", "sinf", "--for", "k=0:3", "--frequency", "k"), "at k = 0: it is zero"},
        {ARGS("sweep", "sinf", "--for", "k=0:1024"), "limit of 1024"},
        {ARGS("sweep", "sinf", "--for", "k"), "such as k=0:63"},
        {ARGS("sweep", "sinf", "--period", "2", "--frequency", "2"), "not both"},
        {ARGS("sweep", "sinf", "--period", "2", "--unit", "deg"), "is a name for a period"},
        {ARGS("sweep", "sinf", "--input", "i64"), "u32"},
        {ARGS("eval", "sinf", "--input", "u8", "256"), "from 0 to 255"},
        {ARGS("eval", "sinf", "--angle", "x * q", "1"), "--angle(1)"},
        {ARGS("check", "tests/check/data/torch_bf16.npy", "--type", "bf16", "--angle", "x"),
         "add --type f32"},
        {ARGS("check", "tests/check/pasted/short-inputs.txt", "--input", "i32"), "no int32 value"},
        {ARGS("check", "tests/check/data/x.npy", "tests/check/data/y.bin", "--scale", "7"),
         "y.bin is not .npy"},
        {ARGS("check", "tests/check/pasted/q15.csv", "tests/check/data/f32.npy", "--for", "k=0:1"),
         ".npy of positions"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Run) run = run_program(&(Invocation){.args = cases[i].args});
        assert_status(run, 2);
        assert_contains(run->err, cases[i].phrase);
    }
}

/* The manual's table: its first column, or with -m thorough all three. */
static void test_manual(void) {
    static const char *const RANGES[] = {"0:4095", "0:131071", "0:1048575"};
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *macros =
        fixture_file(folder, "macros.cuh",
                     "#define F powf(5e5f,-k/64.f)\n#define L 18.931568569324174\n"
                     "#define TF32(v) __int_as_float(__float_as_int(v) + 0x1000 & ~0x1fff)\n");
    g_autofree char *page = fixture_read("docs/angles.md");
    g_auto(GStrv) cells = g_regex_split_simple(
        "\\| `(\\w+)` \\| `([^`]+)` \\| ([^|]+) \\| ([^|]+) \\| ([^|]+) \\|\\n", page, 0, 0);
    const size_t rows = g_strv_length(cells) / 6;
    g_assert_cmpuint(rows, >=, 10);
    for (size_t row = 0; row < rows; row += g_test_thorough() ? 1 : 3) {
        char **cell = cells + 6 * row + 1;
        for (int size = 0; size < (g_test_thorough() ? 3 : 1); size++) {
            g_autoptr(json_t) json =
                run_for_json(0, ARGS("sweep", cell[0], ROTARY, "--for", "k=0:63", "--angle",
                                     cell[1], "--range", RANGES[size], "--include", macros,
                                     "--include", "kernels/methods/phase.cuh"));
            g_autofree char *figures = g_strdup_printf(
                "%.2g (%.2g)", greatest(json, "max_abs/value"), greatest(json, "angle_abs/value"));
            g_assert_cmpstr(greatest(json, "nonfinite") ? "NaN" : figures, ==, cell[2 + size]);
        }
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/angles/split", test_split);
    g_test_add_func("/angles/advice", test_advice);
    g_test_add_func("/angles/references-agree", test_references_agree);
    fixture_add_needing("gnuplot", "/angles/shards-and-report", test_shards_and_report);
    g_test_add_func("/angles/commands-agree", test_commands_agree);
    g_test_add_func("/angles/oscillator", test_oscillator);
    g_test_add_func("/angles/relative-bounds", test_relative_bounds);
    g_test_add_func("/angles/fault-at-infinity", test_fault_at_infinity);
    g_test_add_func("/angles/measure-range", test_measure_range);
    g_test_add_func("/angles/measure-proves", test_measure_proves);
    g_test_add_func("/angles/fixed-point", test_fixed_point);
    g_test_add_func("/angles/wide-integers", test_wide_integers);
    g_test_add_func("/angles/cached-table", test_cached_table);
    g_test_add_func("/angles/small-tables", test_small_tables);
    fixture_add_needing("gnuplot", "/angles/split-of-a-dump", test_split_of_a_dump);
    g_test_add_func("/angles/refusals", test_refusals);
    g_test_add_func("/angles/manual", test_manual);
    return g_test_run();
}
