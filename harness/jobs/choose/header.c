/* The chosen code as a header that stands alone, and says what was proved of it. */
#include "harness/jobs/choose/choice.h"

#include "harness/compile/compile.h"
#include "harness/support/assets.h"
#include "harness/support/numbers.h"

Text chosen_name(Target target) {
    return text_printf("chosen_%s", target.fn->name);
}

/* Appends a header of kernels/methods/, with those that it includes written out in place. */
static void append_header(GString *source, const char *name) {
    g_autofree char *path = g_strconcat("kernels/methods/", name, NULL);
    g_auto(GStrv) lines = g_strsplit(asset_text(path), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) quoted = g_strsplit(*line, "\"", 3);
        if (g_str_has_prefix(*line, "#include \""))
            append_header(source, quoted[1]);
        else if (!g_str_equal(*line, "#pragma once") &&
                 (**line || !g_str_has_suffix(source->str, "\n\n")))
            g_string_append_printf(source, "%s\n", *line);
    }
}

char *listed_code(const Method *method) {
    const Target target = method->target;
    const char *real = target.type->cuda_name;
    const bool as_given = target.input == target.type && !method_converts(method);
    GString *source = g_string_new(NULL);
    if (method->header)
        append_header(source, method->header);
    g_string_append_printf(
        source,
        "// Compile without " FAST_MATH_FLAG ".\n__device__ __forceinline__ %s %s(%s %s) {\n", real,
        chosen_name(target).text, target.input->cuda_name, as_given ? "x" : "angle");
    if (method_converts(method))
        g_string_append_printf(
            source, "    const %s x = (%s)angle * (%s)%s; // in %s\n", real, real, real,
            number_hex(target.type->format, method_settings(method, false).conversion).text,
            method->native_unit->title);
    else if (!as_given)
        g_string_append_printf(source, "    const %s x = (%s)angle;\n", real, real);
    g_string_append_printf(source, "    return %s;\n}\n", method->expression);
    return g_string_free(source, FALSE);
}

char *choice_expression(const Choice *choice) {
    const Method *method = choice->chosen->method;
    return choice->chosen->own ? g_strdup(method->expression)
                               : g_strdup_printf("%s(x)", chosen_name(method->target).text);
}

