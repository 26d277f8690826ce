#include "harness/cli/options.h"
#include "harness/cli/print_sweep.h"
#include "harness/jobs/measure/measure.h"
#include "harness/jobs/shard/fingerprint.h"
#include "harness/results/recorded.h"

static int run(const Arguments *arguments, GError **error) {
    SweepRequest request;
    g_autoptr(Method) chosen = options_method(arguments, NULL, error);
    g_autoptr(GPtrArray) series = chosen ? options_series(arguments, chosen, error) : NULL;
    const Method *method = series ? series->pdata[0] : NULL;
    g_autoptr(GArray) limits = method ? options_limits(arguments, error) : NULL;
    g_autoptr(GPtrArray) known =
        limits ? results_read_all(option_list(arguments, &OPTION_INPUTS_FROM), error) : NULL;
    if (!known || !options_request(arguments, method->target.input, &request, error))
        return STATUS_FAILED;
    g_autoptr(GArray) inputs = results_all_notable_inputs(known, method->target);
    request.limits = limits;
    request.inputs = inputs;

    g_autoptr(Device) device = options_device(arguments, method_is_cuda(method), error);
    g_autoptr(Program) program = device ? options_load(device, method, error) : NULL;
    if (!program)
        return STATUS_FAILED;
    g_autoptr(Results) results = measure_results_new(device);
    if (!sweep_series(program, series, &request, results->sweeps, error) ||
        !shard_mark(results, "sweep", &request, device, (const Method *const *)series->pdata,
                    series->len, error))
        return STATUS_FAILED;
    return emit_results(arguments, results, error);
}

const Command SWEEP_COMMAND = {
    .name = "sweep",
    .operands = "METHOD",
    .summary = "a method's error over a range",
    .details =
        "Measures a method at every value of a range, or at 2^32 samples of one that has more.\n"
        "With a bound it is a check: status 1 and the first failing input if the bound is broken.",
    .examples = "sinescope sweep __sinf --range -pi:pi\n"
                "sinescope sweep sinf --fast-math --range 0:131072 --max-abs 1e-4\n"
                "sinescope sweep lut-linear --table-size 1024 --range -360:360 --details\n"
                "sinescope sweep --expr 'my_sin(x)' --include my.cuh -o mine.json\n"
                "sinescope sweep --host --expr 'my_sin(x)' --include my.c --range -pi:pi\n"
                "sinescope sweep --kernel sines --include my.cu --setup 'fill_table()'\n"
                "sinescope sweep --program 'python3 serve.py' --max-ulp 2\n"
                "sinescope sweep __sinf --input i32 --range 0:4095 --for k=0:63 --frequency "
                "'10000^(-k/64)' --angle 'x * __powf(10000.f, -k/64.f)'\n",
    .options = OPTIONS(METHOD_OPTIONS, ANGLE_OPTIONS, &OPTION_RANGE, SAMPLE_OPTIONS,
                       &OPTION_INPUTS_FROM, &OPTION_SHARD, LIMIT_OPTIONS, RELATIVE_LIMIT_OPTIONS,
                       BACKEND_OPTIONS, &OPTION_DETAILS, OUTPUT_OPTIONS),
    .run = run,
};
