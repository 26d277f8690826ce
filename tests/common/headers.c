#include "tests/common/headers.h"

#include "harness/results/results.h"
#include "harness/support/numbers.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

enum { QUARTERS_TRIED = 400, CIRCLE_POINTS = 4000 };

/* In place of a status: 0 or 1. */
enum { ANY_VERDICT = -1 };

char *header_prose(const char *header) {
    g_autofree char *comment = text_substitute(header, "(?s)\n#pragma once.*", "");
    return text_substitute(comment, "(\\s*//\\s*)+", " ");
}

/* The first group of the pattern; NULL if it does not match. */
static char *group_in(const char *text, const char *pattern) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
    return g_strv_length(parts) > 2 ? g_strdup(parts[1]) : NULL;
}

/* One output of the header. */
typedef struct {
    const char *prose;
    const Scratch *folder;
    char *command; /* that the header gives, less "sinescope" */
    Results *results;
    const SweepRecord *record;
} Output;

static void output_clear(Output *output) {
    g_free(output->command);
    results_free(output->results);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

static Results *run_line(const Output *output, int status, const char *command, const char *more) {
    g_autoptr(Scratch) scratch = fixture_folder();
    g_autofree char *path = scratch_file(scratch, "again.json");
    g_autofree char *line = g_strdup_printf("%s %s -o '%s'", command, more, path);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_autoptr(Run) run = run_program(
        &(Invocation){.args = (const char *const *)words, .directory = output->folder->path});
    assert_status(run, status == ANY_VERDICT ? MIN(run->status, 1) : status);
    g_autoptr(GError) error = NULL;
    Results *results = results_read(path, &error);
    g_assert_no_error(error);
    return results;
}

static const SweepRecord *sweep_of(const Results *results) {
    return results->sweeps->pdata[0];
}

/* The header's command as a sweep, with these options more. */
static Results *sweep_again(const Output *output, int status, const char *more) {
    g_autofree char *command = text_substitute(output->command, "^prove", "sweep");
    return run_line(output, status, command, more);
}

/* A figure has four digits and is rounded up. One that is attained is no further off than that. */
static void assert_errors(const Output *output) {
    static const char *const TITLES[MEASURE_COUNT] = {
        [MEASURE_ABS] = "absolute", [MEASURE_ULP] = "ULP", [MEASURE_REL] = "relative"};
    const SweepRecord *record = output->record;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        g_autofree char *pattern =
            g_strdup_printf("The %s's .*? ([^ ]+) %s",
                            record->tally->target.fn->odd ? "sine" : "cosine", TITLES[measure]);
        g_autofree char *figure = group_in(output->prose, pattern);
        const double stated =
            g_str_equal(figure, "unbounded") ? INFINITY : g_ascii_strtod(figure, NULL);
        g_assert_cmpfloat(record->maxima[measure], <=, stated);
        if (record->exhaustive && isfinite(stated))
            g_assert_cmpfloat(record->maxima[measure] * 1.001, >=, stated);
    }
    const bool proved = record->exhaustive || record->bound;
    g_assert_true(proved || strstr(output->prose, "evidence, not proof"));
}

/* The outputs of `eval` with the header's method, at these inputs. */
static GArray *evaluate(const Output *output, const GArray *xs) {
    const Target target = output->record->tally->target;
    g_autofree char *method =
        text_substitute(output->command, "^\\w+| --(range|max-|atol|samples).*", "");
    g_autoptr(GString) line = g_string_new("eval --json");
    g_string_append(line, method);
    FOR_EACH_VALUE(const uint64_t, x, xs)
        g_string_append_printf(line, " %s", number_hex(target.input->format, *x).text);
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line->str, NULL, &words, NULL));
    g_autoptr(Run) run = run_program(
        &(Invocation){.args = (const char *const *)words, .directory = output->folder->path});
    assert_status(run, 0);
    g_autoptr(json_t) json = run_json(run);
    GArray *ys = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (guint i = 0; i < xs->len; i++) {
        const uint64_t y =
            fixture_bits(json_text_at(json, text_printf("points/%u/y", i).text), target.type);
        g_array_append_val(ys, y);
    }
    return ys;
}

