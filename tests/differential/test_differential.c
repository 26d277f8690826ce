/* The CPU backend against the GPU. Run it from the project's root; every disagreement is printed,
 * with operands and results as bits in hex. SINESCOPE_TEST_SEED picks other expressions. --record
 * keeps the GPU's answers. Without a GPU a share of them is replayed; `-m thorough` replays all,
 * and even with no recording checks that every case assembles and that the CPU runs it. */
#include "harness/compile/catalogue.h"
#include "harness/device/expression.h"
#include "harness/sweep/sweep.h"
#include "tests/common/fixtures.h"
#include "tests/differential/compare.h"

#include <inttypes.h>

enum { SAMPLES = 1 << 18, EXPRESSIONS = 320, CAVEAT_PERCENT = 5 };

/* A quick replay takes one case in so many. */
enum { INSTRUCTION_STRIDE = 17, EXPRESSION_STRIDE = 16 };

#define RECORDING "tests/data/differential.tsv"

static const int ARCHS[] = {75, 90};
static const char *const FLAGS[] = {"", FAST_MATH_FLAG};

/* One for each architecture that can be tested here. */
static DevicePair pairs[G_N_ELEMENTS(ARCHS)];
static size_t pair_count;
static GError *unavailable;
static Recording *recording;

static Recording *open_recording(bool has_gpu) {
    if (has_gpu)
        return recording_new();
    if (!g_file_test(RECORDING, G_FILE_TEST_EXISTS))
        return NULL;
    g_autoptr(GError) error = NULL;
    Recording *read = recording_read(RECORDING, &error);
    if (!read)
        g_error("%s", error->message);
    return read;
}

static void open_backends(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(ARCHS); i++) {
        g_clear_error(&unavailable);
        Device *gpu = device_open(&(DeviceChoice){.name = "gpu", .arch = ARCHS[i]}, &unavailable);
        if (i == 0)
            recording = open_recording(gpu != NULL);
        if (!gpu && (pairs[0].gpu || !(recording || g_test_thorough())))
            return;
        g_autoptr(GError) error = NULL;
        Device *cpu = device_open(&(DeviceChoice){.name = "cpu", .arch = ARCHS[i]}, &error);
        if (!cpu)
            g_error("%s", error->message);
        pairs[pair_count++] =
            (DevicePair){gpu, cpu, expression_build, expression_program, recording};
    }
}

static void skip_unrecorded(void) {
    g_test_skip(recording ? "needs a GPU: " RECORDING " is of other cases or another nvcc. "
                            "`make record-differential` renews it on one"
                          : "needs a GPU, or " RECORDING ", which `make record-differential` "
                            "writes on one");
}

/* Adds all cases, or for a quick replay those of every `stride` that are recorded. */
static void add_cases(GPtrArray *groups, const DevicePair *pair, const GPtrArray *cases,
                      const char *flags, unsigned size, unsigned stride) {
    if (pair->gpu || g_test_thorough()) {
        groups_add(groups, pair, cases, flags, size);
        return;
    }
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    for (guint i = pair - pairs; i < cases->len; i += stride) {
        Case *item = cases->pdata[i];
        g_autofree char *key = recording_key(pair->cpu, flags, item);
        if (g_hash_table_contains(recording, key))
            g_ptr_array_add(taken, item);
        else if (item->oldest_arch <= pair->cpu->arch)
            g_test_message("not recorded [sm_%d] %s", pair->cpu->arch, item->name);
    }
    groups_add(groups, pair, taken, flags, size);
}

static SweepRecord *sample(const Device *device, const Method *method, GError **error) {
    const SweepRequest request = {
        .range = range_all(method->target.type->format), .samples = SAMPLES, .seed = DEFAULT_SEED};
    g_autoptr(Program) program = expression_program(device, method, error);
    return program ? sweep_run(program, &request, error) : NULL;
}

static uint64_t canonical(const SweepRecord *record, uint64_t y) {
    const Format format = record->method->target.type->format;
    return bits_nan(format, y) ? format_ones(format) : y;
}

/* All that must agree, as text. */
static char *summary(const SweepRecord *record) {
    const Tally *tally = record->tally;
    const Figures *total = &tally->total;
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "digest %016" PRIx64 ", points %" PRIu64 ", misrounded %" PRIu64
                    ", nonfinite %" PRIu64 ", outside %" PRIu64 ", asymmetric %" PRIu64
                    ", distance %" PRIu64 ", ulp %a at %" PRIx64 ", abs %a at %" PRIx64,
                    total->digest, total->points, total->misrounded, total->nonfinite,
                    total->outside, tally->asymmetric, total->max_distance, record->max_ulp,
                    tally->max_ulp.x, record->max_abs, tally->max_abs.x);
    for (guint i = 0; i < record->specials->len; i++) {
        const Special *special = &g_array_index(record->specials, Special, i);
        g_string_append_printf(text, ", f(%s) %" PRIx64, special->label,
                               canonical(record, special->y));
    }
    return g_string_free(text, FALSE);
}

