/* What only the stand-in promises, as streams.cu uses it. */
#include "harness/device/host/host.h"
#include "tests/common/devices.h"
#include "tests/common/fixtures.h"
#include "tests/common/run.h"

enum {
    FIRST_RIGHT = 8,
    THRUST = 11,
    BENCHMARK,
    MANAGED_BENCHMARK,
    NOT_FETCHED,
    PART_FETCHED,
    HANDED_ON,
    LATE_FAULT,
    FIRST_CRASH,
    WRITES_FILES = 21,
    READS_FILE,
    READS_INPUT,
    RANDOM,
    PRINTS,
    LACKING,
    BUFFERS
};

enum { BYTES = 4096 * sizeof(int) };

static HostProgram *program;
static char *source;

static HostTrace *run(HostCall call) {
    g_autoptr(GError) error = NULL;
    g_test_message("case %d", (int)call.n);
    HostTrace *trace = host_run(program, fixture_device("cpu"), &call, &error);
    g_assert_no_error(error);
    return trace;
}

static const HostEvent *first_of(const HostTrace *trace, unsigned kind) {
    FOR_EACH_VALUE(const HostEvent, event, trace->events)
        if (event->kind == kind)
            return event;
    return NULL;
}

static HostTrace *run_right(HostCall call) {
    HostTrace *trace = run(call);
    const HostEvent *alarm = first_of(trace, HOST_UNSYNCHRONISED);
    g_assert_cmpstr(trace->why, ==, NULL);
    g_assert_cmpstr(trace->denied, ==, NULL);
    g_assert_cmpstr(alarm ? alarm->why : NULL, ==, NULL);
    g_assert_null(first_of(trace, HOST_ERROR));
    g_assert_cmpint(trace->status, ==, 0);
    return trace;
}

static void assert_line(const HostStack *stack, int n) {
    const char *mark = strstr(source, text_printf("// @%d\n", n).text);
    unsigned expected = 1;
    for (const char *at = source; at < mark; at++)
        expected += *at == '\n';
    const SourceLine line = host_line(program, stack);
    g_assert_cmpstr(line.file.text, ==, "streams.cu");
    g_assert_cmpuint(line.line, ==, expected);
}

static void test_unsynchronised(void) {
    static const struct {
        const char *why, *symbol;
    } CASES[FIRST_RIGHT] = {
        {.why = "a launch may still be writing: call cudaDeviceSynchronize"},
        {.why = "cudaMemcpyAsync may still be writing"},
        {.why = "changes memory that cudaMemcpyAsync may still be reading"},
        {.why = "a launch uses memory that cudaMemsetAsync in another stream"},
        {.why = "cudaMemcpy uses memory that a launch in another stream"},
        {"cudaStreamWaitEvent", "steps"},
        {"a launch may still be writing", "flag"},
        {.why = "a launch uses memory that a launch in another stream"},
    };
    for (int n = 0; n < FIRST_RIGHT; n++) {
        g_autoptr(HostTrace) trace = run((HostCall){.n = n});
        const HostEvent *alarm = first_of(trace, HOST_UNSYNCHRONISED);
        g_assert_cmpstr(trace->why, ==, NULL);
        g_assert_nonnull(alarm);
        assert_contains(alarm->why, CASES[n].why);
        g_assert_cmpstr(alarm->symbol, ==, CASES[n].symbol);
        assert_line(&alarm->stack, n);
    }
}

static void test_no_false_alarms(void) {
    for (int n = FIRST_RIGHT; n <= THRUST; n++)
        host_trace_free(run_right((HostCall){.n = n}));
}

/* Either would need more than the budget of work, if every launch were run. */
static void test_repeats(void) {
    for (int n = BENCHMARK; n <= MANAGED_BENCHMARK; n++) {
        g_autoptr(HostTrace) trace = run_right((HostCall){.n = n});
        g_assert_cmpuint(trace->events->len, <, 10);
        g_assert_cmpuint(first_of(trace, HOST_LAUNCH)->arguments[1].fetched, ==,
                         n == BENCHMARK ? 8 : 4 << 20);
    }
}

