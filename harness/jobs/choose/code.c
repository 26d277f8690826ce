/* A recipe as CUDA, such as:
 *
 *     __device__ __forceinline__ float chosen_sin(float x) {
 *         // x = k turns + r. Adding `rounder` leaves k in the low bits.
 *         const float rounder = 0x1.8p+23f;
 *         const float shifted = fmaf(x, 0x1.6c16c2p-9f, rounder);
 *         const float k = shifted - rounder;
 *         float r = fmaf(k, -360.0f, x);
 *         return __sinf(r * 0x1.1df46ap-6f);
 *     }
 *
 * Every fusing is written out, so no compiler has a choice that would change the bits. */
#include "harness/jobs/choose/recipe.h"

#include "harness/support/numbers.h"

/* How one type's arithmetic is spelled. */
typedef struct {
    const char *real, *fma, *low_bits, *suffix;
} Spelling;

static const Spelling FLOATS = {"float", "fmaf", "__float_as_uint", "f"};
static const Spelling DOUBLES = {"double", "fma", "__double2loint", ""};

typedef struct {
    const Recipe *recipe;
    GString *out;
    bool tunable;
    const char *angle; /* the variable that holds the angle so far */
    const Type *type;  /* and its type */
    const Spelling *is;
} Writer;

static void line(const Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void line(const Writer *writer, const char *format, ...) {
    g_autofree char *text = FORMATTED(format);
    g_string_append_printf(writer->out, "    %s\n", text);
}

/* Short values are given in decimal, and the others in hex, which is exact. */
static Text literal(const Writer *writer, double value) {
    const Format format = writer->type->format;
    if (fabs(value) < 1e6 && value * 16 == rint(value * 16))
        return text_printf(value == rint(value) ? "%.1f%s" : "%.10g%s", value, writer->is->suffix);
    return text_printf("%s%s",
                       number_hex(format, exact_round_double(format, value, MPFR_RNDN)).text,
                       writer->is->suffix);
}

static void convert(Writer *writer, const Type *type, const char *name) {
    writer->is = format_is_wide(type->format) ? &DOUBLES : &FLOATS;
    if (writer->type != type) {
        line(writer, "const %s %s = (%s)%s;", type->cuda_name, name, type->cuda_name,
             writer->angle);
        writer->angle = name;
    }
    writer->type = type;
}

static void write_guard(Writer *writer) {
    const Recipe *recipe = writer->recipe;
    const char *suffix = writer->is->suffix;
    line(writer, "// fmod is exact, and slow, so it is kept for the angles that need it.");
    line(writer, "%s near = %s;", writer->is->real, writer->angle);
    line(writer, "if (fabs%s(near) > %s)", suffix,
         literal(writer, recipe->part[0] * most_steps(writer->type) / 256).text);
    line(writer, "    near = fmod%s(near, %s);", suffix,
         literal(writer, recipe->part[0] * recipe->step).text);
    writer->angle = "near";
}

/* The first part comes off exactly, since it cancels. */
static void write_parts(const Writer *writer) {
    const Recipe *recipe = writer->recipe;
    const Spelling *is = writer->is;
    line(writer, recipe->split ? "const %s head = %s(k, %s, %s);" : "%s r = %s(k, %s, %s);",
         is->real, is->fma, literal(writer, -recipe->part[0]).text, writer->angle);
    for (int i = 1; !recipe->split && i < recipe->parts; i++)
        line(writer, "r = %s(k, %s, r);", is->fma, literal(writer, -recipe->part[i]).text);
    if (!recipe->split)
        return;
    line(writer, "// h is r / 2, which spares a doubling in z. head - 2 h is exact, so lo is what "
                 "h has lost.");
    line(writer, "const %s h = %s(head, 0.5%s, k * %s);", is->real, is->fma, is->suffix,
         literal(writer, -recipe->part[1] / 2).text);
    line(writer, "%s lo = %s(k, %s, %s(h, -2.0%s, head));", is->real, is->fma,
         literal(writer, -recipe->part[1]).text, is->fma, is->suffix);
    if (recipe->parts > 2)
        line(writer, "lo = %s(k, %s, lo);", is->fma, literal(writer, -recipe->part[2]).text);
}

static void write_reduction(Writer *writer) {
    static const char *const STEPS[] = {
        [STEP_TURN] = "turns", [STEP_HALF] = "half turns", [STEP_QUARTER] = "quarter turns"};
    const Recipe *recipe = writer->recipe;
    convert(writer, recipe->reducing, "angle");
    if (recipe->guarded)
        write_guard(writer);
    const Spelling *is = writer->is;
    const bool ahead = recipe->step == STEP_QUARTER && !recipe->target.fn->odd;
    const Text per_step = literal(writer, recipe->step / unit_turn(recipe->target.unit));
    line(writer, "// x = k %s + r%s. Adding `rounder` leaves %s in the low bits.",
         STEPS[recipe->step], recipe->split ? " + lo" : "",
         recipe->shifted ? "k + 1/2"
         : ahead         ? "k + 1"
                         : "the integer k");
    line(writer, "const %s rounder = %s;", is->real,
         literal(writer, 3 * most_steps(writer->type) + ahead).text);
    if (recipe->shifted) {
        line(writer, "const %s shifted = %s(%s, %s, 0.5%s) + rounder;", is->real, is->fma,
             writer->angle, per_step.text, is->suffix);
        line(writer, "const %s k = (shifted - rounder) - 0.5%s;", is->real, is->suffix);
    } else {
        line(writer, "const %s shifted = %s(%s, %s, rounder);", is->real, is->fma, writer->angle,
             per_step.text);
        line(writer, "const %s k = shifted - rounder;", is->real);
    }
    write_parts(writer);
    if (recipe->step != STEP_TURN)
        line(writer, "const unsigned steps = %s(shifted);", is->low_bits);
    writer->angle = "r";
}

/* The place of a coefficient among those that are nudged, the weightiest first; or -1. */
static int nudge_place(const Recipe *recipe, int which, int term) {
    const int count = recipe->polynomials[1].terms ? 2 : 1;
    const int fitted = term - (recipe->polynomials[which].lead == LEAD_ONE);
    const int place = fitted * count + which;
    return fitted >= 0 && place < NUDGED_COEFFICIENTS ? place : -1;
}

/* A power of two that moves the result by about 1/16 ULP at most, or else the coefficient's last
 * bit. */
static double nudge_step(const Polynomial *polynomial, int term) {
    const int precision = polynomial->type->format.precision;
    const int wanted = ilogb(pow(polynomial->to, -2 * term) * polynomial->head) - precision - 4;
    return ldexp(1, MAX(wanted, ilogb(polynomial->coefficients[term]) + 1 - precision));
}

int recipe_nudge_count(const Recipe *recipe) {
    int count = 0;
    for (int which = 0; which < 2; which++)
        for (int term = 0; term < recipe->polynomials[which].terms; term++)
            count = MAX(count, nudge_place(recipe, which, term) + 1);
    return count;
}

void recipe_nudge(Recipe *recipe, int nudges) {
    for (int which = 0; which < 2; which++) {
        Polynomial *polynomial = &recipe->polynomials[which];
        for (int term = 0; term < polynomial->terms; term++) {
            const int place = nudge_place(recipe, which, term);
            if (place >= 0)
                polynomial->coefficients[term] +=
                    ((nudges >> 4 * place & 15) - 8) * nudge_step(polynomial, term);
        }
    }
}

static char *coefficient(const Writer *writer, int which, int term) {
    const Polynomial *polynomial = &writer->recipe->polynomials[which];
    const int scale = writer->recipe->split ? 2 * term + polynomial->odd : 0; /* for powers of h */
    const Text value = literal(writer, ldexp(polynomial->coefficients[term], scale));
    const int place = nudge_place(writer->recipe, which, term);
    if (!writer->tunable || place < 0)
        return g_strdup(value.text);
    return g_strdup_printf(
        "%s((%s)((nudges >> %d & 15) - 8), %s, %s)", writer->is->fma, writer->is->real, 4 * place,
        literal(writer, ldexp(nudge_step(polynomial, term), scale)).text, value.text);
}

/* Horner's rule in z over the terms from `first` on. Gives what holds their sum. */
static char *write_horner(const Writer *writer, int which, int first) {
    const char *name = which ? "q" : "p";
    char *sum = coefficient(writer, which, writer->recipe->polynomials[which].terms - 1);
    for (int term = writer->recipe->polynomials[which].terms - 2; term >= first; term--) {
        g_autofree char *next = coefficient(writer, which, term);
        const bool declared = g_str_equal(sum, name);
        line(writer, "%s%s%s = %s(z, %s, %s);", declared ? "" : writer->is->real,
             declared ? "" : " ", name, writer->is->fma, sum, next);
        g_free(sum);
        sum = g_strdup(name);
    }
    return sum;
}

/* Gives the expression for one polynomial's value. */
static char *write_polynomial(const Writer *writer, int which) {
    const Polynomial *polynomial = &writer->recipe->polynomials[which];
    const char *r = writer->angle;
    const char *fma = writer->is->fma;
    const bool from_r = polynomial->odd && polynomial->lead == LEAD_ONE;
    if (polynomial->odd && polynomial->terms == 1 && polynomial->head == 1)
        return g_strdup(r);
    g_autofree char *sum = write_horner(writer, which, from_r);
    if (!polynomial->odd)
        return g_steal_pointer(&sum);
    if (writer->recipe->split)
        return g_strdup_printf("%s(h, 2.0%s, %s(z * h, %s, lo))", fma, writer->is->suffix, fma,
                               sum);
    if (from_r)
        return g_strdup_printf("%s(z * %s, %s, %s)", fma, r, sum, r);
    if (polynomial->lead == LEAD_SPLIT)
        return g_strdup_printf("%s(%s, %s, %s * %s)", fma, r,
                               literal(writer, polynomial->head).text, r, sum);
    return g_strdup_printf("%s * %s", r, sum);
}

static char *write_polynomials(const Writer *writer) {
    const Recipe *recipe = writer->recipe;
    const Spelling *is = writer->is;
    if (recipe->split)
        line(writer, "const %s z = %s(h, h, h * lo); // (r + lo)^2 / 4", is->real, is->fma);
    else if (MAX(recipe->polynomials[0].terms, recipe->polynomials[1].terms) > 1)
        line(writer, "const %s z = %s * %s;", is->real, writer->angle, writer->angle);
    g_autofree char *first = write_polynomial(writer, 0);
    if (recipe->step == STEP_NONE)
        return g_steal_pointer(&first);
    g_autofree char *second = recipe->step == STEP_QUARTER ? write_polynomial(writer, 1) : NULL;
    if (second) {
        line(writer, "const %s sine = %s;", is->real, first);
        if (is == &FLOATS)
            line(writer, "// The top bit is 0. With it in the mask, nvcc tests the lowest in one "
                         "instruction.");
        line(writer, "const %s y = steps & %s ? %s : sine;", is->real,
             is == &FLOATS ? "0x80000001" : "1", second);
    } else {
        line(writer, "const %s y = %s;", is->real, first);
    }
    line(writer, "// Each half turn reverses the sign.");
    const char *sign = second ? "(steps << 30 & 0x80000000)" : "(steps << 31)";
    return is == &FLOATS ? g_strdup_printf("__uint_as_float(__float_as_uint(y) ^ %s)", sign)
                         : g_strdup_printf(
                               "__hiloint2double(__double2hiint(y) ^ %s, __double2loint(y))", sign);
}

static char *write_lookup(const Writer *writer, const char *name) {
    const Recipe *recipe = writer->recipe;
    const bool linear = recipe->core == CORE_LINEAR;
    const Text per_unit = literal(writer, recipe->per_unit);
    line(writer, "// Adding `base` leaves the entry's number in the low bits. No angle reads out "
                 "of bounds.");
    line(writer, "const float base = %s %c %d;", literal(writer, 3 * most_steps(writer->type)).text,
         recipe->first > 0 ? '-' : '+', ABS(recipe->first));
    line(writer, "const float place = %s(%s, %s, base);", linear ? "__fmaf_rd" : "fmaf",
         writer->angle, per_unit.text);
    line(writer, "const unsigned i = min(__float_as_uint(place) - 0x4b400000, %du);",
         recipe->entries - 1 - linear);
    if (!linear)
        return g_strdup_printf("%s_table[i]", name);
    line(writer, "const float low = %s_table[i], high = %s_table[i + 1];", name, name);
    return g_strdup_printf("fmaf(fmaf(%s, %s, base - place), high - low, low)", writer->angle,
                           per_unit.text);
}

static void write_table(const Recipe *recipe, const char *name, GString *out) {
    enum { PER_LINE = 6 };
    const Format format = TYPES[TYPE_F32].format;
    const Target wide = target_of(recipe->target.fn, &TYPES[TYPE_F64], recipe->target.unit);
    const double step = 2 * G_PI / unit_turn(wide.unit) / recipe->per_unit;
    const double lift = recipe->core == CORE_LINEAR ? CHORD_LIFT * step * step / 8 : 0;
    g_string_append_printf(
        out, "// Entry i is %s((i %c %d) / %.9g)%s.\nstatic %s const float %s_table[%d] = {",
        wide.fn->name, recipe->first < 0 ? '-' : '+', ABS(recipe->first), recipe->per_unit,
        lift ? text_printf(" times 1 + %.3g, which centres the error", lift).text : "",
        recipe->in_constant ? "__constant__" : "__device__", name, recipe->entries);
    for (int i = 0; i < recipe->entries; i++) {
        const double value =
            bits_double(exact_rounded(wide, double_bits((recipe->first + i) / recipe->per_unit)));
        const Text digits = number_decimal(
            format, exact_round_double(format, CLAMP(value * (1 + lift), -1, 1), MPFR_RNDN));
        g_string_append_printf(out, "%s%s%sf,", i % PER_LINE ? " " : "\n    ", digits.text,
                               strpbrk(digits.text, ".e") ? "" : ".0");
    }
    g_string_append(out, "\n};\n\n");
}

static char *write_core(const Writer *writer, const char *name) {
    const Target target = writer->recipe->target;
    if (writer->recipe->core == CORE_POLYNOMIAL)
        return write_polynomials(writer);
    if (writer->recipe->core != CORE_HARDWARE)
        return write_lookup(writer, name);
    if (target.unit == &UNITS[UNIT_RAD])
        return g_strdup_printf("__%sf(%s)", target.fn->name, writer->angle);
    return g_strdup_printf("__%sf(%s * %s)", target.fn->name, writer->angle,
                           literal(writer, 2 * G_PI / unit_turn(target.unit)).text);
}

static char *write_function(const Recipe *recipe, const char *name, bool tunable) {
    const Target target = recipe->target;
    Writer writer = {recipe, g_string_new(NULL), tunable, "x", target.input, &FLOATS};
    if (recipe->entries)
        write_table(recipe, name, writer.out);
    g_string_append_printf(writer.out, "__device__ __forceinline__ %s %s(%s x%s) {\n",
                           target.type->cuda_name, name, target.input->cuda_name,
                           tunable ? ", int nudges" : "");
    if (recipe->step)
        write_reduction(&writer);
    convert(&writer, recipe->computing, recipe->step ? "rest" : "angle");
    g_autofree char *result = write_core(&writer, name);
    if (writer.type == target.type)
        line(&writer, "return %s;", result);
    else
        line(&writer, "return %s(%s);", target.type->cuda_name, result);
    return g_string_free(g_string_append(writer.out, "}\n"), FALSE);
}

char *recipe_code(const Recipe *recipe, const char *name) {
    return write_function(recipe, name, false);
}

char *recipe_tunable_code(const Recipe *recipe, const char *name) {
    return write_function(recipe, name, true);
}