static void add_if_in_range(GArray *xs, const Tally *tally, double value) {
    const Format format = tally->target.input->format;
    const uint64_t x = exact_round_double(format, value, MPFR_RNDN);
    if (bits_finite(format, x) && range_contains(format, tally->range, x))
        g_array_append_val(xs, x);
}

/* MPFR says which inputs are whole quarter turns, and what the results should be. */
static void assert_quarters(const Output *output) {
    const Tally *tally = output->record->tally;
    const Target target = tally->target;
    g_autoptr(GArray) xs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    add_if_in_range(xs, tally, bits_value(target.input->format, tally->range.lo));
    for (int i = 0; i < QUARTERS_TRIED; i++)
        add_if_in_range(xs, tally,
                        unit_turn(target.unit) / 4 * (i % 2 ? -1 : 1) *
                            pow(floor(i / 2.0), 1 + i % 3));
    g_autoptr(GArray) ys = evaluate(output, xs);
    const Format format = target.type->format;
    MPFR_DECL_INIT(value, 64);
    FOR_EACH_VALUE(const uint64_t, x, xs) {
        if (!exact_value(value, target, *x) || !mpfr_integer_p(value))
            continue;
        const uint64_t y = g_array_index(ys, uint64_t, x_index), exact = exact_rounded(target, *x);
        g_assert_null(strstr(output->prose, "No x of the range is a whole number"));
        if (bits_value(format, y) != bits_value(format, exact))
            assert_contains(output->prose, "Quarter turns are not exact");
        else if (y != exact)
            assert_contains(output->prose, "A zero can have the wrong sign");
    }
}

/* Each input that is named as a miss gives the result that is named. */
static void assert_misses(const Output *output) {
    const Target target = output->record->tally->target;
    g_auto(GStrv) parts =
        g_regex_split_simple(target.fn->odd ? "at x = (\\S+) the sine is (\\S+), not"
                                            : "at x = (\\S+) the cosine is (\\S+), not",
                             output->prose, 0, 0);
    for (guint i = 1; i + 1 < g_strv_length(parts); i += 3) {
        g_autoptr(GArray) xs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        g_array_append_vals(xs, &(uint64_t){fixture_bits(parts[i], target.input)}, 1);
        g_autoptr(GArray) ys = evaluate(output, xs);
        g_assert_cmphex(g_array_index(ys, uint64_t, 0), ==,
                        fixture_bits(parts[i + 1], target.type));
        g_assert_cmphex(g_array_index(ys, uint64_t, 0), !=,
                        exact_rounded(target, g_array_index(xs, uint64_t, 0)));
    }
}

/* On other samples than `choose` took. */
static void assert_same_bits(const Output *output, const char *change) {
    static const char SAMPLES[] = "--samples 2^22 --seed 7 ";
    g_autofree char *changed = g_strconcat(SAMPLES, change, NULL);
    g_autoptr(Results) plain = sweep_again(output, 0, SAMPLES);
    g_autoptr(Results) other = sweep_again(output, 0, changed);
    g_assert_cmphex(sweep_of(other)->tally->total.digest, ==, sweep_of(plain)->tally->total.digest);
}

static void assert_fast_math(const Output *outputs, int count) {
    const Output *first = outputs;
    g_autofree char *x =
        group_in(first->prose, "under which it breaks the budget at x = (\\S+)\\. ");
    bool broken = false;
    for (const Output *output = outputs; output < outputs + count; output++) {
        if (strstr(output->prose, "--use_fast_math gives the same bits")) {
            assert_same_bits(output, "--fast-math");
        } else if (!x) {
            assert_contains(output->prose, "--use_fast_math changes some results");
            results_free(sweep_again(output, 0, "--samples 2^22 --fast-math"));
        } else {
            const Type *input = output->record->tally->target.input;
            const Text at = number_hex(input->format, fixture_bits(x, input));
            g_autofree char *more = g_strdup_printf("--range %s:%s --fast-math", at.text, at.text);
            g_autoptr(Results) results = sweep_again(output, ANY_VERDICT, more);
            broken |= sweep_record_first_failure(sweep_of(results)) != NULL;
        }
    }
    g_assert_true(broken || !x);
}

