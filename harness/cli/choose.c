#include "harness/cli/options.h"
#include "harness/cli/print_sweep.h"
#include "harness/cli/progress.h"
#include "harness/jobs/choose/choice.h"
#include "harness/support/numbers.h"
#include "harness/support/table.h"
#include "harness/sweep/limits.h"

static const Option OPTION_PATTERN = {
    "pattern", 0, "NAME",
    "a warp's angles: equal, consecutive, random (the default), stride or large"};

static const Option OPTION_FAMILY = {
    "family", 0, "NAME", "keep to tables, polynomials, hardware, or a family of the catalogue"};

static bool read_pattern(const Arguments *arguments, Pattern *pattern, GError **error) {
    const char *name = option_text(arguments, &OPTION_PATTERN);
    for (*pattern = 0; *pattern < PATTERN_COUNT; (*pattern)++)
        if (g_str_equal(PATTERN_NAMES[*pattern], name ? name : PATTERN_NAMES[PATTERN_RANDOM]))
            return true;
    return fail(error, ERROR_INPUT,
                "--pattern is equal, consecutive, random, stride or large, not '%s'", name);
}

static void print_proof(const Choice *choice, const Question *question) {
    const SweepRecord *proof = choice->proof;
    g_autofree char *arguments = method_arguments(proof->method);
    g_autofree char *name = printable(choice->chosen->recipe ? proof->method->name : arguments);
    const Score maxima = {proof->max_abs, proof->max_ulp, proof->tally->total.max_distance, false,
                          1};
    printf("Use %s%s\n", name, choice->chosen->recipe ? ", as written below" : "");
    FOR_EACH_VALUE(const Limit, limit, question->sweep.limits) {
        const double worst =
            limit->kind == LIMIT_REL ? proof->max_rel : limit_measure(limit->kind, maxima);
        if (limit->kind == LIMIT_CLOSE) {
            printf("  %s\n", limit_text(limit, "<=").text);
            continue;
        }
        printf("  max %s %s of %g allowed", LIMIT_TITLES[limit->kind], number_error(worst, 6).text,
               limit->value);
        printf(worst > 0 ? ": a margin of %.3g times\n" : "\n", limit->value / worst);
    }
    printf(proof->exhaustive ? "  proved at all %s inputs of the range\n"
                             : "  seen at %s samples of the range: evidence, not proof\n",
           number_count(proof->tally->total.points).text);
    const Type *type = proof->method->target.input;
    if (type->format.width == 16)
        printf("  for angles that are %s values; 'sweep sinf-angle-%s' shows what rounding one "
               "costs\n",
               type->title, type->name);
}

static char *verdict_text(const Candidate *candidate) {
    const Format format = candidate->method->target.input->format;
    if (candidate->verdict == CANDIDATE_UNDECIDED)
        return g_strdup("no verdict without a GPU");
    if (candidate->verdict != CANDIDATE_FAILS)
        return g_strdup(candidate->verdict == CANDIDATE_CHOSEN ? "meets the budget"
                                                               : "meets it on samples");
    return g_strdup_printf("%s at x = %s: %s %s", candidate->very_first ? "first fails" : "fails",
                           number_decimal(format, candidate->broken.failure.x).text,
                           LIMIT_TITLES[candidate->broken.kind],
                           number_error(candidate_error(candidate), 6).text);
}

/* All before the chosen one, and after it those that the user knows by name. */
static void print_ranking(const Choice *choice, const Question *question) {
    enum { MOST_COMPOSED = 6 };
    g_autoptr(Table) table = table_headed("method\tG/s\tverdict");
    unsigned composed = 0;
    bool past = false;
    FOR_EACH(const Candidate, candidate, choice->candidates) {
        past |= candidate == choice->chosen;
        if (candidate->verdict == CANDIDATE_UNTRIED ||
            (candidate->recipe && candidate != choice->chosen &&
             (past || ++composed > MOST_COMPOSED)))
            continue;
        g_autofree char *name = printable(candidate->method->name);
        g_autofree char *verdict = verdict_text(candidate);
        const int entries = candidate->recipe ? candidate->recipe->entries : 0;
        const bool exact = candidate->source == (choice->recorded ? RATE_RECORDED : RATE_TIMED);
        table_row(table, "%s%s\t%s%.0f\t%s", name,
                  entries ? text_printf(" (%d entries)", entries).text : "", exact ? "" : "~",
                  candidate->rate, verdict);
    }
    if (composed > MOST_COMPOSED)
        table_row(table, "\t\tand %u more that were composed, and fail", composed - MOST_COMPOSED);
    printf("\nBy speed on %s, for %s angles in a register loop\n(%s; ~ is an estimate from the "
           "instructions):\n",
           choice->card, PATTERN_NAMES[question->pattern],
           choice->recorded ? "recorded, in each method's own unit" : "timed");
    table_print(table, "  ");
}