/* Appends a paragraph of comment. Whatever the text holds, it stays in the comment. */
static void comment(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void comment(GString *out, const char *format, ...) {
    g_autofree char *raw = FORMATTED(format);
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    g_strdelimit(text, "\r\n\v\f", ' ');
    g_autofree char *lines =
        text_substitute(text, "(.{0,95}[^\\\\ ]|\\S+?[^\\\\ ])( +|$)|.+", "// \\1\n");
    g_string_append(out, lines);
}

static void describe_error(GString *out, const SweepRecord *proof) {
    const Format input = proof->method->target.input->format;
    const Tally *tally = proof->tally;
    const Text points = number_count(tally->total.points);
    const double ulps = number_round(proof->max_ulp, 4, MPFR_RNDU);
    const Text in_ulps =
        text_printf("%g ULP (x = %s)", ulps, number_decimal(input, tally->max_ulp.x).text);
    comment(out, "Largest error: %g absolute (x = %s)%s%s. %s%s%s",
            number_round(proof->max_abs, 3, MPFR_RNDU),
            number_decimal(input, tally->max_abs.x).text,
            ulps < 1e4 ? ", and " : "; near a zero its relative error is large",
            ulps < 1e4 ? in_ulps.text : "",
            proof->exhaustive ? "Proved at all " : "The proof is sampled: ", points.text,
            proof->exhaustive ? " inputs of the range."
                              : " inputs of the range were tried, so a larger error may exist.");
}

/* The command is on one line, however long, so that it can be pasted. */
static void describe_check(GString *out, const Choice *choice, const Question *question) {
    static const char *const OPTIONS[LIMIT_KINDS] = {[LIMIT_ULP] = "max-ulp",
                                                     [LIMIT_ULP_DISTANCE] = "max-ulp-distance",
                                                     [LIMIT_ABS] = "max-abs",
                                                     [LIMIT_REL] = "max-rel",
                                                     [LIMIT_CLOSE] = "atol"};
    const Target target = question->meant->target;
    const Format input = target.input->format;
    const Range range = question->sweep.range;
    g_autofree char *expression = choice_expression(choice);
    g_autoptr(Method) saved = composed_method(question, NULL, expression);
    Text file = text_printf("%s.cuh", chosen_name(target).text);
    saved->includes = g_strdupv((char *[]){file.text, NULL});
    g_autofree char *arguments =
        method_arguments(choice->chosen->own ? choice->chosen->method : saved);
    if (choice->chosen->own)
        comment(out, "To check it again:");
    else
        comment(out, "To check it again, save it as %s, and run:", file.text);
    g_string_append_printf(out, "//   sinescope sweep %s", g_strdelimit(arguments, "\r\n", ' '));
    g_autofree char *ends = range_text(input, range);
    if (!range_is_all(input, range))
        g_string_append_printf(out, " --range %s", ends);
    FOR_EACH_VALUE(const Limit, limit, question->sweep.limits) {
        g_string_append_printf(
            out, " --%s %s", OPTIONS[limit->kind],
            number_decimal(TYPES[TYPE_F64].format, double_bits(limit->value)).text);
        if (limit->kind == LIMIT_CLOSE)
            g_string_append_printf(
                out, " --rtol %s",
                number_decimal(TYPES[TYPE_F64].format, double_bits(limit->rtol)).text);
    }
    if (!choice->proof->exhaustive)
        g_string_append_printf(out, " --samples %" G_GUINT64_FORMAT, choice->proof->samples);
    g_string_append_c(out, '\n');
}

static void describe(GString *out, const Choice *choice, const Question *question) {
    const Candidate *chosen = choice->chosen;
    const Method *meant = question->meant;
    const Format input = meant->target.input->format;
    const Range range = question->sweep.range;
    const bool all = range_is_all(input, range);
    g_autofree char *unit =
        meant->period ? g_strdup_printf("with the %s %s", meant->frequency ? "frequency" : "period",
                                        meant->period)
                      : g_strdup_printf("in %s", meant->target.unit->title);
    g_autofree char *ends =
        all ? g_strdup("for every finite x")
            : g_strdup_printf("for x from %s to %s", number_decimal(input, range.lo).text,
                              number_decimal(input, range.hi).text);
    g_autofree char *how = chosen->recipe ? recipe_summary(chosen->recipe)
                           : chosen->own  ? g_strdup("It is your own code.")
                                          : g_strdup_printf("It is %s.", chosen->method->summary);
    comment(out, "The %s of x %s, %s. %s", meant->target.fn->odd ? "sine" : "cosine", unit, ends,
            how);
    describe_error(out, choice->proof);
    if (!all)
        comment(out, "Outside the range, %s",
                chosen->recipe ? recipe_outside(chosen->recipe)
                               : "it runs as it does within, but was not held to this budget.");
    describe_check(out, choice, question);
}

char *choice_header(const Choice *choice, const Question *question) {
    const Method *method = choice->chosen->method;
    GString *out = g_string_new(NULL);
    describe(out, choice, question);
    g_string_append(out, "#pragma once\n\n");
    if (method->target.type == &TYPES[TYPE_F16] || method->target.input == &TYPES[TYPE_F16])
        g_string_append(out, "#include <cuda_fp16.h>\n\n");
    if (method->target.type == &TYPES[TYPE_BF16] || method->target.input == &TYPES[TYPE_BF16])
        g_string_append(out, "#include <cuda_bf16.h>\n\n");
    for (char **include = method->includes; include && *include; include++) {
        g_autofree char *path =
            g_strdelimit(g_canonicalize_filename(*include, NULL), "\"\r\n", '?');
        g_string_append_printf(out,
                               include_is_system(*include) ? "#include %s\n" : "#include \"%s\"\n",
                               include_is_system(*include) ? *include : path);
    }
    g_autofree char *code = choice->chosen->own ? g_strdup("")
                            : method->source    ? g_strdup(method->source)
                                                : listed_code(method);
    return g_string_free(g_string_append(out, code), FALSE);
}
