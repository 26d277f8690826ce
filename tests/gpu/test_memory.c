/* A card must not hide a fault that the CPU names. Each case runs on a real card, and on the mock
 * one unless it needs a card that reads past a table and goes on. */
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/mock.h"

#define TABLE "--include", "tests/programs/data/entry-360.cuh", "--table", "table", "--unit", "deg"
#define LOOKUP "--expr", "lookup(x)", TABLE
#define KERNEL                                                                                     \
    "--kernel", "lookup", "--setup", "fill<<<1, 64>>>()", "--include",                             \
        "tests/programs/data/kernels.cu"
#define OVERRUN "read of table[360], which has 360 entries, at x = 359.5 "

typedef struct {
    const char *name;
    const char *const *args;
    int status;
    const char *message; /* on stdout for status 0, and else on stderr */
} Case;

/* The counts are those of the floats from 1 to 1 + 2^-10, and of the inputs that are typed. */
#define FEW "--range", "1:0x1.004p+0"
static const Case CASES[] = {
    {"sweep", ARGS("sweep", LOOKUP, "--range", "0:359.9", "--max-abs", "0.01"), 1, OVERRUN},
    {"eval", ARGS("eval", LOOKUP, "30", "359.5"), 1, OVERRUN},
    {"measure", ARGS("measure", LOOKUP, "--range", "0:359.9"), 1, OVERRUN},
    {"hunt", ARGS("hunt", LOOKUP, "--range", "0:359.9", "--samples", "999"), 1, OVERRUN},
    {"prove", ARGS("prove", LOOKUP, "--range", "0:359.9"), 1, OVERRUN},
    {"tolerance", ARGS("tolerance", LOOKUP, "--range", "0:359.9"), 1, OVERRUN},
    {"choose", ARGS("choose", LOOKUP, "--range", "359:359.9", "--max-abs", "0.01"), 1, OVERRUN},
    {"kernel", ARGS("sweep", KERNEL, "--range", "1:70"), 1,
     "read of table[64], which has 64 entries, at x = 64 "},
    {"series",
     ARGS("sweep", "--expr", "lookup(x + k)", TABLE, "--for", "k=0:1", "--range", "358.9:359"), 1,
     "k = 1: read of table[360]"},
    {"narrow",
     ARGS("sweep", "--expr", "lookup(x > 5.5f && x < 5.501f ? 360 : x)", TABLE, "--range", "0:359"),
     1, "at x = 5.5000005 "},
    {"not-finite", ARGS("sweep", "--expr", "lookup(isinf(x) ? 360 : 0)", TABLE, "--samples", "999"),
     1, "at x = inf "},
    {"sweep-counts", ARGS("sweep", LOOKUP, FEW), 0, "checked on the CPU at 8,193 inputs"},
    {"eval-counts", ARGS("eval", LOOKUP, "30", "60"), 0, "checked on the CPU at 2 inputs"},
    {"tolerance-counts", ARGS("tolerance", LOOKUP, FEW), 0, "checked on the CPU at 8,193 inputs"},
    {"prove-counts", ARGS("prove", LOOKUP, FEW), 0, "checked on the CPU at 8,193 inputs"},
    {"json-counts", ARGS("sweep", LOOKUP, FEW, "--json"), 0,
     "\"memory_check\": {\"inputs\": 8193, \"why_not\": null}"},
};

static const Case ON_REAL_CARD[] = {
    {"choose-counts", ARGS("choose", LOOKUP, FEW, "--max-abs", "0.01"), 0,
     "of lookup(x) were checked on the CPU at 8,193 inputs"},
    {"measure-counts", ARGS("measure", "--expr", "sinf(x)"), 0,
     "of sinf(x) (whole) were checked on the CPU at 2,100,767 inputs"},
    {"worst-input",
     ARGS("sweep", "--expr", "x == 77.7f ? lookup(x + 283) : sinpif(x / 180)", TABLE, "--range",
          "0:359"),
     1, "read of table[361], which has 360 entries, at x = 77.7 "},
    {"beyond-the-cpu", ARGS("sweep", "--expr", "__tanhf(x)", FEW), 0,
     "not checked, since the CPU backend has no exact model of tanh"},
};

static void assert_case(const Case *item, const Run *run) {
    assert_status(run, item->status);
    assert_contains(item->status ? run->err : run->out, item->message);
}

static void test_on_mock(const void *item) {
    g_autoptr(Run) run = run_on_mock(SOUND_CARD, ((const Case *)item)->args);
    assert_case(item, run);
}

static void test_on_card(const void *item) {
    if (!fixture_device("gpu"))
        return;
    g_autoptr(Run) run = run_program(&(Invocation){.args = ((const Case *)item)->args});
    assert_case(item, run);
}

/* There are more inputs than the CPU takes, and the one fault is at neither end of the file. */
static void test_long_array(void) {
    enum { COUNT = 5 << 20 };
    if (!fixture_device("gpu"))
        return;
    g_autoptr(Scratch) folder = fixture_folder();
    g_autofree char *in = scratch_file(folder, "x.bin");
    g_autofree char *out = scratch_file(folder, "y.bin");
    g_autofree float *xs = g_new0(float, COUNT);
    xs[100001] = 359.5F;
    g_assert_true(file_write(in, (char *)xs, COUNT * sizeof *xs, NULL));
    g_autoptr(Run) run = run_sinescope("eval", LOOKUP, "--inputs", in, "-o", out);
    assert_status(run, 1);
    assert_contains(run->err, OVERRUN);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (const Case *item = CASES; item < CASES + G_N_ELEMENTS(CASES); item++) {
        g_test_add_data_func(text_printf("/gpu/memory/%s", item->name).text, item, test_on_card);
        g_test_add_data_func(text_printf("/memory/%s", item->name).text, item, test_on_mock);
    }
    for (const Case *item = ON_REAL_CARD; item < ON_REAL_CARD + G_N_ELEMENTS(ON_REAL_CARD); item++)
        g_test_add_data_func(text_printf("/gpu/memory/%s", item->name).text, item, test_on_card);
    g_test_add_func("/gpu/memory/long-array", test_long_array);
    return g_test_run();
}