static void test_fetched(void) {
    static const size_t FETCHED[][2] = {{0, 0}, {40, BYTES}, {BYTES, 0}};
    for (int n = NOT_FETCHED; n <= HANDED_ON; n++) {
        g_autoptr(HostTrace) trace = run_right((HostCall){.n = n});
        const HostEvent *launch = first_of(trace, HOST_LAUNCH);
        g_assert_cmpuint(launch[0].arguments[1].fetched, ==, FETCHED[n - NOT_FETCHED][0]);
        g_assert_cmpuint(launch[1].arguments[1].fetched, ==, FETCHED[n - NOT_FETCHED][1]);
    }
}

static void test_lines(void) {
    g_autoptr(HostTrace) late = run_right((HostCall){.n = LATE_FAULT});
    g_assert_cmpint(first_of(late, HOST_LAUNCH)->fault.kind, ==, FAULT_READ);
    assert_line(&first_of(late, HOST_LAUNCH)->stack, LATE_FAULT);
    g_assert_cmpuint(host_line(program, &late->stack).line, ==, 0);
    for (int n = FIRST_CRASH; n < WRITES_FILES; n++) {
        g_autoptr(HostTrace) trace = run((HostCall){.n = n});
        g_assert_cmpint(trace->ending, ==, HOST_CRASHED);
        assert_line(&trace->stack, n);
    }
}

static void test_cut_short(void) {
    g_autoptr(HostTrace) trace = run((HostCall){.n = LACKING});
    g_assert_cmpint(trace->ending, ==, HOST_CUT_SHORT);
    assert_contains(trace->why, "cudaStreamBeginCapture");
    g_assert_nonnull(first_of(trace, HOST_LAUNCH));
}

static void test_files(void) {
    host_trace_free(run_right((HostCall){.n = WRITES_FILES}));
    g_assert_false(g_file_test("results.txt", G_FILE_TEST_EXISTS));
    g_autoptr(HostTrace) trace = run((HostCall){.n = READS_FILE});
    g_assert_cmpstr(trace->denied, ==, "a file");
    g_assert_true(trace->denied_at == 2 && trace->events->len == 3 && !trace->status);
}

static void test_input(void) {
    g_autofree char *input = g_strdup_printf("1 %2000d\n30", 2);
    g_autoptr(HostTrace) once = run((HostCall){.n = READS_INPUT, .input = input});
    g_assert_true(once->status == 33 && !once->denied);
    g_autoptr(HostTrace) again =
        run((HostCall){.n = READS_INPUT, .input = input, (char *[]){"two words", NULL}});
    g_assert_cmpstr(again->denied, ==, "standard input");
    g_assert_cmpstr(again->output, ==, "two words");
}

static void test_output(void) {
    g_autoptr(HostTrace) first = run_right((HostCall){.n = RANDOM});
    g_autoptr(HostTrace) second = run_right((HostCall){.n = RANDOM});
    g_assert_cmpstr(first->output, ==, second->output);
    assert_contains(first->output, "Nov 14 22:13:20 2023");
    g_autoptr(HostTrace) much = run_right((HostCall){.n = PRINTS});
    g_assert_true(g_str_has_suffix(much->output, " 399\n") && strlen(much->output) < 65536);
}

static void test_managed_buffers(void) {
    int in[2] = {3, 4};
    int out[2] = {0};
    g_autoptr(HostTrace) trace = run_right((HostCall){
        {BY_ARRAY(PASS_IN, in, 2), BY_ARRAY(PASS_IN_OUT, out, 2)}, BUFFERS, .managed = true});
    g_assert_true(out[0] == 4 && out[1] == 9);
    g_assert_cmpuint(first_of(trace, HOST_LAUNCH)->arguments[1].fetched, ==, sizeof out);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *ptx = NULL;
    source = fixture_read("tests/host/streams.cu");
    program = host_build(fixture_device("cpu")->nvcc,
                         &(Compilation){source, .arch = 75, .confined = true}, true, &ptx, &error);
    g_assert_no_error(error);
    g_test_add_func("/streams/unsynchronised", test_unsynchronised);
    g_test_add_func("/streams/no-false-alarms", test_no_false_alarms);
    g_test_add_func("/streams/repeats", test_repeats);
    g_test_add_func("/streams/fetched", test_fetched);
    g_test_add_func("/streams/lines", test_lines);
    g_test_add_func("/streams/cut-short", test_cut_short);
    g_test_add_func("/streams/files", test_files);
    g_test_add_func("/streams/input", test_input);
    g_test_add_func("/streams/output", test_output);
    g_test_add_func("/streams/managed-buffers", test_managed_buffers);
    const int status = g_test_run();
    host_free(program);
    g_free(source);
    return status;
}
