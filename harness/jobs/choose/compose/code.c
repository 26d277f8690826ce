/* Such as:
 *
 *     __device__ __forceinline__ float chosen_sin(float x) {
 *         // x = k turns + r. Adding `rounder` counts turns in the low bits.
 *         const float rounder = 0x1.8p+23f;
 *         const float shifted = fmaf(x, 0x1.6c16c2p-9f, rounder);
 *         const float k = shifted - rounder;
 *         float r = fmaf(k, -360.0f, x);
 *         return __sinf(r * 0x1.1df46ap-6f);
 *     }
 */
#include "harness/jobs/choose/compose/code.h"

#include "harness/jobs/choose/compose/call.h"
#include "harness/jobs/choose/compose/horner.h"
#include "harness/jobs/choose/compose/lookup.h"
#include "harness/jobs/choose/compose/reduction.h"
#include "reference/exact.h"

/* Headers that are included together define the macro alike, which C allows. */
#define PORTABLE_START                                                                             \
    "#include <math.h>\n#include <string.h>\n\n#ifdef __CUDACC__\n"                                \
    "#define SINESCOPE_PORTABLE static __host__ __device__ __forceinline__\n#else\n"               \
    "#define SINESCOPE_PORTABLE static inline\n#endif\n\n"

static void write_head(const Writer *writer, const char *name) {
    const Recipe *recipe = writer->recipe;
    const char *result = recipe->target.type->cuda_name;
    g_string_append_printf(writer->out, "%s %s %s(%s x",
                           recipe->portable ? "SINESCOPE_PORTABLE" : "__device__ __forceinline__",
                           recipe->pair ? "void" : result, name, recipe->target.input->cuda_name);
    if (recipe->pair)
        g_string_append_printf(writer->out, ", %s *s, %s *c", result, result);
    g_string_append(writer->out, writer->tunable ? ", int nudges) {\n" : ") {\n");
}

static void write_hardware(const Writer *writer, char *values[2]) {
    const Recipe *recipe = writer->recipe;
    const Unit *unit = recipe_unit(recipe);
    const Text radians = unit == &UNITS[UNIT_RAD]
                             ? text_printf("%s", writer->angle)
                             : text_printf("%s * %s", writer->angle,
                                           writer_literal(writer, 2 * G_PI / unit_turn(unit)).text);
    for (int output = 0; output <= recipe->pair; output++)
        values[output] = g_strdup_printf("__%sf(%s)", recipe->target.fn[output].name, radians.text);
}

/* `value`, which has the type `from`, as one of the type `to`. Takes it. */
static char *cast(char *value, const Type *from, const Type *to) {
    if (from == to)
        return value;
    g_autofree char *taken = value;
    return g_strdup_printf(text_matches(value, "^\\w+\\z") ? "(%s)%s" : "(%s)(%s)", to->cuda_name,
                           value);
}

/* Puts the value in a variable, and makes it that variable. */
static void declare(const Writer *writer, const char *name, char **value) {
    g_autofree char *taken = *value;
    write_line(writer, "%s %s = %s;", writer->real, name, taken);
    *value = g_strdup(name);
}

/* Makes the values of the sine's and the cosine's polynomials those of the outputs, but for the
 * sign that half turns give them. */
static void write_quadrant(const Writer *writer, char *values[2]) {
    declare(writer, "sine", &values[0]);
    declare(writer, "cosine", &values[1]);
    const char *odd = write_odd_test(writer);
    for (int output = 0; output < 2; output++) {
        g_free(values[output]);
        values[output] =
            g_strdup_printf(output ? "%s ? -sine : cosine" : "%s ? cosine : sine", odd);
    }
}

/* Each form is the one that takes the fewest instructions. */
static void write_signs(const Writer *writer, char *values[2]) {
    const Recipe *recipe = writer->recipe;
    const int shift = recipe->step == STEP_QUARTER ? 30 : 31;
    write_line(writer, "// Each half turn reverses the sign.");
    const bool quarters = recipe->step == STEP_QUARTER;
    const bool by_product = quarters && recipe->pair && *writer->f;
    if (by_product) {
        write_line(writer, "steps <<= %d;", shift);
        write_line(writer, "float sign;");
        write_line(writer, "memcpy(&sign, &steps, sizeof sign);");
        write_line(writer, "sign = copysignf(1.0f, sign);");
    }
    for (int output = 0; output <= recipe->pair; output++) {
        const char *y = values[output];
        if (by_product) {
            write_line(writer, "%s *= sign;", y);
            continue;
        }
        const Text bits = text_printf("%s_bits", y);
        write_bits(writer, bits.text, y);
        if (!*writer->f)
            write_line(writer, "%s ^= (unsigned long long)(steps << %d & 0x80000000) << 32;",
                       bits.text, shift);
        else
            write_line(writer, quarters ? "%s ^= steps << %d & 0x80000000;" : "%s += steps << %d;",
                       bits.text, shift);
        write_line(writer, "memcpy(&%s, &%s, sizeof %s);", y, bits.text, y);
    }
}

static void write_named(const Writer *writer, char *values[2]) {
    const Recipe *recipe = writer->recipe;
    Writer single = *writer;
    writer_set_type(&single, &TYPES[TYPE_F32]);
    const char *angle = recipe->target.input == single.type ? "x" : "(float)x";
    for (int i = 0; i < recipe->named_count; i++) {
        const uint64_t x = recipe->named[i].x;
        Target target = recipe->target;
        target.fn += recipe->named[i].output;
        const char *value = values[recipe->named[i].output];
        const double y = bits_value(target.type->format, exact_rounded(target, x));
        write_line(writer, "if (fabsf(%s) == %s) // too close to a tie for the arithmetic above",
                   angle, writer_literal(&single, bits_value(target.input->format, x)).text);
        if (target.fn->odd)
            write_line(writer, "    %s = %s < 0 ? %s : %s;", value, angle,
                       writer_literal(writer, -y).text, writer_literal(writer, y).text);
        else
            write_line(writer, "    %s = %s;", value, writer_literal(writer, y).text);
    }
}