/* Why the fastest candidate without a verdict has none; NULL if all have one. */
static const char *why_undecided(const Choice *choice) {
    FOR_EACH(const Candidate, candidate, choice->candidates)
        if (candidate->verdict == CANDIDATE_UNDECIDED)
            return candidate->why_undecided;
    return NULL;
}

static void print_choice(const Choice *choice, const Question *question) {
    progress_clear();
    if (choice->proof)
        print_proof(choice, question);
    else if (!why_undecided(choice))
        printf("No %s method that sinescope has or can compose meets this budget.\n",
               question->meant->target.type->title);
    FOR_EACH(const Candidate, candidate, choice->candidates)
        if (candidate->own || candidate == choice->chosen)
            print_memory_check(candidate->method->name, candidate->memory);
    print_ranking(choice, question);
    if (choice->proof) {
        g_autofree char *header = choice_header(choice, question);
        printf("\nCUDA to paste:\n\n%s", header);
    }
}

/* The first of the array is the user's own code, or else has only the target. */
static GPtrArray *read_meant(const Arguments *arguments, GError **error) {
    const bool own = options_own_code(arguments);
    g_autoptr(Method) method = own ? options_method(arguments, NULL, error) : method_new("");
    if (!own && !(options_target(arguments, &method->target, error) &&
                  option_refuse(arguments,
                                OPTIONS(&OPTION_NAME, &OPTION_INCLUDE, &OPTION_SETUP, &OPTION_TABLE,
                                        &OPTION_TABLE_SIZE, &OPTION_FAST_MATH, &OPTION_NVCC_FLAGS),
                                "goes with --expr", error)))
        return NULL;
    return method ? options_series(arguments, method, error) : NULL;
}

static int run(const Arguments *arguments, GError **error) {
    g_autoptr(GArray) limits = options_limits(arguments, error);
    g_autoptr(GPtrArray) meant = limits ? read_meant(arguments, error) : NULL;
    if (!meant)
        return STATUS_FAILED;
    Question question = {meant->pdata[0], .family = option_text(arguments, &OPTION_FAMILY),
                         .own = options_own_code(arguments) ? meant->pdata[0] : NULL};
    if (!options_request(arguments, question.meant->target.input, &question.sweep, error) ||
        !read_pattern(arguments, &question.pattern, error))
        return STATUS_FAILED;
    if (limits->len == 0)
        return fail(error, ERROR_INPUT, "give a budget, such as --max-abs 1e-5 or --max-ulp 2");
    question.sweep.limits = limits;

    g_autoptr(Device) device = options_device(arguments, true, error);
    g_autoptr(Choice) choice = device ? choice_make(device, &question, error) : NULL;
    if (!choice)
        return STATUS_FAILED;
    if (choice->left_out)
        note("%s", choice->left_out);
    if (choice->proof && choice->proof->caveat)
        note("%s", choice->proof->caveat);
    if (!option_given(arguments, &OPTION_JSON))
        print_choice(choice, &question);
    g_autoptr(json_t) json = choice_json(choice, &question);
    if (!options_emit(arguments, json, error))
        return STATUS_FAILED;
    if (!choice->proof && why_undecided(choice))
        return fail(error, ERROR_INPUT, "%s", why_undecided(choice));
    return choice->proof ? STATUS_DONE : STATUS_FAILED;
}

const Command CHOOSE_COMMAND = {
    .name = "choose",
    .operands = "",
    .summary = "write the cheapest sine that meets a budget",
    .details = "Composes sines for the range from a reduction and a core, and ranks them by speed "
               "with the\n"
               "catalogue and any --expr. The first that keeps the budget, proved by a sweep, is "
               "printed as a\n"
               "header. Speeds are this GPU's, or without one recorded and estimated. x is in "
               "radians unless\n"
               "--unit says otherwise. Status 1 if nothing qualifies.",
    .examples = "sinescope choose --range 0:131072 --max-abs 1e-4\n"
                "sinescope choose --range -pi:pi --max-ulp 2 --fn cos\n"
                "sinescope choose --range 1:360 --unit deg --max-abs 1e-5 --family tables\n"
                "sinescope choose --range 0:100 --max-ulp 3 --expr 'my_sin(x)' --include my.cuh\n",
    .options = OPTIONS(&OPTION_RANGE, LIMIT_OPTIONS, RELATIVE_LIMIT_OPTIONS, &OPTION_FAMILY,
                       &OPTION_PATTERN, EXPRESSION_OPTIONS, &OPTION_INPUT, &OPTION_PERIOD,
                       &OPTION_FREQUENCY, SAMPLE_OPTIONS, BACKEND_OPTIONS, OUTPUT_OPTIONS),
    .run = run,
};