static bool method_agrees(const DevicePair *pair, const Method *method) {
    g_autoptr(GError) error = NULL;
    g_autoptr(SweepRecord) on_cpu = sample(pair->cpu, method, &error);
    g_autoptr(SweepRecord) on_gpu = on_cpu ? sample(pair->gpu, method, &error) : NULL;
    if (!on_gpu) {
        g_test_message("NOT RUN %s -- %s", method->name, error->message);
        return false;
    }
    g_autofree char *gpu = summary(on_gpu);
    g_autofree char *cpu = summary(on_cpu);
    if (g_str_equal(gpu, cpu))
        return true;
    g_test_message("DIFFERS [sm_%d] %s\n  gpu: %s\n  cpu: %s", pair->cpu->arch, method->name, gpu,
                   cpu);
    return false;
}

static void test_catalogue(void) {
    if (!pairs[0].gpu) {
        g_test_skip(unavailable->message);
        return;
    }
    const DevicePair *pair = &pairs[pair_count - 1];
    const GPtrArray *methods = catalogue();
    expression_build_all(pair->gpu, methods, NULL, NULL);
    expression_build_all(pair->cpu, methods, NULL, NULL);
    unsigned failed = 0;
    for (guint i = 0; i < methods->len; i++)
        failed += !method_agrees(pair, methods->pdata[i]);
    g_test_message("%u methods, %u failed", methods->len, failed);
    g_assert_cmpuint(failed, ==, 0);
}

static void conclude(GPtrArray *groups, unsigned allowed_caveats) {
    const Outcome outcome = groups_compare(groups);
    g_test_message("%u cases compared, %u failed, %u excused; %u groups with a caveat",
                   outcome.compared, outcome.failed, outcome.excused, outcome.caveats);
    g_assert_cmpuint(outcome.failed, ==, 0);
    g_assert_cmpuint(outcome.caveats, <=, allowed_caveats);
    if (!g_test_failed() && !outcome.compared)
        skip_unrecorded();
}

static void test_instructions(void) {
    g_autoptr(GPtrArray) instructions = cases_read("instructions.txt", true);
    g_autoptr(GPtrArray) constructs = cases_read("constructs.txt", false);
    g_autoptr(GPtrArray) groups = groups_new();
    for (size_t i = 0; i < pair_count; i++) {
        add_cases(groups, &pairs[i], constructs, "", 16, INSTRUCTION_STRIDE);
        add_cases(groups, &pairs[i], instructions, "", 64, INSTRUCTION_STRIDE);
    }
    conclude(groups, (constructs->len + instructions->len) * pair_count / 100);
}

static void test_expressions(void) {
    const char *text = g_getenv("SINESCOPE_TEST_SEED");
    guint64 seed = DEFAULT_SEED;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT32, &seed, NULL))
        g_error("SINESCOPE_TEST_SEED is a whole number below 2^32, not '%s'", text);
    g_test_message("seed %" G_GUINT64_FORMAT, seed);

    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) groups = groups_new();
    const size_t count = pair_count * G_N_ELEMENTS(FLAGS);
    for (size_t i = 0; i < count; i++) {
        GPtrArray *cases = cases_random(seed * count + i, EXPRESSIONS / count);
        g_ptr_array_add(sets, cases);
        add_cases(groups, &pairs[i % pair_count], cases, FLAGS[i / pair_count], 5,
                  EXPRESSION_STRIDE);
    }
    conclude(groups, EXPRESSIONS * CAVEAT_PERCENT / 100);
}

static void test_only_nans_are_interchangeable(void) {
    g_assert_true(value_same(value_type("f32"), 0x7fc00000, 0xff800001));
    g_assert_false(value_same(value_type("f32"), 0x7fc00000, 0x7f800000));
    g_assert_false(value_same(value_type("f32"), 0, 0x80000000));
    g_assert_false(value_same(value_type("b32"), 0x7fc00000, 0xff800001));
    g_assert_true(value_same(value_type("f16x2"), 0x3c007e00, 0x3c007fff));
    g_assert_false(value_same(value_type("f16x2"), 0x3c007e00, 0x3c017fff));
}

/* Backends that run nothing, and whose "cpu" misbehaves on methods that hold a planted word. */
static bool planted(const char *device, const Method *method, const char *word) {
    return g_str_equal(device, "cpu") && strstr(method->source, word);
}

static bool fake_prepare(const Device *device, const Method *method,
                         const char *kernels G_GNUC_UNUSED, GError **error) {
    return !planted(device->name, method, "PLANT_REFUSAL") ||
           fail(error, ERROR_UNSUPPORTED, "planted");
}

static bool fake_evaluate(Program *program, const uint64_t *xs, uint64_t *ys, size_t count,
                          GError **error G_GNUC_UNUSED) {
    for (size_t i = 0; i < count; i++)
        ys[i] = operand(xs[i], 0);
    const bool double_operand = (xs[0] >> INDEX_BITS & 7) == POOL_F64;
    ys[count - 1] ^= double_operand && planted(program->backend, program->method, "PLANT_BIT");
    return true;
}

