/* Damaged copies of good files, read under sanitizers: each gives rows or a message about its
 * input. FUZZ_SEED picks other damage. */
#include "harness/jobs/check/comparison.h"
#include "harness/jobs/check/diagnosis.h"
#include "tests/common/fixtures.h"

enum { ROUNDS = 600, THOROUGH_FACTOR = 100 };

static const char *const TEXTS[] = {
    "x,y\n0.5,0.47942555\n1,0.841470957\n2e3,0.93003953\nnan,nan\n",
    "\xef\xbb\xbfRun 7\r\n\r\n\"x\";\"y\"\r\n0,5;0,479426\r\n-1,5;#NUM!\r\n3,0;0,141120\r\n",
    "# x y\n0x3f800000 0x3f576aa4 # one\n0x1p-149\t0x1p-149\n-1.#INF00 1.0D-3\n",
    "Run 7\nsin(0.5) = 0.479\nsin(1,5) = -nan(ind)\nsin( 2) = 0.909\n",
    "x[0]=1 -> y: 0.84\nx[1]=2 -> y: 0.9\n",
    "x = tensor([1.0, 2.5,\n  ..., 3.0], device='cuda:0')\ncos: [float(0.54), -0.8, ..., -0.99]",
    "[[30 0.5]\n [45 0.707]\n [90 1.]]\nDone in 0.3 s\n",
    "x,want,got\n0.5,0.479425538604203,0.47942555\n1.00000012,0.84147104921692,0.841471\n",
    "a sin(1) = 0.84\nb sin(1) = 0.85\nsqrt(2) = 1.41\na cos(2) = -0.4\n",
    "id\tx\ty\na\t1e308\t0.12345678901234567\nb\t5e-324\t0\nc\t30\t-0.988\n",
};

static const char *const ARRAYS[] = {"f32.npy",       "f16_big.npy", "f64_big_fortran.npy",
                                     "version3.npy",  "stacked.npy", "three_columns.npy",
                                     "bf16_bits.npy", "x.npy"};

static const char *const PIECES[] = {
    ",",    ";",   "\t",    " ",   "\n",     "\r",    "\"", "'",          "#", "-",        ".",
    "0x",   "e99", "e-400", "nan", "inf",    "(",     ")",  "9999999999", "0", "\xff\xfe", "\u2212",
    "True", "f8",  "u2",    ", 1", "\u00a0", "Total", "2",  "[",          "]", " deg",     "="};

static void damage(GRand *random, GString *file) {
    for (int edits = g_rand_int_range(random, 1, 5); edits > 0 && file->len > 0; edits--) {
        const int size = (int)file->len;
        const int at = g_rand_int_range(random, 0, size);
        const int run = g_rand_int_range(random, 1, size - at + 1);
        const char *piece = PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))];
        g_autofree char *copy = g_memdup2(file->str + at, MIN(run, 8));
        switch (g_rand_int_range(random, 0, 12)) {
        case 0:
            g_string_erase(file, at, run);
            break;
        case 1: /* enough to pass the limits on cells and digits */
            for (int i = g_rand_boolean(random) ? 1300 : 3; i > 0; i--)
                g_string_insert_len(file, at, copy, MIN(run, 8));
            break;
        case 2:
        case 3:
            g_string_insert(file, at, piece);
            break;
        case 4:
        case 5:
        case 6:
            g_string_overwrite(file, at, piece);
            break;
        default:
            file->str[at] = (char)g_rand_int(random);
        }
    }
}

/* Whether the files were read. */
static bool try_files(GRand *random, const char *first, const char *second) {
    const int type = g_rand_int_range(random, 0, 2 * TYPE_COUNT);
    const char *const columns[] = {NULL, NULL, "x,y", "3,1", "1,2,3"};
    const DumpOptions options = {type < TYPE_COUNT ? &TYPES[type] : NULL,
                                 .columns =
                                     second ? NULL : columns[g_rand_int_range(random, 0, 5)]};
    g_autoptr(GError) error = NULL;
    g_autoptr(Dump) dump = dump_open((const char *[]){first, second, NULL}, &options, &error);
    g_autoptr(GArray) limits = g_array_new(FALSE, FALSE, sizeof(Limit));
    g_array_append_vals(limits, &(Limit){.kind = LIMIT_ULP, .value = 2}, 1);
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)assessment_free);
    g_autoptr(json_t) diagnoses = json_array();
    for (guint i = 0; dump && i < dump->outputs->len && !error; i++) {
        const Output *output = &g_array_index(dump->outputs, Output, i);
        const Method label = {.target = {FUNCTIONS, output->columns[COLUMN_X].type,
                                         output->columns[COLUMN_Y].type, UNITS}};
        Assessment *one = assess(dump, output, &(AssessRequest){&label, .limits = limits}, &error);
        if (!one)
            break;
        g_ptr_array_add(all, one);
        g_assert_cmpuint(one->record->tally->total.points + one->nonfinite_inputs, ==,
                         output->rows);
        diagnose(one, NULL, diagnoses);
    }
    if (error || !comparisons_add(all, diagnoses, &error)) {
        g_assert_error(error, SINESCOPE_ERROR, ERROR_INPUT);
        return false;
    }
    for (size_t i = 0; i < json_array_size(diagnoses); i++)
        g_assert_true(json_is_string(json_object_get(json_array_get(diagnoses, i), "text")));
    return true;
}

static GString *good_file(GRand *random, bool text) {
    if (text)
        return g_string_new(TEXTS[g_rand_int_range(random, 0, G_N_ELEMENTS(TEXTS))]);
    g_autofree char *path = g_build_filename(
        "tests/check/data", ARRAYS[g_rand_int_range(random, 0, G_N_ELEMENTS(ARRAYS))], NULL);
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    g_assert_nonnull(bytes);
    return g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

static void test_reader(const void *kind) {
    const bool text = g_str_equal(kind, "text");
    const char *seed = g_getenv("FUZZ_SEED");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed ? g_ascii_strtoull(seed, NULL, 10) : 1);
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *path = scratch_file(folder, "dump");
    const int rounds = ROUNDS * (g_test_thorough() ? THOROUGH_FACTOR : 1);
    int read = 0;
    for (int round = 0; round < rounds; round++) {
        g_autoptr(GString) file = good_file(random, text);
        damage(random, file);
        remove(path);
        g_assert_true(g_file_set_contents_full(path, file->str, (gssize)file->len,
                                               G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        read += try_files(random, path, !text && round % 4 == 0 ? path : NULL);
    }
    /* Damage that spoilt every file, or none, would test little. */
    g_test_message("%d of %d files were read", read, rounds);
    g_assert_cmpint(read, >, rounds / 50);
    g_assert_cmpint(read, <, rounds - rounds / 50);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/check/fuzz/text", "text", test_reader);
    g_test_add_data_func("/check/fuzz/arrays", "arrays", test_reader);
    return g_test_run();
}