/* Both leave a NaN as it is. */
static void write_mends(const Writer *writer, const Function *fn, const char *y) {
    const char *f = writer->f;
    if (writer->recipe->clamped)
        write_line(writer, "%s = fabs%s(%s) > 1.0%s ? copysign%s(1.0%s, %s) : %s;", y, f, y, f, f,
                   f, y, y);
    if (writer->recipe->signed_zeros)
        write_line(writer, "%s = %s == 0.0%s ? %s : %s;", y, y, f,
                   (fn->odd ? text_printf("copysign%s(0.0%s, (%s)x)", f, f, writer->real)
                            : text_printf("0.0%s", f))
                       .text,
                   y);
}

/* From the core's values to the results. That is in float if they are to be floats. */
static void write_ending(Writer *writer, char *values[2]) {
    static const char *const NAMES[][2] = {{"y"}, {"ys", "yc"}};
    const Recipe *recipe = writer->recipe;
    const Type *result = recipe->target.type;
    const bool has_signs = recipe->step > STEP_TURN;
    if (recipe->step == STEP_QUARTER && !recipe->pair)
        write_quadrant(writer, values);
    if (result == &TYPES[TYPE_F32]) {
        for (int output = 0; output <= recipe->pair; output++)
            values[output] = cast(values[output], writer->type, result);
        writer_set_type(writer, result);
    }
    if (recipe->step == STEP_QUARTER && recipe->pair)
        write_quadrant(writer, values);
    for (int output = 0; output <= recipe->pair; output++)
        if (has_signs || recipe->clamped || recipe->signed_zeros || recipe->named_count)
            declare(writer, NAMES[recipe->pair][output], &values[output]);
    if (has_signs)
        write_signs(writer, values);
    write_named(writer, values);
    for (int output = 0; output <= recipe->pair; output++)
        write_mends(writer, recipe->target.fn + output, values[output]);
    for (int output = 0; output <= recipe->pair; output++) {
        values[output] = cast(values[output], writer->type, result);
        write_line(writer, "%s %s;",
                   !recipe->pair ? "return"
                   : output      ? "*c ="
                                 : "*s =",
                   values[output]);
    }
}

/* The near result is computed for every x, and replaced where x is far. An else would cost the
 * common case more. */
static void write_far_choice(const Writer *writer, const char *name) {
    const Recipe *recipe = writer->recipe;
    const char *more = writer->tunable ? ", nudges" : "";
    write_head(writer, name);
    if (recipe->pair)
        write_line(writer, "%s_near(x, s, c%s);", name, more);
    else
        write_line(writer, "%s y = %s_near(x%s);", recipe->target.type->cuda_name, name, more);
    write_line(writer, "if (fabsf(%sx) > %s)",
               recipe->target.input == &TYPES[TYPE_F32] ? "" : "(float)",
               writer_literal(writer, near_limit(recipe)).text);
    write_line(writer,
               recipe->pair ? "    %s_far(x, s, c%s);" : "    y = %s_far(x%s);\n    return y;",
               name, more);
    g_string_append(writer->out, "}\n");
}

static void append_function(GString *out, const Recipe *recipe, const char *name, bool tunable) {
    Writer writer = {recipe, out, tunable, "x", .type = recipe->target.input};
    write_head(&writer, name);
    if (recipe->step)
        write_reduction(&writer);
    write_conversion(&writer, recipe->computing, recipe->step ? "rest" : "angle");
    g_auto(GStrv) values = g_new0(char *, 3);
    if (recipe->core == CORE_POLYNOMIAL)
        write_polynomials(&writer, values);
    else if (recipe->core == CORE_HARDWARE)
        write_hardware(&writer, values);
    else if (recipe->core == CORE_CALL)
        write_call(&writer, name, values);
    else
        write_lookup(&writer, values);
    write_ending(&writer, values);
    g_string_append(out, "}\n");
}

static void append_far(GString *out, const Recipe *recipe, const char *name, bool tunable) {
    Recipe far = *recipe;
    far.counting = far.reducing;
    memcpy(far.polynomials, far.polynomials + 2, 2 * sizeof *far.polynomials);
    g_autofree char *near_name = g_strconcat(name, "_near", NULL);
    g_autofree char *far_name = g_strconcat(name, "_far", NULL);
    Recipe near = *recipe;
    near.named_count = 0;
    append_function(out, &near, near_name, tunable);
    append_function(g_string_append_c(out, '\n'), &far, far_name, tunable);
    Writer writer = {recipe, g_string_append_c(out, '\n'), .tunable = tunable};
    writer_set_type(&writer, &TYPES[TYPE_F32]);
    write_far_choice(&writer, name);
}

char *recipe_code(const Recipe *recipe, const char *name, bool tunable) {
    GString *out = g_string_new(recipe->portable && !recipe->call ? PORTABLE_START : "");
    if (recipe->far)
        append_far(out, recipe, name, tunable);
    else if (!recipe->call || !call_append_header(out, recipe, name))
        append_function(out, recipe, name, tunable);
    return g_string_free(out, FALSE);
}
