#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/jobs/choose/choice.h"
#include "harness/support/numbers.h"
#include "harness/support/table.h"
#include "harness/sweep/limits.h"

static const Option OPTION_PATTERN = {
    "pattern", 0, "NAME",
    "a warp's angles: equal, consecutive, random (the default), stride or large"};

static bool read_pattern(const Arguments *arguments, Pattern *pattern, GError **error) {
    const char *name = option_text(arguments, &OPTION_PATTERN);
    for (*pattern = 0; *pattern < PATTERN_COUNT; (*pattern)++)
        if (g_str_equal(PATTERN_NAMES[*pattern], name ? name : PATTERN_NAMES[PATTERN_RANDOM]))
            return true;
    return fail(error, ERROR_INPUT,
                "--pattern is equal, consecutive, random, stride or large, not '%s'", name);
}

static void print_proof(const SweepRecord *proof) {
    g_autofree char *arguments = method_arguments(proof->method);
    const Score maxima = {proof->max_abs, proof->max_ulp, proof->tally->total.max_distance, false,
                          1};
    printf("Use %s\n", arguments);
    FOR_EACH_VALUE(const Limit, limit, proof->limits) {
        const double worst = limit_measure(limit->kind, maxima);
        printf("  max %s %s of %g allowed", LIMIT_TITLES[limit->kind], number_error(worst, 6).text,
               limit->value);
        printf(worst > 0 ? ": a margin of %.3g times\n" : "\n", limit->value / worst);
    }
    printf(proof->exhaustive ? "  proved at all %s inputs of the range\n"
                             : "  seen at %s samples of the range: evidence, not proof\n",
           number_count(proof->tally->total.points).text);
    const Type *type = proof->method->target.type;
    if (type->format.width == 16)
        printf("  for angles that are %s values; 'sweep sinf-angle-%s' shows what rounding one "
               "costs\n",
               type->title, type->name);
}

static void print_ranking(const Choice *choice, const Question *question) {
    const Format format = question->target.input->format;
    g_autoptr(Table) table = table_headed("method\tG/s\tverdict");
    FOR_EACH_VALUE(const Candidate, candidate, choice->candidates) {
        const uint64_t x = candidate->broken.failure.x;
        const Method *method = candidate->method;
        const Text size =
            method->table ? text_printf(" (%d entries)", method->table_size) : (Text){""};
        if (candidate->verdict == CANDIDATE_CHOSEN)
            table_row(table, "%s%s\t%.0f\tmeets the budget", method->name, size.text,
                      candidate->rate);
        else if (candidate->verdict == CANDIDATE_FAILS)
            table_row(table, "%s%s\t%.0f\t%s at x = %s (%s): %s %s", method->name, size.text,
                      candidate->rate,
                      candidate->very_first ? "first fails" : "of the samples, first fails",
                      number_decimal(format, x).text, number_hex(format, x).text,
                      LIMIT_TITLES[candidate->broken.kind],
                      number_error(candidate_error(candidate), 6).text);
    }
    printf(
        "\nBy speed on %s, for %s angles in a register loop%s:\n", choice->card,
        PATTERN_NAMES[question->pattern],
        choice->recorded
            ? "\n(recorded, in each method's own unit and with tables of 360; textures need a GPU)"
            : "");
    table_print(table, "  ");
}

static void print_choice(const Choice *choice, const Question *question) {
    progress_clear();
    if (choice->proof)
        print_proof(choice->proof);
    else
        printf("No %s method of the catalogue meets this budget.\n", question->target.type->title);
    print_ranking(choice, question);
    if (choice->proof) {
        g_autofree char *source = choice_source(choice->proof->method);
        printf("\nCUDA to paste:\n\n%s", source);
    }
}

static int run(const Arguments *arguments, GError **error) {
    Question question = {.target =
                             target_of(&FUNCTIONS[FN_SIN], &TYPES[TYPE_F32], &UNITS[UNIT_RAD])};
    g_autoptr(GArray) limits = options_limits(arguments, error);
    if (!limits || !options_target(arguments, &question.target, error) ||
        !options_request(arguments, question.target.input, &question.sweep, error) ||
        !read_pattern(arguments, &question.pattern, error) ||
        !options_check_output(arguments, error))
        return STATUS_FAILED;
    if (limits->len == 0)
        return fail(error, ERROR_INPUT,
                    "give a budget: --max-abs, --max-ulp or --max-ulp-distance");
    question.sweep.limits = limits;

    g_autoptr(Device) device = options_device(arguments, true, error);
    g_autoptr(Choice) choice = device ? choice_make(device, &question, error) : NULL;
    if (!choice)
        return STATUS_FAILED;
    if (!option_given(arguments, &OPTION_JSON))
        print_choice(choice, &question);
    g_autoptr(json_t) json = choice_json(choice, &question);
    return options_emit(arguments, json, error) && choice->proof ? STATUS_DONE : STATUS_FAILED;
}

const Command CHOOSE_COMMAND = {
    .name = "choose",
    .operands = "",
    .summary = "the fastest method that meets a budget",
    .details =
        "Ranks the catalogue by speed and names the first method that keeps the budget over the\n"
        "range, proved by a sweep. Speeds are this GPU's, or without one the recording's. x is in\n"
        "radians unless --unit says otherwise. Status 1 if no method qualifies.",
    .examples = "sinescope choose --range 0:131072 --max-abs 1e-4\n"
                "sinescope choose --range 0:360 --unit deg --max-abs 1e-2 --pattern equal\n"
                "sinescope choose --range -pi:pi --max-ulp 2 --fn cos\n",
    .options = OPTIONS(&OPTION_RANGE, LIMIT_OPTIONS, &OPTION_TYPE, &OPTION_UNIT, &OPTION_FN,
                       &OPTION_PATTERN, SAMPLE_OPTIONS, BACKEND_OPTIONS, OUTPUT_OPTIONS),
    .run = run,
};
