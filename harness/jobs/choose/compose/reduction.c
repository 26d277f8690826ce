#include "harness/jobs/choose/compose/reduction.h"

#include "harness/support/numbers.h"

/* With this added to k, the top bit of `steps` is 0 in a double too, while |k| is less. */
static const double STEPS_BIAS = 0x1p30;

/* The top five bits of a float: its sign, and which run of 16 binades it is in. */
enum { FAR_ROWS = 32, FAR_BINADES = 16 };

static bool is_biased(const Recipe *recipe) {
    return recipe->step == STEP_QUARTER && format_is_wide(recipe->counting->format) &&
           recipe->steps < STEPS_BIAS;
}

const char *write_odd_test(const Writer *writer) {
    if (format_is_wide(writer->recipe->counting->format) && !is_biased(writer->recipe))
        return "steps & 1";
    write_line(writer, "// The top bit is 0. With it in the mask, nvcc tests the lowest in one "
                       "instruction.");
    return "steps & 0x80000001";
}

/* Dividing by a power of two is exact, and quicker than fmod. For doubles it would only keep the
 * prover from refusing at once what it cannot follow. */
static void write_guard(Writer *writer) {
    const Recipe *recipe = writer->recipe;
    const char *f = writer->f;
    const double turn = recipe->part[0] * recipe->step;
    write_line(writer,
               "// An angle with too many steps to count first loses whole turns, exactly.");
    write_line(writer, "%s lesser = %s;", writer->real, writer->angle);
    write_line(writer, "if (fabs%s(lesser) > %s)", f,
               writer_literal(writer, recipe->part[0] * most_steps(writer->type) / 256).text);
    if (*f && turn >= 1 && turn == ldexp(1, ilogb(turn)))
        write_line(writer, "    lesser = fma%s(rint%s(lesser * %s), %s, lesser);", f, f,
                   writer_literal(writer, 1 / turn).text, writer_literal(writer, -turn).text);
    else
        write_line(writer, "    lesser = fmod%s(lesser, %s);", f,
                   writer_literal(writer, turn).text);
    writer->angle = "lesser";
}

/* A float whose last place is 2^e is a whole multiple of that, so any multiple of 2^(1 - e) in the
 * factor adds only whole turns. Without those, the product is under 2^40. Both parts are rounded
 * down, so that the sine of -0 is -0. */
static Text factor_row(const Writer *writer, int row) {
    const int least_place = row % (FAR_ROWS / 2) * FAR_BINADES - (FLT_MAX_EXP - 1) - 23;
    MPFR_DECL_INIT(factor, 512);
    MPFR_DECL_INIT(modulus, 2);
    exact_turn(factor, writer->recipe->target.unit);
    mpfr_ui_div(factor, 2, factor, MPFR_RNDN);
    mpfr_set_ui_2exp(modulus, 1, 1 - least_place, MPFR_RNDN);
    mpfr_fmod(factor, factor, modulus, MPFR_RNDN);
    const double high = mpfr_get_d(factor, MPFR_RNDD);
    mpfr_sub_d(factor, factor, high, MPFR_RNDN);
    const Format format = TYPES[TYPE_F64].format;
    return text_printf("{%s, %s}", number_hex(format, double_bits(high)).text,
                       number_hex(format, double_bits(mpfr_get_d(factor, MPFR_RNDD))).text);
}

static void write_factors(Writer *writer) {
    write_conversion(writer, &TYPES[TYPE_F32], "single");
    write_line(writer, "// The half turns in one unit of x, as a sum of two parts.");
    if (writer->recipe->counting == &TYPES[TYPE_F32]) {
        write_line(writer, "const double factor[2] = %s;", factor_row(writer, 0).text);
        return;
    }
    write_line(
        writer,
        "// Each sign and each 16 binades have a row, less the bits that add only whole turns.");
    write_line(writer, "static const double factors[%d][2] = {", FAR_ROWS);
    for (int row = 0; row < FAR_ROWS; row++)
        write_line(writer, "    %s,", factor_row(writer, row).text);
    write_line(writer, "};");
    write_bits(writer, "x_bits", writer->angle);
    write_line(writer, "const double *factor = factors[x_bits >> 27];");
}

/* The cosine is the sine of r = k steps - |x|, for the nearest k that is a whole number and a half.
 * The binade of `rounder` holds only whole numbers, and the one below it the halves. */