static void assert_circle(const Output outputs[2], const json_t *choice) {
    const Tally *tally = outputs->record->tally;
    const Format input = tally->target.input->format, format = tally->target.type->format;
    const double lo = fmax(bits_value(input, tally->range.lo), -1e9);
    const double hi = fmin(bits_value(input, tally->range.hi), fmax(lo, 0) + 1e9);
    g_autoptr(GArray) xs = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (int i = 0; i <= CIRCLE_POINTS; i++)
        add_if_in_range(xs, tally, lo + (hi - lo) * i / CIRCLE_POINTS);
    g_autoptr(GArray) sines = evaluate(&outputs[0], xs);
    g_autoptr(GArray) cosines = evaluate(&outputs[1], xs);
    long double furthest = 0;
    for (guint i = 0; i < xs->len; i++) {
        const long double s = bits_value(format, g_array_index(sines, uint64_t, i));
        const long double c = bits_value(format, g_array_index(cosines, uint64_t, i));
        furthest = fmaxl(furthest, fabsl(s * s + c * c - 1));
    }
    g_autofree char *bound = group_in(outputs->prose, "within (\\S+) (?:at any|of 1 at all)");
    if (bound)
        g_assert_cmpfloat((double)furthest, <=, g_ascii_strtod(bound, NULL) + 0x1p-62);
    g_assert_cmpfloat((double)furthest, <=, 2 * json_number_at(choice, "circle/seen"));
}

void assert_header_holds(const json_t *choice, const Scratch *folder) {
    const char *header = json_text_at(choice, "cuda");
    g_autofree char *prose = header_prose(header);
    g_auto(GStrv) parts = g_regex_split_simple("(?m)^//   sinescope (.*)$", header, 0, 0);
    const int count = json_at(choice, "cosine_expression") ? 2 : 1;
    g_assert_cmpint(g_strv_length(parts), ==, 2 * count + 1);
    g_auto(Output) first = {0};
    g_auto(Output) second = {0};
    uint64_t outside = 0;
    double max_abs = 0;
    for (int i = 0; i < count; i++) {
        Output *output = i ? &second : &first;
        *output = (Output){prose, folder, .command = g_strdup(parts[2 * i + 1])};
        assert_contains(output->command,
                        json_text_at(choice, i ? "cosine_expression" : "expression"));
        output->record = sweep_of(output->results = run_line(output, 0, output->command, ""));
        outside += output->record->tally->total.outside;
        max_abs = fmax(max_abs, output->record->max_abs);
        assert_errors(output);
        assert_quarters(output);
        assert_misses(output);
        if (strstr(prose, "the same bits in CUDA, C99 and C++"))
            assert_same_bits(output, "--host --host-flags '-march=native -fno-sanitize=all'");
    }
    if (first.record->exhaustive) {
        g_assert_cmpfloat(max_abs, ==, json_number_at(choice, "max_abs"));
        assert_contains(prose, outside ? "Some results lie outside" : "Every result lies within");
    }
    g_assert_false(outside && strstr(prose, "Every result lies within"));
    assert_fast_math((Output[]){first, second}, count);
    if (count == 2)
        assert_circle((Output[]){first, second}, choice);
}

void assert_headers_compile(const Scratch *folder, const char *const *names, bool portable) {
    g_autoptr(GString) source = g_string_new(NULL);
    for (const char *const *name = names; *name; name++)
        g_string_append_printf(source, "#include \"%s\"\n", *name);
    g_autofree char *stem = g_strconcat("with_", *names, NULL);
    g_autofree char *path = fixture_file(folder, stem, source->str);
    const Invocation builds[] = {
        {fixture_device("cpu")->nvcc->path,
         .args = ARGS("-x", "cu", "-c", "-Werror", "all-warnings",
                      "-Xcompiler=-Wall,-Wextra,-Werror", path, "-o", "/dev/null")},
        {"cc", .args = ARGS("-x", "c", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-c",
                            path, "-o", "/dev/null")},
        {"c++", .args = ARGS("-x", "c++", "-std=c++17", "-pedantic", "-Wall", "-Wextra", "-Werror",
                             "-c", path, "-o", "/dev/null")},
    };
    for (size_t i = 0; i < (portable ? G_N_ELEMENTS(builds) : 1); i++) {
        g_autoptr(Run) run = run_program(&builds[i]);
        assert_status(run, 0);
        g_assert_cmpstr(run->err, ==, "");
    }
}