static Program *fake_load(const Device *device, const Method *method,
                          GError **error G_GNUC_UNUSED) {
    Program *program = g_new(Program, 1);
    *program = (Program){.backend = device->name, .method = method, .evaluate = fake_evaluate};
    program->caveat = planted(device->name, method, "PLANT_CAVEAT") ? "planted" : NULL;
    return program;
}

static Nvcc fake_nvcc = {.version = "1.0"};
static Device fake_gpu = {
    .name = "gpu", .model = "none", .driver = "0", .nvcc = &fake_nvcc, .arch = 90};

/* Compares one group of cases with these codes. NULL stands for a sound one. */
static Outcome compare_fakes(Device *gpu, Nvcc *nvcc, Recording *answers, char **codes,
                             size_t count) {
    Device cpu = {.name = "cpu", .nvcc = nvcc, .arch = 90};
    const DevicePair pair = {gpu, &cpu, fake_prepare, fake_load, answers};
    g_autofree Case *items = g_new(Case, count);
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        char *code = codes[i] ? codes[i] : "sound";
        items[i] = (Case){.name = code,
                          .code = code,
                          .result = value_type("u64"),
                          .operands = {value_type(strstr(code, "PLANT_BIT") ? "f64" : "f32")}};
        g_ptr_array_add(cases, &items[i]);
    }
    g_autoptr(GPtrArray) groups = groups_new();
    groups_add(groups, &pair, cases, "", cases->len);
    return groups_compare(groups);
}

static void test_planted_faults_are_isolated(void) {
    char *codes[20] = {[1] = "PLANT_REFUSAL",
                       [7] = "PLANT_BIT",
                       [8] = "PLANT_BIT PLANT_CAVEAT",
                       [19] = "PLANT_CAVEAT"};
    const Outcome outcome = compare_fakes(&fake_gpu, &fake_nvcc, NULL, codes, G_N_ELEMENTS(codes));
    g_assert_cmpuint(outcome.compared, ==, 19);
    g_assert_cmpuint(outcome.failed, ==, 2);
    g_assert_cmpuint(outcome.caveats, ==, 2);
    g_assert_cmpuint(outcome.excused, ==, 1);
}

static void test_replay(void) {
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "answers.tsv");
    g_autoptr(Recording) written = recording_new();
    char *before[] = {"kept", "PLANT_BIT", "PLANT_BIT PLANT_CAVEAT", "changed"};
    compare_fakes(&fake_gpu, &fake_nvcc, written, before, G_N_ELEMENTS(before));
    g_assert_true(recording_write(written, &fake_gpu, path, NULL));

    g_autoptr(Recording) read = recording_read(path, NULL);
    char *after[] = {"new", "PLANT_BIT PLANT_CAVEAT", "changed since", "PLANT_BIT", "kept"};
    const Outcome outcome = compare_fakes(NULL, &fake_nvcc, read, after, G_N_ELEMENTS(after));
    g_assert_cmpuint(outcome.compared, ==, 3);
    g_assert_cmpuint(outcome.failed, ==, 1);
    g_assert_cmpuint(outcome.excused, ==, 1);
    char *sound[] = {"kept", "PLANT_CAVEAT"};
    compare_fakes(&fake_gpu, &fake_nvcc, read, sound, G_N_ELEMENTS(sound)); /* records them */
    g_assert_cmpuint(compare_fakes(NULL, &fake_nvcc, read, sound, 2).compared, ==, 2);
    const Outcome other = compare_fakes(NULL, &(Nvcc){.version = "1.1"}, read, before, 2);
    g_assert_cmpuint(other.compared + other.failed, ==, 0);

    g_autofree char *cut = fixture_file(folder, "cut.tsv", "# none\n0123456789ab\t0123");
    g_autoptr(GError) error = NULL;
    g_assert_null(recording_read(cut, &error));
    g_assert_true(g_str_has_prefix(error->message, "line 2 "));
}

/* The card's answers are worth keeping even where the CPU's differ. */
static bool save_recording(void) {
    g_autoptr(GError) error = NULL;
    if (!recording_write(recording, pairs[0].gpu, RECORDING, &error))
        g_printerr("%s\n", error->message);
    return !error;
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    open_backends();
    const bool records = g_strv_contains((const char *const *)argv, "--record");
    if (records && !pairs[0].gpu) {
        g_printerr("Only a GPU's answers are recorded: %s\n", unavailable->message);
        return 1;
    }
    g_test_add_func("/differential/only-nans-are-interchangeable",
                    test_only_nans_are_interchangeable);
    g_test_add_func("/differential/planted-faults", test_planted_faults_are_isolated);
    g_test_add_func("/differential/replay", test_replay);
    g_test_add_func("/gpu/differential/catalogue", test_catalogue);
    g_test_add_func("/gpu/differential/instructions", test_instructions);
    g_test_add_func("/gpu/differential/expressions", test_expressions);
    const int status = g_test_run();
    const bool saved = !records || save_recording();
    for (size_t i = 0; i < pair_count; i++) {
        device_free(pairs[i].gpu);
        device_free(pairs[i].cpu);
    }
    g_clear_error(&unavailable);
    g_clear_pointer(&recording, g_hash_table_unref);
    return saved ? status : 1;
}
