#include "harness/jobs/choose/compose/lookup.h"

#include "harness/support/numbers.h"

enum { ENTRIES_PER_LINE = 6 };

static void write_table(const Writer *writer, const Function *fn) {
    const Recipe *recipe = writer->recipe;
    const Format format = TYPES[TYPE_F32].format;
    const Target wide = target_of(fn, &TYPES[TYPE_F64], recipe_unit(recipe));
    const double step = 2 * G_PI / unit_turn(wide.unit) / recipe->per_unit;
    const double lift = recipe->core == CORE_LINEAR ? CHORD_LIFT * step * step / 8 : 0;
    write_line(writer, "// Entry i is the %s at (i %c %d) / %.9g%s.", function_title(fn),
               recipe->first < 0 ? '-' : '+', ABS(recipe->first), recipe->per_unit,
               lift ? text_printf(", times 1 + %.3g, which centres the error", lift).text : "");
    g_string_append_printf(writer->out, "    static %sconst float %s_table[%d] = {",
                           recipe->in_constant ? "__constant__ " : "", fn->name, recipe->entries);
    for (int i = 0; i < recipe->entries; i++) {
        const double value =
            bits_double(exact_rounded(wide, double_bits((recipe->first + i) / recipe->per_unit)));
        const Text digits = number_decimal(
            format, exact_round_double(format, CLAMP(value * (1 + lift), -1, 1), MPFR_RNDN));
        g_string_append_printf(writer->out, "%s%s%sf,", i % ENTRIES_PER_LINE ? " " : "\n        ",
                               digits.text, strpbrk(digits.text, ".e") ? "" : ".0");
    }
    write_line(writer, "\n    };");
}

static void write_place(const Writer *writer, const char *per_unit) {
    const Recipe *recipe = writer->recipe;
    const bool linear = recipe->core == CORE_LINEAR;
    const int last = recipe->entries - 1 - linear;
    write_line(writer, "// Adding `base` leaves the entry's number in the low bits. No angle reads "
                       "out of bounds.");
    write_line(writer, "const float base = %s %c %d;",
               writer_literal(writer, 3 * most_steps(writer->type)).text,
               recipe->first > 0 ? '-' : '+', ABS(recipe->first));
    if (linear && recipe->portable)
        write_line(writer, "const float place = fmaf(%s, %s, -0.5f) + base;", writer->angle,
                   per_unit);
    else
        write_line(writer, "const float place = %s(%s, %s, base);", linear ? "__fmaf_rd" : "fmaf",
                   writer->angle, per_unit);
    write_bits(writer, "i", "place");
    write_line(writer, "i -= 0x4b400000;");
    write_line(writer, "i = i < %du ? i : %du;", last, last);
    if (linear)
        write_line(writer, "const float weight = fmaf(%s, %s, base - place);", writer->angle,
                   per_unit);
}

void write_lookup(const Writer *writer, char *values[2]) {
    const Recipe *recipe = writer->recipe;
    for (int output = 0; output <= recipe->pair; output++) {
        const Function *fn = recipe->target.fn + output;
        write_table(writer, fn);
        values[output] =
            recipe->core == CORE_LINEAR
                ? g_strdup_printf("fmaf(weight, %s_table[i + 1] - %s_table[i], %s_table[i])",
                                  fn->name, fn->name, fn->name)
                : g_strdup_printf("%s_table[i]", fn->name);
    }
    write_place(writer, writer_literal(writer, recipe->per_unit).text);
}
