#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/jobs/eval/eval_json.h"
#include "harness/results/sweep_record.h"
#include "harness/support/numbers.h"

static void add_rows(Table *table, const Evaluation *point) {
    const Method *method = point->method;
    const Target target = method->target;
    const Format format = target.type->format;
    const uint64_t x = point->x;
    const Score score = eval_score(target, x, point->y);
    const Text parameter = method->parameter.name ? text_printf(", %s = %d", method->parameter.name,
                                                                method->parameter.value)
                                                  : (Text){""};
    table_row(table, "%s%s\t%s\t%s\t%s\t%s", number_decimal(target.input->format, x).text,
              parameter.text, number_decimal(format, point->y).text,
              number_exact_decimal(target, x).text, number_error(score.ulps, 7).text,
              number_error(fabs(score.error), 6).text);
    table_row(table, "%s\t%s\t%s rounded", number_hex(target.input->format, x).text,
              number_hex(format, point->y).text, number_hex(format, exact_rounded(target, x)).text);
    if (method->angle && bits_finite(target.input->format, x))
        table_row(
            table, "\tthe angle is %s; its part of the error is %s, and the function's %s",
            number_decimal(format, point->angle).text,
            number_error(cause_error(method, CAUSE_ANGLE, x, point->angle, point->y), 6).text,
            number_error(cause_error(method, CAUSE_FUNCTION, x, point->angle, point->y), 6).text);
}

static int run(const Arguments *arguments, GError **error) {
    char **inputs;
    g_autoptr(Method) chosen = options_method(arguments, &inputs, error);
    g_autoptr(GPtrArray) series = chosen ? options_series(arguments, chosen, error) : NULL;
    if (!series)
        return STATUS_FAILED;
    const Method *method = series->pdata[0];
    const Target target = method->target;
    const guint count = g_strv_length(inputs);
    if (count == 0)
        return fail(error, ERROR_INPUT, "give at least one input, as in 'sinescope eval sinf 0.5'");
    g_autofree uint64_t *xs = g_new(uint64_t, count);
    for (guint i = 0; i < count; i++)
        if (!options_pattern(inputs[i], target.input, &xs[i]) &&
            !number_parse_bits(inputs[i], target.input, &xs[i], error))
            return STATUS_FAILED;

    g_autoptr(Device) device = options_device(arguments, error);
    g_autoptr(Program) program = device ? options_load(device, method, error) : NULL;
    g_autoptr(GArray) points = program ? eval_run(program, series, xs, count, error) : NULL;
    if (!points)
        return STATUS_FAILED;

    g_autoptr(Table) table = table_new();
    table_row(table, "x (%s)\tresult\texact %s\tULP error\tabs error",
              method->period ? target.input->name : target.unit->name, target.fn->name);
    FOR_EACH_VALUE(const Evaluation, point, points)
        add_rows(table, point);
    if (!option_given(arguments, &OPTION_JSON))
        table_print(table, "");
    g_autoptr(json_t) json = eval_json(program, points);
    return options_emit(arguments, json, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command EVAL_COMMAND = {
    .name = "eval",
    .operands = "METHOD X...",
    .summary = "result, exact value and error at given points",
    .details =
        "Evaluates a method at each X and scores the result with MPFR. X is decimal, a hex float,\n"
        "a multiple of pi, inf or nan, and is first rounded to the method's type. Hex digits of "
        "the\n"
        "type's full width, such as 0x3f800000, are a bit pattern.",
    .examples = "sinescope eval __sinf 1e-7 -0.5 804.25\n"
                "sinescope eval lut-nearest 30 -135.5\n"
                "sinescope eval --expr 'x - x*x*x/6' pi/8 --json\n",
    .options = OPTIONS(METHOD_OPTIONS, ANGLE_OPTIONS, BACKEND_OPTIONS, OUTPUT_OPTIONS),
    .run = run,
};