static void write_shifted_count(const Writer *writer, const char *per_step) {
    const char *real = writer->real, *f = writer->f;
    write_line(writer, "// |x| = k half turns - r, where k is a whole number and a half. Adding "
                       "`rounder` leaves that");
    write_line(writer, "// number in the low bits.");
    write_line(writer, "const %s rounder = %s;", real,
               writer_literal(writer, 2 * most_steps(writer->type)).text);
    write_line(writer, "const %s shifted = fabs%s(fma%s(%s, %s, 0.5%s)) + rounder;", real, f, f,
               writer->angle, per_step, f);
    write_line(writer, "const %s k = shifted - (rounder - 0.5%s);",
               writer->recipe->reducing->cuda_name, f);
}

/* A far reduction counts in half turns, whatever its step. */
static void write_plain_count(const Writer *writer, const char *per_step) {
    const Recipe *recipe = writer->recipe;
    const bool ahead = recipe->step == STEP_QUARTER && !recipe->target.fn->odd;
    const double rounder =
        3 * most_steps(writer->type) + ahead + (is_biased(recipe) ? STEPS_BIAS : 0);
    write_line(writer, "// x = k %s + r%s. Adding `rounder` counts %s in the low bits.",
               stride_title(recipe->far ? STEP_HALF : recipe->step), recipe->split ? " + lo" : "",
               stride_title(recipe->step));
    if (ahead)
        write_line(writer, "// It counts one more, since the cosine is a quarter turn ahead.");
    write_line(writer, "const %s rounder = %s;", writer->real,
               writer_literal(writer, rounder * (recipe->far ? 2.0 / recipe->step : 1)).text);
    write_line(writer, "const %s shifted = fma%s(%s, %s, rounder);", writer->real, writer->f,
               writer->angle, per_step);
    write_line(writer, "const %s k = shifted - rounder;", recipe->reducing->cuda_name);
}

static void write_count(const Writer *writer) {
    const Recipe *recipe = writer->recipe;
    const double per_unit = (recipe->far ? 2 : recipe->step) / unit_turn(recipe->target.unit);
    const Text per_step =
        recipe->far && !*writer->f ? (Text){"factor[0]"} : writer_literal(writer, per_unit);
    if (recipe->shifted)
        write_shifted_count(writer, per_step.text);
    else
        write_plain_count(writer, per_step.text);
    if (recipe->step != STEP_TURN)
        write_bits(writer, *writer->f ? "steps" : "count", "shifted");
    if (recipe->step != STEP_TURN && !*writer->f)
        write_line(writer, "unsigned steps = (unsigned)count;");
}

/* The first part comes off exactly, since it cancels. */
static void write_parts(const Writer *writer) {
    const Recipe *recipe = writer->recipe;
    const char *real = writer->real, *f = writer->f;
    const double sign = recipe->shifted ? 1 : -1;
    write_line(writer,
               recipe->split ? "const %s head = fma%s(k, %s, %s);" : "%s r = fma%s(k, %s, %s);",
               real, f, writer_literal(writer, sign * recipe->part[0]).text, writer->angle);
    for (int i = 1; !recipe->split && i < recipe->parts; i++)
        write_line(writer, "r = fma%s(k, %s, r);", f,
                   writer_literal(writer, sign * recipe->part[i]).text);
    if (!recipe->split)
        return;
    write_line(writer, "// h is r / 2, which spares a doubling in z. head - 2 h is exact, so lo is "
                       "what h has lost.");
    write_line(writer, "const %s h = fma%s(head, 0.5%s, k * %s);", real, f, f,
               writer_literal(writer, -recipe->part[1] / 2).text);
    write_line(writer, "%s lo = fma%s(k, %s, fma%s(h, -2.0%s, head));", real, f,
               writer_literal(writer, -recipe->part[1]).text, f, f);
    if (recipe->parts > 2)
        write_line(writer, "lo = fma%s(k, %s, lo);", f,
                   writer_literal(writer, -recipe->part[2]).text);
}

void write_reduction(Writer *writer) {
    const Recipe *recipe = writer->recipe;
    if (recipe->far)
        write_factors(writer);
    write_conversion(writer, recipe->counting, "angle");
    if (recipe->guarded)
        write_guard(writer);
    if (recipe->shifted) {
        write_line(writer, "const %s below = -fabs%s(%s);", writer->real, writer->f, writer->angle);
        writer->angle = "below";
    }
    write_count(writer);
    write_conversion(writer, recipe->reducing, "wide");
    if (recipe->far)
        write_line(writer, "const double r = fma(%s, factor[1], fma(%s, factor[0], %sk));",
                   writer->angle, writer->angle, recipe->shifted ? "" : "-");
    else
        write_parts(writer);
    writer->angle = "r";
}
